import type { PluginChannel, ReplyOptions } from "@oc/channel";
import { resolveInboundRouteEnvelopeBuilderWithRuntime } from "./routing.ts";

export type DirectMessage = Omit<Parameters<typeof resolveInboundRouteEnvelopeBuilderWithRuntime>[0], "runtime"> &
  Record<"channelLabel" | "conversationLabel" | "rawBody" | "senderId" | "messageId", string> &
  Record<"senderAddress" | "recipientAddress", string> &
  Partial<Record<"bodyForAgent" | "commandBody" | "originatingTo", string>> & {
    timestamp?: number;
    commandAuthorized?: boolean;
    extraContext?: object;
    turnAdoptionLifecycle?: ReplyOptions["turnAdoptionLifecycle"];
    /** Checks the sender again, for the routed session. It throws if the sender is no longer allowed. */
    resolveChannelIngress?(binding: object): Promise<unknown>;
    deliver(payload: object): Promise<void>;
    onRecordError(error: unknown): void;
    onDispatchError(error: unknown): void;
  };

/** Routes, records and replies to a direct message whose sender the plugin has already authorized. */
export async function dispatchDirectMessage(runtime: PluginChannel, message: DirectMessage) {
  const { cfg, channel, rawBody, timestamp, messageId, turnAdoptionLifecycle, conversationLabel: from } = message;
  const { route, buildEnvelope } = resolveInboundRouteEnvelopeBuilderWithRuntime({ ...message, runtime });
  const { storePath, body } = buildEnvelope({ channel: message.channelLabel, from, body: rawBody, timestamp });
  const { agentId, accountId, sessionKey } = route;
  await message.resolveChannelIngress?.({ agentId, sessionKey, messageId, inboundEventKind: "user_request" });
  const ctxPayload = runtime.reply.finalizeInboundContext({
    Body: body,
    BodyForAgent: message.bodyForAgent ?? rawBody,
    RawBody: rawBody,
    CommandBody: message.commandBody ?? rawBody,
    CommandAuthorized: message.commandAuthorized,
    ChatType: "direct",
    ConversationLabel: from,
    From: message.senderAddress,
    To: message.recipientAddress,
    SenderId: message.senderId,
    MessageSid: messageId,
    Timestamp: timestamp,
    SessionKey: sessionKey,
    AccountId: accountId,
    Provider: channel,
    Surface: channel,
    OriginatingChannel: channel,
    OriginatingTo: message.originatingTo ?? message.recipientAddress,
    ...message.extraContext,
  });
  await runtime.inbound.dispatchReply({
    cfg,
    channel,
    accountId,
    agentId,
    routeSessionKey: sessionKey,
    storePath,
    ctxPayload,
    delivery: { deliver: message.deliver, onError: message.onDispatchError },
    recordInboundSession: runtime.session.recordInboundSession,
    dispatchReplyWithBufferedBlockDispatcher: runtime.reply.dispatchReplyWithBufferedBlockDispatcher,
    replyPipeline: {},
    replyOptions: { turnAdoptionLifecycle },
    record: { onRecordError: message.onRecordError },
  });
  return { route, storePath, ctxPayload };
}
