/** The OpenClaw release whose plugin API oc implements. */
export const PLUGIN_API_VERSION = "2026.9.6";

/** Whether the lower bound of `range`, a plugin's `compat.pluginApi`, is later than `PLUGIN_API_VERSION`. */
export function requiresNewerPluginApi(range: string | undefined): boolean {
  const lowerBound = /^(?!\s*<)\D*(\d+\.\d+\.\d+)/.exec(range ?? "")?.[1];
  return lowerBound !== undefined && lowerBound.localeCompare(PLUGIN_API_VERSION, "en", { numeric: true }) > 0;
}
