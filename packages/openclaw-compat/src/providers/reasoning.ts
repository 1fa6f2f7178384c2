import { isRecord, normalizeId } from "@oc/core";
import { mapEffort } from "@oc/llm-host";
import type { ProviderModel, StreamContext, StreamFn, StreamOptions } from "@oc/model-auth";
import { createPayloadPatchStreamWrapper, streamWithPayloadPatch } from "./stream-wrappers.ts";

type Payload = Record<string, unknown>;

const REASONING_FIELDS = ["thinking", "reasoning", "reasoning_effort", "enable_thinking"];

const isOffLevel = (level: unknown): boolean => ["off", "none"].includes(normalizeId(level));

export function isOpenAICompatibleThinkingEnabled(params: {
  thinkingLevel?: string;
  options?: StreamOptions & { reasoningEffort?: string };
}): boolean {
  return !isOffLevel(params.options?.reasoningEffort ?? params.options?.reasoning ?? params.thinkingLevel);
}

export function setQwenChatTemplateThinking(payload: Payload, isEnabled: boolean): void {
  const existing = isRecord(payload.chat_template_kwargs) ? payload.chat_template_kwargs : {};
  payload.chat_template_kwargs = { preserve_thinking: true, ...existing, enable_thinking: isEnabled };
}

/** Adds `reasoning_content` to each assistant message if thinking is enabled, and removes it otherwise. */
export function normalizeOpenAICompatibleReasoningReplay(
  { messages }: Payload,
  options: {
    thinkingEnabled: boolean;
    replaceNullReasoningContent?: boolean;
    shouldBackfillAssistantMessage?(message: Payload): boolean;
  },
): void {
  for (const message of [messages].flat().filter(isRecord)) {
    const content = message.reasoning_content;
    const isMissing = content === undefined || (content === null && options.replaceNullReasoningContent);
    if (!options.thinkingEnabled) delete message.reasoning_content;
    else if (message.role === "assistant" && isMissing && (options.shouldBackfillAssistantMessage?.(message) ?? true))
      message.reasoning_content = "";
  }
}

export function createDeepSeekV4OpenAICompatibleThinkingWrapper(params: {
  baseStreamFn: StreamFn | undefined;
  thinkingLevel?: string;
  shouldPatchModel(model: ProviderModel): boolean;
  resolveReasoningEffort?(thinkingLevel?: string): string;
  shouldBackfillAssistantReasoningContent?(message: Payload): boolean;
}): StreamFn {
  const { thinkingLevel, shouldBackfillAssistantReasoningContent: shouldBackfillAssistantMessage } = params;
  const thinkingEnabled = !isOffLevel(thinkingLevel);
  const defaultEffort = thinkingLevel === "xhigh" || thinkingLevel === "max" ? "max" : "high";
  return createPayloadPatchStreamWrapper(
    params.baseStreamFn,
    ({ payload }) => {
      payload.thinking = { type: thinkingEnabled ? "enabled" : "disabled" };
      if (thinkingEnabled) payload.reasoning_effort = params.resolveReasoningEffort?.(thinkingLevel) ?? defaultEffort;
      else for (const field of ["reasoning", "reasoning_effort"]) delete payload[field];
      normalizeOpenAICompatibleReasoningReplay(payload, { thinkingEnabled, shouldBackfillAssistantMessage });
    },
    { shouldPatch: ({ model }) => params.shouldPatchModel(model) },
  );
}

/** Replaces `reasoning_effort` with the `reasoning.effort` of OpenRouter and similar proxies. */
export function normalizeOpenAICompatibleReasoningPayload(payload: Payload, thinkingLevel?: string): void {
  delete payload.reasoning_effort;
  if (!thinkingLevel || isOffLevel(thinkingLevel)) return;
  const effort = { adaptive: "medium", max: "xhigh", ultra: "xhigh" }[thinkingLevel] ?? thinkingLevel;
  const existing = isRecord(payload.reasoning) ? payload.reasoning : {};
  if (!("max_tokens" in existing)) payload.reasoning = { effort, ...existing };
}

/** Whether a proxy rejects `reasoning.effort` for `modelId`. */
export const isProxyReasoningUnsupported = (modelId: string): boolean => normalizeId(modelId).startsWith("x-ai/");

export const createOpenRouterWrapper = (baseStreamFn: StreamFn | undefined, thinkingLevel?: string): StreamFn =>
  createPayloadPatchStreamWrapper(baseStreamFn, ({ payload }) =>
    normalizeOpenAICompatibleReasoningPayload(payload, thinkingLevel),
  );

export function createOpenAICompatibleCompletionsThinkingOffWrapper(
  baseStreamFn: StreamFn | undefined,
  thinkingLevel?: string,
): StreamFn {
  return createPayloadPatchStreamWrapper(
    baseStreamFn,
    ({ payload, model }) =>
      Object.assign(payload, { reasoning_effort: resolveOpenAIRequestReasoning(model, "off").effort }),
    { shouldPatch: ({ model }) => isOffLevel(thinkingLevel) && model.api === "openai-completions" },
  );
}

/** Returns the effort that the model's catalog entry maps `level` to, if any. */
export function resolveOpenAIRequestReasoning(model: ProviderModel, level = ""): { effort?: string } {
  return { effort: mapEffort(model, level) };
}

/** Describes which of a vendor's effort `tiers` the model accepts. The config has no override for them. */
export function resolveOpenAICompatibleEffortTiers(
  model: ProviderModel,
  level: string | undefined,
  tiers: readonly string[],
): object {
  const { supportsReasoningEffort, supportedReasoningEfforts = tiers } = model.compat ?? {};
  const allowed = tiers.filter((tier) => supportsReasoningEffort !== false && supportedReasoningEfforts.includes(tier));
  const { effort } = resolveOpenAIRequestReasoning(model, level);
  return {
    allowed,
    mapped: tiers.find((tier) => tier === effort),
    disabled: isOffLevel(level),
    clearsEffort: () => false,
    acceptsEdit: (value: string) => allowed.includes(value),
    applySwitch(payload: Payload, isEnabled: boolean) {
      if ("enable_thinking" in payload) payload.enable_thinking = isEnabled;
    },
    switchDisabled: ({ thinking, enable_thinking: isEnabled }: Payload) =>
      isEnabled === false || (isRecord(thinking) && thinking.type === "disabled"),
  };
}

/** Applies `patch`, then the caller's `onPayload`, then `review`, whose `restore` undoes the caller's reasoning edits. */
export function streamWithOpenAICompatibleReasoningPatch(
  streamFn: StreamFn,
  model: ProviderModel,
  context: StreamContext,
  options: StreamOptions | undefined,
  patch: (payload: Payload) => void,
  review?: (payload: Payload, restore: () => void) => void,
): ReturnType<StreamFn> {
  const onPayload: StreamOptions["onPayload"] = async (payload, payloadModel) => {
    const patchedFields = Object.fromEntries(REASONING_FIELDS.map((field) => [field, payload[field]]));
    const edited = ((await options?.onPayload?.(payload, payloadModel)) ?? payload) as Payload;
    review?.(edited, () => Object.assign(edited, patchedFields));
    return edited;
  };
  return streamWithPayloadPatch(streamFn, model, context, { ...options, onPayload }, patch);
}

/** With tools, chat completions accept no effort for GPT-5.4 mini and GPT-5.5, and only `none` for GPT-5.6. */
export function applyOpenAICompletionsToolReasoning(payload: Payload, { id }: { id: string }): void {
  if (!Array.isArray(payload.tools) || payload.tools.length === 0) return;
  if (/^gpt-5\.(4-mini|5)(-|$)/i.test(id)) delete payload.reasoning_effort;
  if (/^gpt-5\.6(-|$)/i.test(id)) payload.reasoning_effort = "none";
}
