import { chunkTextWithMode } from "@oc/channel-text";
import type { Config } from "@oc/config";
import type { Clock, Observer } from "@oc/core";
import { isSendAllowed } from "../config/send-policy.ts";
import { resolveChunkMode, resolveTextChunkLimit } from "../config/text.ts";
import { ChannelError } from "../errors.ts";
import type { ChannelLookup, OutboundAdapter, SentMessage } from "../model/channel-adapters.ts";
import { getMediaUrls, hasNonTextContent, hasStructuredContent, type ReplyPayload } from "../model/reply-payload.ts";
import type { ReplyRoute } from "../model/reply-route.ts";
import type { TurnTarget } from "../model/turn-target.ts";
import { withDeliveryTimeout } from "./delivery-timeout.ts";
import { createHookFilter, type HookFilterDeps, recordSentIds } from "./hook-filter.ts";
import { preparePayload, resolvePrepareOptions } from "./prepare-payload.ts";

/** One request to the platform. */
export type SendRequest = () => Promise<SentMessage | undefined>;

/** Sends through a channel's `outbound` adapter: for recovered turns, subagents and heartbeats. */
export interface AdapterSender {
  /** Whether `route` has a recipient and a registered channel with `sendText` or `sendPayload`. */
  canSend(route: ReplyRoute): boolean;
  /**
   * Applies the send policy and the outbound hooks, and sends `payloads`. `runRequest` makes each platform request,
   * and may retry or skip it. A request times out after 2 minutes. Rejects with `CHANNEL_NO_OUTBOUND` unless `canSend(target)`.
   */
  send(
    cfg: Config,
    target: TurnTarget,
    payloads: ReplyPayload[],
    runRequest: (request: SendRequest) => ReturnType<SendRequest>,
  ): Promise<void>;
}

function buildRequests(adapter: OutboundAdapter, cfg: Config, route: ReplyRoute, input: ReplyPayload): SendRequest[] {
  const { channel, to = "", accountId, threadId } = route;
  const text = input.text
    ? (adapter.sanitizeText?.({ text: input.text, payload: input, cfg, accountId }) ?? input.text)
    : "";
  const payload = input.text ? { ...input, text } : input;
  if (!text.trim() && !hasNonTextContent(payload)) return [];
  const message = { cfg, to, accountId, threadId, replyToId: payload.replyToId, text };
  if (adapter.sendPayload && (hasStructuredContent(payload) || !adapter.sendText)) {
    return [async () => adapter.sendPayload?.({ ...message, payload })];
  }
  const limit = resolveTextChunkLimit(cfg, channel, accountId, { fallbackLimit: adapter.textChunkLimit });
  const chunks =
    adapter.chunker?.(text, limit) ?? chunkTextWithMode(text, limit, resolveChunkMode(cfg, channel, accountId));
  const toTextRequest = (chunk: string) => async () => adapter.sendText?.({ ...message, text: chunk });
  const toMediaRequest = (mediaUrl: string) =>
    adapter.sendMedia ? async () => adapter.sendMedia?.({ ...message, text: "", mediaUrl }) : toTextRequest(mediaUrl);
  return [...chunks.filter(Boolean).map(toTextRequest), ...getMediaUrls(payload).map(toMediaRequest)];
}

export function createAdapterSender(
  deps: HookFilterDeps & { channels: ChannelLookup; observer: Observer; clock: Clock },
): AdapterSender {
  const { channels, sentKeys, observer, clock } = deps;

  function getAdapter({ channel }: ReplyRoute): OutboundAdapter {
    const { outbound, message } = channels.find(channel) ?? {};
    return { sendText: message?.send?.text, sendMedia: message?.send?.media, ...outbound };
  }

  function canSend(route: ReplyRoute): boolean {
    const { sendText, sendPayload } = getAdapter(route);
    return Boolean(route.to && (sendText ?? sendPayload));
  }

  const sendPayloads: AdapterSender["send"] = async (cfg, target, payloads, runRequest) => {
    if (!canSend(target)) {
      const cause = target.to ? `channel "${target.channel}" has no outbound.sendText` : "the session has no route";
      const message = `Cannot deliver the reply for sessionKey "${target.sessionKey}": ${cause}`;
      throw new ChannelError("CHANNEL_NO_OUTBOUND", message);
    }
    if (!isSendAllowed(cfg, target)) return;
    const hookFilter = createHookFilter(deps, target);
    for (const input of payloads.filter(({ isReasoning }) => !isReasoning)) {
      const prepared = preparePayload(input, resolvePrepareOptions(channels, cfg, target));
      const payload = typeof prepared === "string" ? null : await hookFilter.apply(prepared, { kind: "final" });
      if (!payload) continue;
      try {
        for (const request of buildRequests(getAdapter(target), cfg, target, payload)) {
          const sendRequest = () => observer.observe("delivery", {}, () => withDeliveryTimeout(clock, request()));
          recordSentIds(sentKeys, target, await runRequest(sendRequest));
        }
        hookFilter.reportOutcome(payload, { result: undefined });
      } catch (error) {
        hookFilter.reportOutcome(payload, { error });
        throw error;
      }
    }
  };

  return { canSend, send: sendPayloads };
}
