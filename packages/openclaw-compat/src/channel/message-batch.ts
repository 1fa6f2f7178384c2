// Sends payloads through a registered channel's `outbound` adapter, with the caller's platform options.
import type { OutboundAdapter, ReplyPayload } from "@oc/channel";
import type { Config } from "@oc/config";
import { getErrorMessage, isSilentReply, OcError } from "@oc/core";
import type { PluginRuntime, Runtime } from "@oc/runtime";
import { hasOutboundReplyContent, resolveOutboundMediaUrls } from "./outbound.ts";
import { createMessageReceiptFromOutboundResults, type SendResult } from "./receipts.ts";
import { createReplyToFanout } from "./reply-threading.ts";

export interface BatchParams {
  cfg: Config;
  channel: string;
  to: string;
  accountId?: string;
  payloads: ReplyPayload[];
  replyToId?: string;
  replyToMode?: string;
  threadId?: string | number;
  formatting?: { textLimit?: number; chunkMode?: "length" | "newline" };
  mediaAccess?: { localRoots?: readonly string[] };
  session?: { key?: string };
  signal?: AbortSignal;
  assertDirectAdapterHandoff?(): void;
  onPlatformSendDispatch?: { hooksApplied?: boolean };
}

interface Adapter extends OutboundAdapter {
  chunker?: ((text: string, limit: number, context?: object) => string[]) | null;
  normalizePayload?(params: { payload: ReplyPayload; cfg: Config; accountId?: string }): ReplyPayload | null;
}

type SendRequest = () => Promise<SendResult> | undefined;

function isVisible({ text = "", ...payload }: ReplyPayload): boolean {
  return !payload.isReasoning && hasOutboundReplyContent({ ...payload, text: isSilentReply(text) ? "" : text.trim() });
}

export function createBatchSender(
  { agent: { hooks } }: Runtime,
  { channel: { outbound, text: textApi } }: PluginRuntime,
) {
  function buildRequests(
    adapter: Adapter,
    { payloads: _, ...params }: BatchParams,
    payload: ReplyPayload,
    getReplyToId: () => string | undefined,
  ): SendRequest[] {
    const { cfg, channel, accountId, formatting } = params;
    const text = adapter.sanitizeText?.({ text: payload.text ?? "", payload, cfg, accountId }) ?? payload.text ?? "";
    const buildMessage = (body: string) => ({
      ...params,
      text: body,
      audioAsVoice: payload.audioAsVoice,
      mediaLocalRoots: params.mediaAccess?.localRoots,
      replyToId: payload.replyToId ?? getReplyToId(),
      replyToIdSource: payload.replyToId ? "explicit" : "implicit",
    });
    const isStructured = payload.presentation || payload.interactive || payload.channelData || payload.audioAsVoice;
    if (adapter.sendPayload && (isStructured || !adapter.sendText))
      return [() => adapter.sendPayload?.({ ...buildMessage(text), payload: { ...payload, text } })];
    const mediaUrls = resolveOutboundMediaUrls(payload);
    if (adapter.sendMedia && mediaUrls.length > 0)
      return mediaUrls.map(
        (mediaUrl, index) => () => adapter.sendMedia?.({ ...buildMessage(index === 0 ? text : ""), mediaUrl }),
      );
    const limit =
      formatting?.textLimit ??
      textApi.resolveTextChunkLimit(cfg, channel, accountId, { fallbackLimit: adapter.textChunkLimit });
    const chunks = adapter.chunker?.(text, limit, { formatting }) ?? textApi.chunkMarkdownText(text, limit);
    return [...chunks, ...mediaUrls].filter(Boolean).map((chunk) => () => adapter.sendText?.(buildMessage(chunk)));
  }

  /** It resolves for every outcome. The name is OpenClaw's: only the reply of a turn is stored for a retry. */
  return async function sendDurableMessageBatch(params: BatchParams) {
    const { cfg, channel, accountId, to } = params;
    const runsHooks = !params.onPlatformSendDispatch?.hooksApplied;
    const hookContext = { channelId: channel, accountId, conversationId: to, sessionKey: params.session?.key };
    const getReplyToId = createReplyToFanout(params.replyToMode === "off" ? {} : params);
    const results: SendResult[] = [];
    const summarizeResults = () => ({ results, receipt: createMessageReceiptFromOutboundResults({ results }) });
    let content = "";
    try {
      const adapter: Adapter | undefined = await outbound.loadAdapter(channel);
      if (!adapter?.sendText && !adapter?.sendPayload)
        throw new OcError("CHANNEL_NO_OUTBOUND", `The channel "${channel}" has no outbound.sendText`);
      for (const input of params.payloads.filter(isVisible)) {
        const decision = runsHooks
          ? await hooks.run("message_sending", { to, content: input.text ?? "" }, hookContext)
          : undefined;
        content = decision?.content ?? input.text ?? "";
        const rewritten = { ...input, text: content };
        const payload = adapter.normalizePayload
          ? adapter.normalizePayload({ payload: rewritten, cfg, accountId })
          : rewritten;
        if (decision?.cancel || !payload) continue;
        for (const send of buildRequests(adapter, params, payload, getReplyToId)) {
          params.signal?.throwIfAborted();
          params.assertDirectAdapterHandoff?.();
          results.push({ ...(await send()) });
        }
        if (runsHooks) void hooks.run("message_sent", { to, content, success: true }, hookContext);
      }
    } catch (error) {
      if (runsHooks)
        void hooks.run("message_sent", { to, content, success: false, error: getErrorMessage(error) }, hookContext);
      return results.length > 0
        ? { status: "partial_failed", error, sentBeforeError: true, ...summarizeResults() }
        : { status: "failed", error };
    }
    return results.length > 0
      ? { status: "sent", ...summarizeResults() }
      : { status: "suppressed", reason: "no_visible_payload", ...summarizeResults() };
  };
}
