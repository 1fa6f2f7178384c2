// Named sender lists from the config's `accessGroups`, which any channel's allowlist can reference.
import { getOwnProperty } from "@oc/core";
import type { AccessParams, SenderIds } from "./types.ts";

export const normalizeEntries = (list?: SenderIds): string[] => [
  ...new Set((list ?? []).map((entry) => String(entry).trim()).filter(Boolean)),
];

/** Returns the name in an `accessGroup:<name>` entry, or `null` for any other entry. */
export function parseAccessGroupAllowFromEntry(entry: string): string | null {
  return /^accessGroup:\s*(\S.*)$/.exec(entry.trim())?.[1] ?? null;
}

/** Whether the sender is in the group `name`. An unknown group has no members. */
export async function isAccessGroupMember(
  params: AccessParams,
  name: string,
  includesSender: (entries: string[]) => boolean,
): Promise<boolean> {
  const { channelId, accountId, subject } = params;
  const known = params.accessGroupMembership?.find(({ groupName }) => groupName === name);
  if (known) return known.kind === "matched";
  const group = getOwnProperty(params.accessGroups ?? params.cfg?.accessGroups, name);
  if (!group) return false;
  if (group.type === "message.senders")
    return includesSender(
      normalizeEntries(["*", channelId].flatMap((key) => getOwnProperty(group.members, key) ?? [])),
    );
  const lookup = Promise.try(() =>
    params.resolveAccessGroupMembership?.({ name, group, channelId, accountId, subject }),
  );
  return (await lookup.catch(() => false)) === true;
}
