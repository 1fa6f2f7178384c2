export type { LoadReport, RegisteredKind } from "./api/registrations.ts";
export { PluginError, type PluginErrorCode } from "./errors.ts";
export { createHost, type Host, type HostOptions } from "./host.ts";
export type { LoadOptions } from "./loader/loader.ts";
export { type PluginPackage, readPluginPackage } from "./loader/package.ts";
