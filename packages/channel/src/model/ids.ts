import { normalizeId } from "@oc/core";

export type ChatType = "direct" | "group" | "channel";

/** Returns the trimmed string form of a platform id, which may be a number. Returns `""` for any other type. */
export function stringifyId(id: unknown): string {
  if (typeof id === "string") return id.trim();
  return typeof id === "number" || typeof id === "bigint" ? String(id) : "";
}

/** `normalizeId` for a platform id, which may be a number. */
export function normalizePlatformId(id: unknown): string {
  return typeof id === "string" ? normalizeId(id) : stringifyId(id);
}

/** Returns the `ChatType` that `type` names, with `dm` as an alias of `direct`, or `undefined`. */
export function normalizeChatType(type: unknown): ChatType | undefined {
  const normalized = normalizePlatformId(type);
  if (normalized === "dm") return "direct";
  return normalized === "direct" || normalized === "group" || normalized === "channel" ? normalized : undefined;
}
