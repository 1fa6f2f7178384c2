import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { JSONObject } from "@ai-sdk/provider";
import { omitUndefined } from "@oc/core";
import type { Endpoint, Transport } from "@oc/llm-host";
import { getCacheControl, getPromptCacheKey } from "./ai-sdk/prompt-cache.ts";
import { getStrictFlag } from "./ai-sdk/strict-schema.ts";
import { computeDigest } from "./ai-sdk/tool-identifiers.ts";
import { createSdkTransport } from "./ai-sdk/transport.ts";
import { adaptMessages, getThinkingFields } from "./chat-completions-body.ts";

const isMistralApi = ({ provider, baseUrl }: Endpoint): boolean =>
  provider === "mistral" || /^https:\/\/\w+\.mistral\.ai\b/.test(baseUrl);

/** Mistral's API and the chat templates of its models require ids of exactly 9 letters or digits. */
function normalizeToolCallId(id: string, endpoint: Endpoint): string {
  const isMistral = isMistralApi(endpoint) || /(mi[sx]|minis|magis|codes|devs|pix)tral/i.test(endpoint.model);
  return isMistral && !/^[a-z\d]{9}$/i.test(id) ? computeDigest(id) : id;
}

/** Chat completions, as OpenAI, Mistral, LM Studio, llama.cpp and vLLM serve them. */
export function createOpenAiCompatibleTransport(baseFetch?: typeof globalThis.fetch): Transport {
  return createSdkTransport(baseFetch, {
    createModel(endpoint, fetch) {
      const { baseUrl, apiKey, headers, model, compat } = endpoint;
      // Mistral responds with 422 to any field that it does not know, and reports usage without being asked.
      const isMistral = isMistralApi(endpoint);
      const limitField = compat?.maxTokensField ?? (isMistral ? "max_tokens" : "max_completion_tokens");
      return createOpenAICompatible({
        name: "chat",
        baseURL: baseUrl,
        apiKey,
        headers,
        fetch,
        includeUsage: !isMistral && compat?.supportsUsageInStreaming !== false,
        supportsStructuredOutputs: true,
        transformRequestBody: ({ max_tokens: limit, seed, extraBody, ...body }) => ({
          ...body,
          ...(isMistral && {
            messages: body.messages.map((message: object) => ({ ...message, reasoning_content: undefined })),
          }),
          ...(compat && !isMistral && { messages: adaptMessages(body.messages, compat) }),
          ...(compat && getThinkingFields(body.reasoning_effort, compat, body.chat_template_kwargs)),
          [limitField]: limit,
          [isMistral ? "random_seed" : "seed"]: seed,
          ...extraBody,
        }),
      }).chatModel(model);
    },
    getOptions(endpoint, { topK }, request) {
      const { baseUrl, model } = endpoint;
      const { cacheRetention, serviceTier, provider, chat_template_kwargs, extraBody } = request.vendorParams ?? {};
      // OpenRouter caches the prompts of Anthropic's models only on request.
      const needsCacheControl =
        request.cachePrompt &&
        cacheRetention !== "none" &&
        baseUrl.startsWith("https://openrouter.ai/") &&
        model.startsWith("anthropic/");
      // The SDK copies these to the body. `transformRequestBody` then spreads `extraBody` over it.
      const fields = omitUndefined({
        cache_control: needsCacheControl ? getCacheControl(request) : undefined,
        prompt_cache_key: getPromptCacheKey(endpoint, request),
        service_tier: serviceTier,
        strictJsonSchema: getStrictFlag(request),
        top_k: topK,
        provider,
        chat_template_kwargs,
        extraBody,
      });
      return { providerOptions: { chat: fields as JSONObject } };
    },
    textOnlyToolResults: true,
    normalizeToolCallId,
  });
}
