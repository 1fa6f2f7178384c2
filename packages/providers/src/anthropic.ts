import { createAnthropic } from "@ai-sdk/anthropic";
import { getModelCapabilities } from "@ai-sdk/anthropic/internal";
import type { LanguageModelV4CallOptions, LanguageModelV4Message } from "@ai-sdk/provider";
import type { Transport, TransportRequest } from "@oc/llm-host";
import { getCacheControl } from "./ai-sdk/prompt-cache.ts";
import { createSdkTransport, ensureApiVersion } from "./ai-sdk/transport.ts";

const MIN_THINKING_BUDGET = 1024;
/** The share of the output limit that a model with a thinking budget may spend on thinking. */
const THINKING_SHARES: Record<string, number> = { minimal: 0, low: 0.1, medium: 0.3, high: 0.6, xhigh: 0.8, max: 0.8 };

/** `max_tokens` covers thinking and reply, and the SDK adds the thinking budget to `maxOutputTokens`. */
function divideOutputLimit(
  model: string,
  { maxOutputTokens: limit, reasoning = "none" }: LanguageModelV4CallOptions,
): Partial<LanguageModelV4CallOptions> {
  const share = THINKING_SHARES[reasoning];
  if (!limit || share === undefined || getModelCapabilities(model).supportsAdaptiveThinking) return {};
  if (limit <= MIN_THINKING_BUDGET) return { reasoning: "none" };
  const budgetTokens = Math.max(MIN_THINKING_BUDGET, Math.floor(limit * share));
  return {
    maxOutputTokens: limit - budgetTokens,
    providerOptions: { anthropic: { thinking: { type: "enabled", budgetTokens } } },
  };
}

/**
 * Marks the system prompt, the last message, and the end of the history. The last of these is the cached prefix of the
 * next turn if a hook's context makes this turn's user message differ from the stored one.
 */
function addCacheBreakpoints(prompt: LanguageModelV4Message[], request: TransportRequest): LanguageModelV4Message[] {
  const providerOptions = { anthropic: { cacheControl: getCacheControl(request) } };
  const indexes = [0, prompt.findLastIndex(({ role }) => role === "user") - 1, prompt.length - 1];
  return prompt.map((message, index) => (indexes.includes(index) ? { ...message, providerOptions } : message));
}

/** Anthropic's Messages API. */
export function createAnthropicTransport(baseFetch?: typeof globalThis.fetch): Transport {
  return createSdkTransport(baseFetch, {
    createModel({ baseUrl, apiKey = "", authMode = "api-key", headers, model }, fetch) {
      // An OAuth token may be stored as a plain token or API key, in which case only its prefix identifies it.
      const isOauth = authMode === "oauth" || apiKey.startsWith("sk-ant-oat");
      const credential = (authMode === "api-key" && !isOauth) || !apiKey ? { apiKey } : { authToken: apiKey };
      const beta = isOauth && { "anthropic-beta": "oauth-2025-04-20" };
      const baseURL = ensureApiVersion(baseUrl, "v1");
      return createAnthropic({ baseURL, ...credential, headers: { ...beta, ...headers }, fetch }).messages(model);
    },
    getOptions: ({ model }, common, request) => ({
      ...divideOutputLimit(model, common),
      ...(request.cachePrompt &&
        request.vendorParams?.cacheRetention !== "none" && { prompt: addCacheBreakpoints(common.prompt, request) }),
    }),
    bindsReasoning: true,
    normalizeToolCallId: (id) => id.replace(/[^\w-]/g, "_"),
  });
}
