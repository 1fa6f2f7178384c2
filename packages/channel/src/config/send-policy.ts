import { type Config, findAgent, findUnresolved } from "@oc/config";
import { parseSessionKey } from "@oc/core";
import { normalizeChatType, normalizePlatformId } from "../model/ids.ts";
import type { TurnTarget } from "../model/turn-target.ts";
import { getSections } from "./sections.ts";

/** Evaluates `session.sendPolicy`. A matching `deny` rule overrides every matching `allow` rule, and so does an unresolved value. */
export function isSendAllowed(cfg: Config, { channel, chatType, sessionKey }: TurnTarget): boolean {
  if (findUnresolved(cfg, "session.sendPolicy")) return false;
  const { default: defaultAction = "allow", rules = [] } = cfg.session?.sendPolicy ?? {};
  const keys = [sessionKey, parseSessionKey(sessionKey)?.rest ?? ""].map(normalizePlatformId);
  const matchingRules = rules.filter(
    ({ match = {} }) =>
      (!match.channel || normalizePlatformId(match.channel) === channel) &&
      (!match.chatType || normalizeChatType(match.chatType) === chatType) &&
      normalizePlatformId(sessionKey).startsWith(normalizePlatformId(match.rawKeyPrefix)) &&
      keys.some((key) => key.startsWith(normalizePlatformId(match.keyPrefix))),
  );
  return matchingRules.length > 0 ? matchingRules.every(({ action }) => action !== "deny") : defaultAction === "allow";
}

/** Returns `false` if `visibleReplies` is `message_tool`: the agent then sends messages only through a tool. */
export function areRepliesVisible(cfg: Config, { chatType, agentId }: TurnTarget): boolean {
  const groupMode = findAgent(cfg, agentId)?.groupChat?.visibleReplies ?? cfg.messages?.groupChat?.visibleReplies;
  return ((chatType === "direct" ? undefined : groupMode) ?? cfg.messages?.visibleReplies) !== "message_tool";
}

/** Whether a heartbeat's reply may be sent to `target`, under `directPolicy` and `heartbeatVisibility.showAlerts`. */
export function isHeartbeatVisible(
  cfg: Config,
  target: TurnTarget,
  { blocksDirectChats }: { blocksDirectChats: boolean },
): boolean {
  if (blocksDirectChats && target.chatType === "direct") return false;
  const { account, channel } = getSections({ cfg, ...target });
  const settings = [account, channel, cfg.channels?.defaults].map((section) =>
    findUnresolved(section, "heartbeatVisibility.showAlerts") ? false : section?.heartbeatVisibility?.showAlerts,
  );
  return settings.find((showAlerts) => showAlerts !== undefined) ?? true;
}
