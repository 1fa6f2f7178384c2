// The `thinking` field of Moonshot's chat completions, which other hosts of the Kimi models also accept.
import { isRecord, normalizeId } from "@oc/core";
import type { ProviderHooks, StreamFn } from "@oc/model-auth";
import { parseBooleanValue } from "../util/strings.ts";
import { normalizeOpenAICompatibleReasoningReplay } from "./reasoning.ts";
import { streamSimple } from "./stream-wrappers.ts";

type Payload = Record<string, unknown>;

/** These models always think, and reject `thinking` and the sampling fields. */
const ALWAYS_THINKING_MODEL = /^kimi-(k2\.7-code|k3)\b/;
const FIXED_FIELDS = ["thinking", "temperature", "top_p", "n", "presence_penalty", "frequency_penalty"];
const THINKING_WORDS = { truthy: ["enabled", "enable", "on", "true"], falsy: ["disabled", "disable", "off", "false"] };

/** `configuredThinking` is the model's `params.thinking`, and overrides `thinkingLevel` if it is a switch. */
export function resolveMoonshotThinkingType(params: {
  configuredThinking?: unknown;
  thinkingLevel?: string;
}): "enabled" | "disabled" | undefined {
  const { configuredThinking: setting, thinkingLevel } = params;
  const isConfigured = parseBooleanValue(isRecord(setting) ? setting.type : setting, THINKING_WORDS);
  if (isConfigured === undefined && !thinkingLevel) return undefined;
  return (isConfigured ?? thinkingLevel !== "off") ? "enabled" : "disabled";
}

export const resolveMoonshotThinkingKeep = (params: { configuredThinking?: unknown }): "all" | undefined =>
  normalizeId(Object(params.configuredThinking).keep) === "all" ? "all" : undefined;

function applyThinking(payload: Payload, type: string | undefined, keep: string | undefined): void {
  const modelId = normalizeId(payload.model);
  if (ALWAYS_THINKING_MODEL.test(modelId)) {
    for (const field of FIXED_FIELDS) delete payload[field];
    // Of these, only K3 has an effort, and only one.
    payload.reasoning_effort = modelId === "kimi-k3" ? "max" : undefined;
  } else {
    if (type) payload.thinking = { type, ...(type === "enabled" && keep && { keep }) };
    if (type !== "enabled") return;
  }
  // While thinking, Moonshot rejects a forced tool call, and an earlier tool call without `reasoning_content`.
  if (payload.tool_choice === "required") payload.tool_choice = "auto";
  normalizeOpenAICompatibleReasoningReplay(payload, {
    thinkingEnabled: true,
    shouldBackfillAssistantMessage: (message) => Array.isArray(message.tool_calls),
  });
}

/** `finalize` receives the result of the caller's `onPayload` and the final body. */
export function createMoonshotThinkingWrapper(
  baseStreamFn: StreamFn | undefined,
  type?: string,
  keep?: string,
  finalize = (result: unknown, _payload: Payload): unknown => result,
): StreamFn {
  return (model, context, options) =>
    (baseStreamFn ?? streamSimple)(model, context, {
      ...options,
      async onPayload(payload, payloadModel) {
        applyThinking(payload, type, keep);
        const result = await options?.onPayload?.(payload, payloadModel);
        return finalize(result, isRecord(result) ? result : payload);
      },
    });
}

export const MOONSHOT_THINKING_HOOKS: ProviderHooks = {
  wrapStreamFn({ streamFn, thinkingLevel, extraParams }) {
    const params = { configuredThinking: extraParams?.thinking, thinkingLevel };
    return createMoonshotThinkingWrapper(
      streamFn,
      resolveMoonshotThinkingType(params),
      resolveMoonshotThinkingKeep(params),
    );
  },
};
