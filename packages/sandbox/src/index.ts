export { SandboxError, type SandboxErrorCode } from "./errors.ts";
export type { ContainerSpec, Mount, SandboxAdapter } from "./port.ts";
export { createSandbox, type Sandbox, type SandboxDeps } from "./sandbox.ts";
export { isSandboxed } from "./settings.ts";
export type { Authority, AuthorityParams, PluginSandbox } from "./types.ts";
