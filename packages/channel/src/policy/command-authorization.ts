import { type Config, findUnresolved } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import { normalizePlatformId, stringifyId } from "../model/ids.ts";
import type { MsgContext } from "../model/message-context.ts";
import { getReplyRoute } from "../model/reply-route.ts";
import { isStopRequest } from "./command-detection.ts";

/** Whether `entries` has the sender's id or phone number, bare or after `<channel>:` or `user:`. Ids are case-sensitive. */
function includesSender(entries: readonly (string | number)[], ctx: MsgContext): boolean {
  const { channel } = getReplyRoute(ctx);
  // In a group, `From` is the group's address.
  const ids = [ctx.SenderId ?? (ctx.ChatType === "direct" ? ctx.From : undefined), ctx.SenderE164]
    .map(stringifyId)
    .filter(Boolean);
  const forms = ids.flatMap((id) => [id, `user:${id}`, `${channel}:${id}`, `${channel}:user:${id}`]);
  return entries.some((entry) => forms.includes(stringifyId(entry)));
}

/** Whether `commands.ownerAllowFrom` names owners on `channel`: it has an entry that is not prefixed with another one. */
function hasOwners(cfg: Config, channel: string): boolean {
  const isOfOtherChannel = (entry: string): boolean =>
    Object.keys(cfg.channels ?? {}).some((id) => normalizePlatformId(id) !== channel && entry.startsWith(`${id}:`));
  const owners = cfg.commands?.ownerAllowFrom?.map(stringifyId) ?? [];
  return (
    owners.some((entry) => entry !== "*" && !isOfOtherChannel(entry)) ||
    Boolean(findUnresolved(cfg, "commands.ownerAllowFrom"))
  );
}

/**
 * Whether the sender may run commands: by the list in `commands.allowFrom` that applies, else by the channel's decision.
 * Where `commands.ownerAllowFrom` names owners, that decision allows other senders only to stop a turn or
 * reset the session.
 */
export function isCommandAuthorized(ctx: MsgContext, cfg: Config): boolean {
  const { channel = "" } = getReplyRoute(ctx);
  const lists = cfg.commands?.allowFrom ?? {};
  const channelKey = Object.keys(lists).find((key) => normalizePlatformId(key) === channel) ?? channel;
  for (const key of [channelKey, "*"]) {
    // An unresolved item matches no sender, and an unresolved list is empty.
    const entries =
      getOwnProperty(lists, key) ?? (findUnresolved(cfg, ["commands", "allowFrom", key]) ? [] : undefined);
    if (entries) return entries.includes("*") || includesSender(entries, ctx);
  }
  if (ctx.CommandAuthorized !== true) return false;
  if (!hasOwners(cfg, channel) || isSenderOwner(ctx, cfg)) return true;
  return /^\s*\/(?:new|reset|stop)(?![^\s:@])/i.test(ctx.commandText ?? "") || isStopRequest(ctx.commandText);
}

/** Whether the sender is an owner: by `commands.ownerAllowFrom` if it is not empty, else by the channel's `OwnerAllowFrom`. */
export function isSenderOwner(ctx: MsgContext, cfg: Config): boolean | undefined {
  if (ctx.SenderIsOperator === true) return true;
  const owners = cfg.commands?.ownerAllowFrom;
  if (owners?.length || findUnresolved(cfg, "commands.ownerAllowFrom")) return includesSender(owners ?? [], ctx);
  const senderId = normalizePlatformId(ctx.SenderId);
  return senderId !== "" && ctx.OwnerAllowFrom?.map(normalizePlatformId).includes(senderId);
}
