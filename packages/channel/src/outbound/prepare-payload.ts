import { parseInlineDirectives } from "@oc/channel-text";
import type { Config } from "@oc/config";
import { getOwnProperty, isSilentReply, stripHeartbeatTokens, stripSilentTokens } from "@oc/core";
import { resolveEffectiveMessagesConfig } from "../config/reply.ts";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import { hasNonTextContent, type ModelChoice, type ReplyPayload } from "../model/reply-payload.ts";
import type { ReplyRoute } from "../model/reply-route.ts";

/** Why a payload is not delivered: it is blank, or consists of `NO_REPLY` or `HEARTBEAT_OK`. */
export type SkipReason = "empty" | "silent" | "heartbeat";

/** The values of the placeholders in `responsePrefix`. */
export interface PrefixContext {
  model?: string;
  modelFull?: string;
  provider?: string;
  thinkingLevel?: string;
  identityName?: string;
}

export interface PrepareOptions {
  /** Rewrites each payload. `null` drops it. */
  transformReplyPayload?(payload: ReplyPayload): ReplyPayload | null;
  /** May contain `{model}`, `{modelFull}`, `{provider}`, `{thinkingLevel}` and `{identity.name}`. */
  responsePrefix?: string;
  responsePrefixContext?: PrefixContext;
  /** Called for each payload. It overrides `responsePrefixContext`. */
  responsePrefixContextProvider?(): PrefixContext;
}

const PREFIX_FIELDS: Record<string, keyof PrefixContext> = {
  model: "model",
  modelfull: "modelFull",
  provider: "provider",
  thinkinglevel: "thinkingLevel",
  think: "thinkingLevel",
  "identity.name": "identityName",
  identityname: "identityName",
};

/** Returns the `PrefixContext` fields that describe the selected model. */
export function getPrefixFields({ provider, model, thinkLevel }: ModelChoice): PrefixContext {
  return { provider, model, modelFull: `${provider}/${model}`, thinkingLevel: thinkLevel };
}

/** Returns the configured `responsePrefix` and the channel's `transformReplyPayload`. */
export function resolvePrepareOptions(
  channels: ChannelLookup,
  cfg: Config,
  { agentId, channel, accountId }: ReplyRoute & { agentId: string },
): PrepareOptions {
  const transform = channels.find(channel)?.messaging?.transformReplyPayload;
  return {
    responsePrefix: resolveEffectiveMessagesConfig(cfg, agentId, { channel, accountId }).responsePrefix,
    transformReplyPayload: transform && ((payload) => transform({ payload, cfg, accountId })),
  };
}

/** Returns `rawText` without the model's control tokens, and the `SkipReason` that applies if nothing remains. */
function stripControlTokens(rawText: string): { text: string; skipReason: SkipReason } {
  const text = parseInlineDirectives(rawText, { stripAudioTag: false, stripReplyTags: false }).text;
  if (!text.trim()) return { text: "", skipReason: "empty" };
  if (isSilentReply(text)) return { text: "", skipReason: "silent" };
  const withoutSilentTokens = stripSilentTokens(text);
  return {
    text: stripHeartbeatTokens(withoutSilentTokens).replace(/^\s*\n/, ""),
    skipReason: withoutSilentTokens ? "heartbeat" : "silent",
  };
}

/** Returns `responsePrefix` with its placeholders replaced. */
export function renderPrefix(options: PrepareOptions): string | undefined {
  const context = options.responsePrefixContextProvider?.() ?? options.responsePrefixContext;
  return options.responsePrefix?.replace(/\{([a-z.]+)\}/gi, (placeholder, name: string) => {
    const field = getOwnProperty(PREFIX_FIELDS, name.toLowerCase());
    return (field && context?.[field]) ?? placeholder;
  });
}

/**
 * Strips control tokens, and applies the transform and the prefix. Returns a `SkipReason` if nothing is left to send.
 */
export function preparePayload(payload: ReplyPayload, options: PrepareOptions = {}): ReplyPayload | SkipReason {
  const { text, skipReason } = stripControlTokens(payload.text ?? "");
  if (!text && !hasNonTextContent(payload)) return skipReason;
  const stripped = payload.text === undefined ? payload : { ...payload, text };
  const transformed = options.transformReplyPayload?.(stripped);
  if (transformed === null) return "empty";
  const result = transformed ?? stripped;
  if (!result.text?.trim()) return hasNonTextContent(result) ? result : "empty";
  const prefix = renderPrefix(options);
  return prefix && !result.text.startsWith(prefix) ? { ...result, text: `${prefix} ${result.text}` } : result;
}
