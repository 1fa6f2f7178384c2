import type { Delivery } from "@oc/agent";
import type { Config } from "@oc/config";
import { getSections } from "../config/sections.ts";
import { normalizePlatformId, stringifyId } from "../model/ids.ts";
import type { TurnTarget } from "../model/turn-target.ts";

/** The forms of a group's address on the common platforms. */
const GROUP_ADDRESS = /(?:^|:)(?:group|channel|room|topic):|^(?:[#!]|-\d)|@g\.us$/i;
/** An allowlist entry that is not the address of one person. */
const INDIRECT_ENTRY = /\*|^accessGroup:|\0/;

const isDirectAddress = (to: string): boolean => to !== "" && !INDIRECT_ENTRY.test(to) && !GROUP_ADDRESS.test(to);

/** Returns the direct chats of `commands.ownerAllowFrom` if it is not empty, else those of the channels' `allowFrom`. */
function listOwnerChats(cfg: Config, channels: string[], accountId?: string): { channel: string; to: string }[] {
  const owners = cfg.commands?.ownerAllowFrom ?? [];
  const qualified = owners.flatMap((entry) => {
    const [, channel, to] = /^([^:]+):(.+)$/.exec(stringifyId(entry)) ?? [];
    return to && channel !== "user" ? { channel: normalizePlatformId(channel), to } : [];
  });
  const allowed = channels.flatMap((channel) => {
    const sections = getSections({ cfg, channel, accountId });
    const entries = [sections.account?.allowFrom ?? sections.channel?.allowFrom ?? []].flat().map(stringifyId);
    // An owner without a channel is looked up in the allowlists, which determine the channel of that id.
    const isOwner = (to: string): boolean => owners.length === 0 || owners.map(stringifyId).includes(to);
    return entries.filter(isOwner).map((to) => ({ channel, to }));
  });
  return [...qualified, ...allowed].filter(({ to }) => isDirectAddress(to));
}

/** Applies a heartbeat's `target`, `to` and `accountId` to the session's `last` target. Without a recipient, `to` is unset. */
export function resolveHeartbeatTarget(
  cfg: Config,
  last: TurnTarget,
  { target = "last", to, accountId }: NonNullable<Delivery["heartbeat"]>,
  canSend: (route: { channel: string; to: string }) => boolean,
): TurnTarget {
  const { agentId, sessionKey } = last;
  const channel = normalizePlatformId(target);
  if (channel === "owner") {
    const chat = listOwnerChats(cfg, Object.keys(cfg.channels ?? {}), accountId).find(canSend);
    const isLastChat = chat?.channel === last.channel && chat?.to === last.to;
    return {
      ...chat,
      agentId,
      sessionKey,
      chatType: "direct",
      accountId: accountId ?? (isLastChat ? last.accountId : undefined),
    };
  }
  if (channel === "last" || (channel === last.channel && (to ?? last.to) === last.to))
    return { ...last, accountId: accountId ?? last.accountId };
  return { agentId, sessionKey, channel, to, accountId, chatType: GROUP_ADDRESS.test(to ?? "") ? "group" : "direct" };
}
