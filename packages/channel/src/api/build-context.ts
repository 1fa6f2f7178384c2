import { omitUndefined } from "@oc/core";
import { type ChatType, normalizeChatType } from "../model/ids.ts";
import type { FinalizedContext, HistoryEntry, InboundAttachment, MsgContext } from "../model/message-context.ts";
import type { DmScope } from "../routing/session-key.ts";
import { finalizeInboundContext } from "./finalize-context.ts";

interface Authored {
  /** Whether the author of this item is on the allowlist. */
  senderAllowed?: boolean;
}

/** The parameters of `inbound.buildContext`: one platform message, with its sender and route. */
export interface InboundContextParams {
  channel: string;
  accountId?: string;
  provider?: string;
  surface?: string;
  messageId?: string;
  messageIdFull?: string;
  timestamp?: number;
  from: string;
  sender: { id: string; name?: string; username?: string; tag?: string; isBot?: boolean; roles?: string[] };
  conversation: {
    kind: ChatType;
    id: string;
    label?: string;
    spaceId?: string;
    parentId?: string;
    threadId?: string;
    nativeChannelId?: string;
  };
  route: {
    agentId: string;
    routeSessionKey: string;
    dispatchSessionKey?: string;
    accountId?: string;
    parentSessionKey?: string;
    dmScope?: DmScope;
  };
  reply: {
    to: string;
    originatingTo?: string;
    replyToId?: string;
    messageThreadId?: string | number;
    nativeChannelId?: string;
    threadParentId?: string;
  };
  message: {
    rawBody: string;
    body?: string;
    bodyForAgent?: string;
    commandBody?: string;
    inboundHistory?: HistoryEntry[];
    inboundEventKind?: MsgContext["InboundEventKind"];
  };
  /** Without `commands.authorized`, commands are unauthorized. */
  access?: {
    commands?: { authorized: boolean };
    mentions?: { wasMentioned: boolean };
    toolPolicy?: MsgContext["ConversationToolPolicy"];
  };
  /** Unless its `kind` is `normal`, it overrides `access.commands`. So does `commandTurn`. */
  command?: { kind: string; authorized?: boolean };
  commandTurn?: MsgContext["CommandTurn"];
  media?: InboundAttachment[];
  supplemental?: {
    quote?: Authored & { id?: string; body?: string; sender?: string; isQuote?: boolean };
    forwarded?: Authored & { from?: string; fromType?: string; fromId?: string; date?: number };
    thread?: Authored & { starterBody?: string; historyBody?: string; label?: string };
    groupSystemPrompt?: string;
    /** Facts such as the room's topic. They reach the model as untrusted data. */
    channelStructuredContext?: MsgContext["ChannelStructuredContext"];
  };
  /** Which `supplemental` items reach the model. `allowlist_quote` also retains any quote. Default `all`. */
  contextVisibility?: "all" | "allowlist" | "allowlist_quote";
  /** Overrides the generated fields. */
  extra?: MsgContext;
}

function buildSupplementalFields({ supplemental = {}, contextVisibility, reply }: InboundContextParams): MsgContext {
  const filterByVisibility = <Item extends Authored>(item?: Item): Item | undefined =>
    (contextVisibility ?? "all") === "all" || item?.senderAllowed === true ? item : undefined;
  const retainsUnlistedQuote = contextVisibility === "allowlist_quote" && supplemental.quote?.senderAllowed === false;
  const quote = retainsUnlistedQuote ? supplemental.quote : filterByVisibility(supplemental.quote);
  const forwarded = filterByVisibility(supplemental.forwarded);
  const thread = filterByVisibility(supplemental.thread);
  return {
    ReplyToId: reply.replyToId ?? quote?.id,
    ReplyToBody: quote?.body,
    ReplyToSender: quote?.sender,
    ReplyToIsQuote: quote?.isQuote,
    ForwardedFrom: forwarded?.from,
    ForwardedFromType: forwarded?.fromType,
    ForwardedFromId: forwarded?.fromId,
    ForwardedDate: forwarded?.date,
    ThreadStarterBody: thread?.starterBody,
    ThreadHistoryBody: thread?.historyBody,
    ThreadLabel: thread?.label,
    GroupSystemPrompt: supplemental.groupSystemPrompt,
    ChannelStructuredContext: supplemental.channelStructuredContext,
  };
}

/** Builds a finalized `MsgContext`. With `resolveSupplementalMedia`, it returns a promise. */
export function buildContext(
  params: InboundContextParams & { resolveSupplementalMedia: true },
): Promise<FinalizedContext>;
export function buildContext(params: InboundContextParams): FinalizedContext;
export function buildContext(params: InboundContextParams & { resolveSupplementalMedia?: boolean }) {
  const { channel, sender, conversation, route, reply, message, access } = params;
  const command = params.commandTurn ?? params.command;
  const source = command?.kind === "native" ? "native" : command?.kind === "text-slash" ? "text" : undefined;
  const fields: MsgContext = {
    Body: message.body ?? message.rawBody,
    RawBody: message.rawBody,
    BodyForAgent: message.bodyForAgent ?? message.rawBody,
    CommandBody: message.commandBody ?? message.rawBody,
    InboundHistory: message.inboundHistory,
    InboundEventKind: message.inboundEventKind ?? "user_request",
    From: params.from,
    To: reply.to,
    SessionKey: route.dispatchSessionKey ?? route.routeSessionKey,
    AgentId: route.agentId,
    AccountId: route.accountId ?? params.accountId,
    DmScope: route.dmScope,
    ParentSessionKey: route.parentSessionKey,
    Provider: params.provider ?? channel,
    Surface: params.surface ?? params.provider ?? channel,
    OriginatingChannel: channel,
    OriginatingTo: reply.originatingTo ?? reply.to,
    ChatId: conversation.id,
    MessageThreadId: reply.messageThreadId ?? conversation.threadId,
    ThreadParentId: reply.threadParentId ?? conversation.parentId,
    MessageSid: params.messageId,
    MessageSidFull: params.messageIdFull,
    Timestamp: params.timestamp,
    media: params.media,
    ChatType: conversation.kind,
    ConversationLabel: conversation.label,
    GroupSubject: normalizeChatType(conversation.kind) === "direct" ? undefined : conversation.label,
    GroupSpace: conversation.spaceId,
    WasMentioned: access?.mentions?.wasMentioned,
    CommandAuthorized: (source && command?.authorized) ?? access?.commands?.authorized,
    CommandSource: source,
    ConversationToolPolicy: access?.toolPolicy,
    CommandTurn: params.commandTurn,
    NativeChannelId: reply.nativeChannelId ?? conversation.nativeChannelId,
    SenderId: sender.id,
    SenderName: sender.name,
    SenderUsername: sender.username,
    SenderTag: sender.tag,
    SenderIsBot: sender.isBot,
    MemberRoleIds: sender.roles,
    ...buildSupplementalFields(params),
  };
  const ctx = finalizeInboundContext({ ...omitUndefined(fields), ...params.extra });
  return params.resolveSupplementalMedia ? Promise.resolve(ctx) : ctx;
}
