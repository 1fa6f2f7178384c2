// Builders for a channel's `outbound` and `message` adapters and for their results.
import { type MaybePromise, OcError } from "@oc/core";
import { type Payload, sendPayloadWithChunkedTextAndMedia } from "./outbound.ts";
import { createMessageReceiptFromOutboundResults, type SendResult } from "./receipts.ts";
import { createReplyToFanout } from "./reply-threading.ts";

export const createEmptyChannelResult = (
  channel: string,
  result: SendResult = {},
): SendResult & { channel: string } => ({ channel, messageId: "", ...result });

export const attachChannelToResults = (channel: string, results: SendResult[]): SendResult[] =>
  results.map((result) => createEmptyChannelResult(channel, result));

/** Returns the send function that the caller supplied for `channel`, if any. */
export const resolveOutboundSendDep = (deps: Record<string, unknown> | null | undefined, channel: string): unknown =>
  deps?.[channel];

export const buildOutboundSessionContext = ({
  cfg: _,
  sessionKey: key,
  ...requester
}: Record<string, unknown>): object => ({ key, ...requester });

export const defineChannelMessageAdapter = <Adapter>(adapter: Adapter): Adapter => adapter;

type Send = (context: object) => MaybePromise<SendResult>;
export type Senders = Partial<Record<"sendText" | "sendMedia" | "sendPoll", Send>>;

function mapSendResult(send: Send | undefined, transform: (result: SendResult) => SendResult): Send | undefined {
  return send && (async (context) => transform(await send(context)));
}

/** Wraps the send methods to add `channel` to each result. */
export function createAttachedChannelResultAdapter({
  channel,
  sendText,
  sendMedia,
  sendPoll,
}: Senders & { channel: string }): Senders {
  const attachChannel = (result: SendResult): SendResult =>
    ({ ...result, channel, messageId: result?.messageId ?? "" }) as SendResult;
  return {
    ...(sendText && { sendText: mapSendResult(sendText, attachChannel) }),
    ...(sendMedia && { sendMedia: mapSendResult(sendMedia, attachChannel) }),
    ...(sendPoll && { sendPoll: mapSendResult(sendPoll, attachChannel) }),
  };
}

/** Like `createAttachedChannelResultAdapter`, and throws if a send method returns `{ ok: false, error }`. */
export function createRawChannelSendResultAdapter({
  channel,
  sendText,
  sendMedia,
}: Senders & { channel: string }): Senders {
  const assertDelivered = (result: SendResult & { ok?: boolean; error?: unknown }): SendResult => {
    if (result?.ok === false)
      throw new Error(`${channel} rejected the message: ${String(result.error ?? "no reason given")}`);
    return result;
  };
  return createAttachedChannelResultAdapter({
    channel,
    sendText: mapSendResult(sendText, assertDelivered),
    sendMedia: mapSendResult(sendMedia, assertDelivered),
  });
}

export function createChannelMessageAdapterFromOutbound({ id, outbound }: { id: string; outbound: Senders }) {
  const withReceipt =
    (kind: string) =>
    (result: SendResult): SendResult => ({
      receipt: createMessageReceiptFromOutboundResults({ results: [result], kind }),
      ...result,
    });
  return {
    id,
    send: {
      text: mapSendResult(outbound.sendText, withReceipt("text")),
      media: mapSendResult(outbound.sendMedia, withReceipt("media")),
    },
  };
}

type Delegate<Module> = { resolve(module: Module): Send | null | undefined; unavailableMessage?: string };

/** Creates send methods that delegate to the module from `getRuntime`, which is called at send time. */
export function createRuntimeOutboundDelegates<Module>({
  getRuntime,
  ...methods
}: { getRuntime(): MaybePromise<Module> } & Partial<Record<keyof Senders, Delegate<Module>>>): Senders {
  const createDelegate =
    (name: string, { resolve, unavailableMessage }: Delegate<Module>): Send =>
    async (context) => {
      const send = resolve(await getRuntime());
      if (send) return send(context);
      throw new OcError("PLUGIN_RUNTIME_UNSET", unavailableMessage ?? `The channel has no ${name}`);
    };
  return Object.fromEntries(
    Object.entries(methods).map(([name, method]) => [name, method && createDelegate(name, method)]),
  );
}

export function sendTextMediaPayload(params: {
  channel: string;
  ctx: { payload: Payload & { audioAsVoice?: boolean }; replyToId?: string };
  adapter: Omit<Parameters<typeof sendPayloadWithChunkedTextAndMedia<SendResult>>[0], "ctx" | "emptyResult">;
}): Promise<SendResult> {
  const { channel, ctx, adapter } = params;
  const getReplyToId = createReplyToFanout(ctx);
  return sendPayloadWithChunkedTextAndMedia({
    ...adapter,
    ctx,
    sendText: (message) => adapter.sendText({ ...message, replyToId: getReplyToId() }),
    sendMedia: (message) =>
      adapter.sendMedia({ audioAsVoice: ctx.payload.audioAsVoice, ...message, replyToId: getReplyToId() }),
    emptyResult: createEmptyChannelResult(channel),
  });
}

export { createEmptyChannelResult as attachChannelToResult };
