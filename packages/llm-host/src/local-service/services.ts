import type { Config } from "@oc/config";
import type { LocalServiceLease, LocalServiceTarget } from "../types.ts";
import { planService } from "./service-plan.ts";
import { Supervisor, type SupervisorDeps } from "./supervisor.ts";

export interface LocalServices {
  acquire(config: Config, target: LocalServiceTarget, signal?: AbortSignal): Promise<LocalServiceLease | undefined>;
  /** Stops every server. Call it after `closing` has aborted. */
  close(): Promise<void>;
}

export function createLocalServices(deps: SupervisorDeps): LocalServices {
  const supervisors = new Map<string, Supervisor>();
  return {
    async acquire(config, target, signal) {
      const plan = planService(config, target);
      if (!plan) return undefined;
      deps.closing.throwIfAborted();
      signal?.throwIfAborted();
      const supervisor = supervisors.getOrInsertComputed(plan.providerId, () => new Supervisor(deps));
      return supervisor.acquire(plan, signal);
    },
    async close() {
      await Promise.all([...supervisors.values()].map((supervisor) => supervisor.close()));
    },
  };
}
