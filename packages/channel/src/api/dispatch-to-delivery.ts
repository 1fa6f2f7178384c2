import { findAgent } from "@oc/config";
import { isRecord, isThenable } from "@oc/core";
import { resolveHumanDelayConfig } from "../config/reply.ts";
import { ChannelError } from "../errors.ts";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import type { ReplyOptions } from "../model/reply-options.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import type { DispatcherOptions, DispatchResult, ReplyInfo } from "../outbound/dispatcher-types.ts";
import { getPrefixFields, type PrefixContext, resolvePrepareOptions } from "../outbound/prepare-payload.ts";
import { createEmptyCounts } from "../outbound/reply-dispatcher.ts";
import { buildDispatchResult } from "../outbound/turn-output.ts";
import { createTypingCallbacks } from "../outbound/typing.ts";
import type { DeliveringTurn } from "./inbound-types.ts";
import type { TurnFunctions } from "./reply.ts";

interface DeliveryParams {
  channels: ChannelLookup;
  dispatchReply: TurnFunctions["dispatchReplyWithBufferedBlockDispatcher"];
  agentId: string;
  /** Whether a `deliver` result of `{ visibleReplySent: false }` excludes the payload from the counts. */
  readsVisibility: boolean;
  observeOnly: boolean;
}

const onPlatformSendDispatch = Object.assign(async () => {}, { hooksApplied: true as const });

function sendPayload(
  { delivery, replyOptions }: DeliveringTurn,
  payload: ReplyPayload,
  info: ReplyInfo,
): Promise<unknown> {
  if (delivery.deliver) return delivery.deliver(payload, info);
  if (!delivery.deliverWithProviderMessageSending)
    throw new ChannelError("CHANNEL_INVALID_INPUT", "delivery requires deliver or deliverWithProviderMessageSending");
  const assertPlatformSendAuthorized = (): void => replyOptions?.abortSignal?.throwIfAborted();
  return delivery.deliverWithProviderMessageSending(payload, {
    ...info,
    assertPlatformSendAuthorized,
    onPlatformSendDispatch,
  });
}

/** Converts the `delivery` and `replyPipeline` of `turn` to dispatcher options, and runs the turn with them. */
export async function dispatchToDelivery(
  turn: DeliveringTurn,
  { channels, dispatchReply, agentId, readsVisibility, observeOnly }: DeliveryParams,
): Promise<DispatchResult> {
  const { cfg, channel, accountId, delivery, replyPipeline, replyResolver, toolsAllow, ctxPayload: ctx } = turn;
  const prefixContext: PrefixContext = { identityName: findAgent(cfg, agentId)?.identity?.name };
  const hiddenCounts = createEmptyCounts();

  async function recordDelivery(payload: ReplyPayload, info: ReplyInfo, result: unknown): Promise<unknown> {
    await delivery.onDelivered?.(payload, info, result);
    if (readsVisibility && isRecord(result) && result.visibleReplySent === false) hiddenCounts[info.kind]++;
    return result;
  }

  const dispatcherOptions: DispatcherOptions = {
    humanDelay: resolveHumanDelayConfig(cfg, agentId),
    responsePrefixContext: prefixContext,
    ...(replyPipeline && {
      ...resolvePrepareOptions(channels, cfg, { agentId, channel, accountId }),
      typingCallbacks: replyPipeline.typing && createTypingCallbacks(replyPipeline.typing),
      ...replyPipeline,
    }),
    ...turn.dispatcherOptions,
    onError: delivery.onError ?? turn.dispatcherOptions?.onError,
    async deliver(input, info) {
      if (observeOnly) return undefined;
      const payload = delivery.preparePayload ? await delivery.preparePayload(input, info) : input;
      if (!payload) {
        hiddenCounts[info.kind]++;
        return payload;
      }
      const result = await sendPayload(turn, payload, info);
      if (!isRecord(result) || !isThenable(result.finalization)) return recordDelivery(payload, info, result);
      const finalization = result.finalization.then((fields) =>
        recordDelivery(payload, info, { ...result, ...Object(fields) }),
      );
      return { ...result, finalization };
    },
  };
  const replyOptions: ReplyOptions = {
    ...turn.replyOptions,
    ...(observeOnly && { suppressDelivery: true }),
    onModelSelected(choice) {
      Object.assign(prefixContext, getPrefixFields(choice));
      return turn.replyOptions?.onModelSelected?.(choice);
    },
  };

  const result = await dispatchReply({ ctx, cfg, dispatcherOptions, replyOptions, replyResolver, toolsAllow });
  const canHidePayloads = readsVisibility || delivery.preparePayload;
  return canHidePayloads ? { ...result, ...buildDispatchResult(result.counts, hiddenCounts) } : result;
}
