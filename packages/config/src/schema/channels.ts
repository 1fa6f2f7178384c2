import * as v from "valibot";
import { defineSection, strings } from "./common.ts";
import { tts } from "./media.ts";

const id = v.union([v.string(), v.number()]);
const nonNegative = v.pipe(v.number(), v.minValue(0));
const visibleReplies = v.picklist(["automatic", "message_tool"]);
const dmScope = v.picklist(["main", "per-peer", "per-channel-peer", "per-account-channel-peer"]);

const groupScope = v.picklist(["per-group", "main"]);
const usageMode = v.picklist(["off", "on", "tokens", "full"]);
/** The last three are the names of older OpenClaw releases. */
const queueMode = v.picklist(["followup", "collect", "steer", "interrupt", "queue", "steer-backlog", "steer+backlog"]);

const queue = defineSection({
  mode: queueMode,
  byChannel: v.record(v.string(), queueMode),
  debounceMs: nonNegative,
  debounceMsByChannel: v.record(v.string(), nonNegative),
  cap: v.number(),
  drop: v.picklist(["summarize", "old", "new"]),
});

const reset = defineSection({
  mode: v.picklist(["none", "daily", "idle"]),
  atHour: v.pipe(nonNegative, v.integer(), v.maxValue(23)),
  idleMinutes: nonNegative,
});

const sendAction = v.picklist(["allow", "deny"]);
const sendMatch = defineSection({
  channel: v.string(),
  chatType: v.string(),
  keyPrefix: v.string(),
  rawKeyPrefix: v.string(),
});

/** Keys of `session`: which chats share a session, when it resets, and where replies may be sent. */
export const sessionRouting = {
  dmScope,
  groupScope,
  mainKey: v.string(),
  identityLinks: v.record(v.string(), v.array(id)),
  reset,
  threadBindings: defineSection({ enabled: v.boolean(), idleHours: nonNegative, maxAgeHours: nonNegative }),
  resetByType: defineSection({ direct: reset, group: reset, thread: reset }),
  resetByChannel: v.record(v.string(), reset),
  resetTriggers: strings,
  idleMinutes: nonNegative,
  sendPolicy: defineSection({
    default: sendAction,
    rules: v.array(defineSection({ action: sendAction, match: sendMatch })),
  }),
};

/** In `agents.defaults`, and in each agent. */
export const humanDelay = defineSection({
  mode: v.picklist(["off", "natural", "custom"]),
  minMs: nonNegative,
  maxMs: nonNegative,
});

/** In `messages`, and in each agent. */
export const groupChat = defineSection({
  mentionPatterns: strings,
  visibleReplies,
  historyLimit: nonNegative,
  unmentionedInbound: v.picklist(["user_request", "room_event"]),
});

const binding = defineSection({
  type: v.string(),
  agentId: v.string(),
  match: defineSection({
    channel: v.string(),
    accountId: id,
    peer: defineSection({ kind: v.string(), id }),
    guildId: id,
    teamId: id,
    roles: v.array(id),
  }),
  session: defineSection({ dmScope, groupScope }),
});

const flag = v.boolean();

const channelDefaults = defineSection({
  groupPolicy: v.string(),
  contextVisibility: v.string(),
  implicitMentions: defineSection({ replyToBot: flag, quotedBot: flag, threadParticipation: flag }),
  heartbeatVisibility: defineSection({ showAlerts: flag }),
  botLoopProtection: defineSection({
    enabled: flag,
    maxEventsPerWindow: v.number(),
    windowSeconds: v.number(),
    cooldownSeconds: v.number(),
  }),
});

/** The top-level messaging keys. A channel's plugin validates the content of its section. */
export const messaging = {
  channels: v.objectWithRest({ defaults: v.optional(channelDefaults) }, v.unknown()),
  accessGroups: v.record(v.string(), v.unknown()),
  bindings: v.array(binding),
  commands: defineSection({
    text: flag,
    native: v.union([flag, v.literal("auto")]),
    config: flag,
    mcp: flag,
    plugins: flag,
    debug: flag,
    bash: flag,
    allowFrom: v.record(v.string(), v.array(id)),
    ownerAllowFrom: v.array(id),
  }),
  messages: defineSection({
    responsePrefix: v.string(),
    statusReactions: defineSection({ enabled: flag }),
    visibleReplies,
    groupChat,
    ackReaction: v.string(),
    ackReactionScope: v.picklist(["group-mentions", "group-all", "direct", "all", "off", "none"]),
    removeAckAfterReply: flag,
    responseUsage: v.union([usageMode, v.record(v.string(), usageMode)]),
    queue,
    tts,
    inbound: defineSection({ debounceMs: nonNegative, byChannel: v.record(v.string(), nonNegative) }),
  }),
};
