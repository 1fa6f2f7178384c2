// Load report warnings for a plugin that loads, but may behave differently than on OpenClaw.
import { type ExportSupport, PLUGIN_API_VERSION, requiresNewerPluginApi, type Sdk } from "@oc/openclaw-compat";
import type { Registrations } from "../api/registrations.ts";
import type { PluginPackage } from "./package.ts";
import type { SdkImport } from "./sdk-imports.ts";

export function reportCompatibility({ pluginApi }: PluginPackage, { warn }: Registrations): void {
  if (requiresNewerPluginApi(pluginApi))
    warn(`The plugin requires the plugin API ${pluginApi}, and this host implements ${PLUGIN_API_VERSION}`);
}

export function reportImports(sdkImports: SdkImport[], sdk: Sdk, { report, warn }: Registrations): void {
  const importedNames = [...new Set(sdkImports.map(({ name }) => name))].sort();
  const filterBySupport = (support: ExportSupport): string[] =>
    importedNames.filter((name) => sdk.getSupport(name) === support);
  const missing = filterBySupport("missing");
  report.unsupported = { inert: filterBySupport("inert"), missing };
  if (missing.length > 0)
    warn(`The plugin imports SDK names that this host lacks, which throw if called: ${missing.join(", ")}`);
}

export function reportUndeclaredTools({ contracts }: PluginPackage, { report, warn }: Registrations): void {
  const undeclared = report.registered.tools.filter((name) => !contracts?.tools?.includes(name));
  if (undeclared.length > 0)
    warn(`The manifest does not list these tools in contracts.tools: ${undeclared.join(", ")}`);
}
