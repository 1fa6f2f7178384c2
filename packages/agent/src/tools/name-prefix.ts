import { normalizeToolName, type ToolPolicy } from "@oc/tool-policy";

/** Whether `policy` could allow any tool of `pluginId` whose name starts with `namePrefix`. */
export function canAllowPrefix({ layers }: ToolPolicy, pluginId: string, namePrefix: string): boolean {
  const prefix = normalizeToolName(namePrefix);
  const isPluginEntry = (entry: string): boolean => entry === pluginId || entry === "group:plugins";
  const getHead = (entry: string): string => entry.split("*")[0] ?? "";
  const matchesAll = (entry: string): boolean =>
    isPluginEntry(entry) || (entry === `${getHead(entry)}*` && prefix.startsWith(getHead(entry)));
  const canMatch = (entry: string): boolean =>
    isPluginEntry(entry) || entry.startsWith(prefix) || (entry.includes("*") && prefix.startsWith(getHead(entry)));
  return layers.every(({ allow, deny }) => !deny.some(matchesAll) && (allow.length === 0 || allow.some(canMatch)));
}
