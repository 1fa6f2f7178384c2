import type { Gateway, MethodCall, Scope } from "@oc/gateway";
import { SchedulerError } from "@oc/scheduler";
import type { CronAction, CronMethods } from "./methods.ts";

const SCOPES: Record<CronAction, Scope> = {
  add: "operator.admin",
  update: "operator.admin",
  remove: "operator.admin",
  run: "operator.admin",
  get: "operator.read",
  list: "operator.read",
  runs: "operator.read",
  status: "operator.read",
  wake: "operator.write",
};

/** Registers `cron.*` and `wake`. */
export function registerCronMethods(gateway: Pick<Gateway, "registerMethod">, methods: CronMethods): void {
  for (const [action, scope] of Object.entries(SCOPES)) {
    async function handleCall({ params, req, respond }: MethodCall): Promise<void> {
      try {
        respond(true, await methods[action as CronAction](params));
      } catch (error) {
        if (!(error instanceof SchedulerError)) throw error;
        const { code, field } = error;
        const message = `invalid ${req.method} params: ${error.message}`;
        respond(false, undefined, { code: "INVALID_REQUEST", message, details: { code, field } });
      }
    }
    gateway.registerMethod(action === "wake" ? action : `cron.${action}`, handleCall, { scope });
  }
}
