import type { Config, JsonSchemaCheck } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import type { PluginApi, PluginEntry } from "@oc/plugin-sdk";
import { describeIssues, isStandardSchema } from "@oc/plugin-sdk/host";
import { PluginError } from "../errors.ts";
import type { PluginPackage } from "./package.ts";

/** The JSON Schema keywords that can reject an empty object or add defaults to it. */
const AFFECTS_EMPTY_OBJECT = /"(default|required|minProperties|not|oneOf|const|enum)":/;

/** Returns a copy of the plugin's config, validated by the manifest's schema and with its defaults applied. */
export function resolvePluginConfig(
  config: Config,
  { id, configSchema }: PluginPackage,
  check: JsonSchemaCheck,
): Record<string, unknown> {
  const rawConfig = getOwnProperty(config.plugins?.entries, id)?.config;
  // Avoids importing the schema compiler for most plugins.
  if (!rawConfig && !AFFECTS_EMPTY_OBJECT.test(JSON.stringify(configSchema))) return {};
  const value = structuredClone(rawConfig ?? {});
  const validationError = check(configSchema, value, `plugins.entries.${id}.config`);
  if (validationError)
    throw new PluginError("PLUGIN_CONFIG_INVALID", `The plugin ${id} cannot use its config: ${validationError}`);
  return value;
}

/** Returns the output of the entry's `config` schema, or `pluginConfig` if the entry has none. */
export function parseEntryConfig(
  { config: schema }: PluginEntry,
  { id, pluginConfig }: Pick<PluginApi, "id" | "pluginConfig">,
): Record<string, unknown> {
  if (!isStandardSchema(schema)) return pluginConfig;
  const result = schema["~standard"].validate(pluginConfig);
  if (result instanceof Promise) {
    result.catch(() => {});
    throw new Error("the config schema of its entry must be synchronous");
  }
  if (!result.issues) return result.value;
  const issues = result.issues.map((issue) => ({ ...issue, message: stripReceivedValue(issue.message) }));
  const validationError = describeIssues(issues, `plugins.entries.${id}.config`);
  throw new PluginError("PLUGIN_CONFIG_INVALID", `The plugin ${id} cannot use its config: ${validationError}`);
}

/** Removes the rejected value, which may be a secret, from the end of a valibot message. */
const stripReceivedValue = (message: string): string => message.replace(/(?: but received|: Received) .*/s, "");
