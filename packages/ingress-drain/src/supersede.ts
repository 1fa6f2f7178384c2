import { getErrorMessage } from "@oc/core";
import type { IngressEvent } from "@oc/ingress-queue";
import type { ActiveClaim } from "./active-claim.ts";
import type { DrainSettings } from "./settings.ts";

/** Completes `active` in favour of `next` if `shouldSupersedePending` agrees and `active` is still unadopted. */
export async function trySupersede(
  { options, log }: DrainSettings,
  next: IngressEvent,
  active: ActiveClaim,
): Promise<void> {
  try {
    const decision = active.isOpen && (await options.shouldSupersedePending?.(next, active.claim));
    if (active.isOpen && (typeof decision === "function" ? decision() : decision))
      await active.revoke("superseded", { kind: "complete" });
  } catch (error) {
    log(`The ingress drain's shouldSupersedePending failed: ${getErrorMessage(error)}`);
  }
}
