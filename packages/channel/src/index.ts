export { type InlineDirectives, parseInlineDirectives } from "@oc/channel-text";
export { parseAccessGroupAllowFromEntry } from "./api/access/access-groups.ts";
export { classifyAllowlistEntry } from "./api/access/sender-identity.ts";
export type {
  AccessParams,
  AccessResult,
  IngressAccess,
  ResolverSettings,
  SenderIdentity,
} from "./api/access/types.ts";
export type { InboundContextParams } from "./api/build-context.ts";
export type * from "./api/channel-plugin.ts";
export type { ChannelRegistry } from "./api/channel-registry.ts";
export type { EnvelopeOptions, EnvelopeParams } from "./api/envelope.ts";
export type {
  Admission,
  AssembledTurn,
  DispatchSkipReason,
  EventClass,
  Inbound,
  InboundResult,
  InboundTurn,
  PreparedTurn,
  RoutedTurn,
  RunParams,
  TurnInput,
} from "./api/inbound-types.ts";
export type { TurnParams } from "./api/reply.ts";
export type * from "./api/types.ts";
export { type Channels, type ChannelsDeps, createChannels } from "./channels.ts";
export { BUILT_IN_COMMANDS } from "./commands/built-in-commands.ts";
export { getConfiguredGroups, readSetting } from "./config/sections.ts";
export { areRepliesVisible, isSendAllowed } from "./config/send-policy.ts";
export { ChannelError, type ChannelErrorCode } from "./errors.ts";
export type {
  ApprovalActor,
  ApprovalCapability,
  BindingTarget,
  OutboundAdapter,
  OutboundMessage,
  PairingRules,
  SentMessage,
  ThreadBinding,
} from "./model/channel-adapters.ts";
export type { ChatType } from "./model/ids.ts";
export type * from "./model/message-context.ts";
export type { ReplyOptions, TurnLifecycle } from "./model/reply-options.ts";
export type { ModelChoice, ReplyPayload } from "./model/reply-payload.ts";
export type { ReplyRoute } from "./model/reply-route.ts";
export type * from "./outbound/dispatcher-types.ts";
export { getPrefixFields, renderPrefix } from "./outbound/prepare-payload.ts";
export { createTypingCallbacks, type Typing } from "./outbound/typing.ts";
export type * from "./pairing/port.ts";
export { createSqlPairingAdapter, schema as pairingSchema } from "./pairing/sql.ts";
export type * from "./pairing/types.ts";
export { isCommandAuthorized, isSenderOwner } from "./policy/command-authorization.ts";
export {
  type AuthorizerParams,
  hasControlCommand,
  isControlCommandMessage,
  isStopRequest,
  parseCommand,
} from "./policy/command-detection.ts";
export type { Debouncer, DebouncerOptions } from "./policy/debounce.ts";
export { createPairLoopGuard, resolvePairLoopGuardSettings } from "./policy/loop-guard.ts";
export { type MentionDecision, type MentionFacts, resolveInboundMentionDecision } from "./policy/mention-decision.ts";
export type { Command, CommandContext, Commands } from "./registry/commands.ts";
export type { AgentRoute, RouteParams } from "./routing/router.ts";
export { buildAgentSessionKey, type DmScope, type Peer } from "./routing/session-key.ts";
export { getLastRoute } from "./session/entry-patches.ts";
export { isTransientStorageError } from "./turn/turn-failures.ts";
