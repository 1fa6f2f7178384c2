import { type Config, findUnresolved } from "@oc/config";
import { getOwnProperty } from "@oc/core";

/** Whether the plugin's `hooks.allowConversationAccess` is `false`, or did not resolve. */
export function isConversationAccessDenied(config: Config, pluginId: string): boolean {
  const isAllowed = getOwnProperty(config.plugins?.entries, pluginId)?.hooks?.allowConversationAccess;
  if (isAllowed !== undefined) return !isAllowed;
  return findUnresolved(config, ["plugins", "entries", pluginId, "hooks", "allowConversationAccess"]) !== undefined;
}
