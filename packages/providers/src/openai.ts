import { createOpenAI } from "@ai-sdk/openai";
import type { Transport } from "@oc/llm-host";
import { getPromptCacheKey } from "./ai-sdk/prompt-cache.ts";
import { getStrictFlag } from "./ai-sdk/strict-schema.ts";
import { createSdkTransport } from "./ai-sdk/transport.ts";

/** OpenAI's Responses API. */
export function createOpenAiResponsesTransport(baseFetch?: typeof globalThis.fetch): Transport {
  return createSdkTransport(baseFetch, {
    createModel: ({ baseUrl, apiKey = "", headers, model }, fetch) =>
      createOpenAI({ baseURL: baseUrl, apiKey, headers, fetch }).responses(model),
    getOptions: (endpoint, _common, request) => ({
      // With `store: false`, reasoning is returned encrypted, stored in the transcript, and sent with the history.
      providerOptions: {
        openai: {
          store: false,
          strictJsonSchema: getStrictFlag(request),
          promptCacheKey: getPromptCacheKey(endpoint, request),
          promptCacheRetention:
            request.vendorParams?.cacheRetention === "long" && getPromptCacheKey(endpoint, request) ? "24h" : undefined,
          serviceTier: request.vendorParams?.serviceTier,
          systemMessageMode: endpoint.compat?.supportsDeveloperRole === false ? "system" : undefined,
        },
      },
      headers: endpoint.apiKey
        ? undefined
        : { authorization: undefined, Authorization: undefined, ...endpoint.headers },
    }),
  });
}
