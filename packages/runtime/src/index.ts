export type * from "./cron/workflow-types.ts";
export { createRuntime, type Runtime } from "./runtime.ts";
export { schemas } from "./schemas.ts";
export type { Adapters, PluginRuntime, RuntimeOptions } from "./types.ts";
