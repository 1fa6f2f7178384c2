import { getOwnProperty } from "@oc/core";
import type { Config } from "./schema/root.ts";
import { assertResolved } from "./unresolved.ts";

/** Returns the config key that disables the plugin `id`, if any. Throws `CONFIG_UNRESOLVED` if that is undecidable. */
export function findDisablingKey(config: Config, id: string): string | undefined {
  const { plugins } = config;
  assertResolved(config, "plugins.enabled", "plugins.deny", ["plugins", "entries", id, "enabled"]);
  if (plugins?.enabled === false) return "plugins.enabled";
  if (!plugins?.allow?.includes(id)) assertResolved(plugins, "allow");
  if (plugins?.deny?.includes(id)) return "plugins.deny";
  if (plugins?.allow?.length && !plugins.allow.includes(id)) return "plugins.allow";
  return getOwnProperty(plugins?.entries, id)?.enabled === false ? `plugins.entries.${id}.enabled` : undefined;
}
