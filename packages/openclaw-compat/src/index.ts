export { createLegacyHookBus } from "./legacy/hook-bus.ts";
export { resolveHookName } from "./legacy/hook-names.ts";
export { isSdkSpecifier, PACKAGE_NAMES } from "./legacy/package-names.ts";
export { withLegacyAliases } from "./legacy/runtime-aliases.ts";
export { loadFamily } from "./load-family.ts";
export { PLUGIN_API_VERSION, requiresNewerPluginApi } from "./plugin-api-version.ts";
export { createSdk, type ExportSupport, type Sdk } from "./sdk.ts";
export type { SdkContext } from "./sdk-context.ts";
export { createUnsupportedMethods } from "./stubs/unsupported-api-members.ts";
