import type { StandardSchemaV1 } from "@oc/standard-schema";
import type { PluginApi } from "./api.ts";

/** The default export of a plugin's entry file. */
export interface PluginEntry<PluginConfig = Record<string, unknown>> {
  /** If set, it must equal the manifest's `id`. */
  id?: string;
  name?: string;
  description?: string;
  /** Only one plugin of the kind `memory` is loaded: the one in `plugins.slots.memory`, else the first. */
  kind?: string;
  /** A synchronous valibot or other Standard Schema, applied after the manifest's. Its output is `api.pluginConfig`. */
  config?: StandardSchemaV1<unknown, PluginConfig>;
  /** Must be synchronous. If it throws, its registrations are undone and the load fails with `PLUGIN_LOAD_FAILED`. */
  register(api: PluginApi<PluginConfig>): void;
}

/** Returns `entry` unchanged, and infers the type of `api.pluginConfig` from `entry.config`. */
export function definePluginEntry<PluginConfig = Record<string, unknown>>(
  entry: PluginEntry<PluginConfig>,
): PluginEntry<PluginConfig> {
  return entry;
}
