import type { Transport } from "@oc/llm-host";
import { createSdkTransport } from "./ai-sdk/transport.ts";
import { toChatRequest } from "./ollama/request.ts";
import { readStreamParts } from "./ollama/response.ts";

/** Ollama's native chat API. Its `/v1` endpoint cannot set the context size, and truncates a long prompt silently. */
export function createOllamaTransport(baseFetch?: typeof globalThis.fetch): Transport {
  return createSdkTransport(baseFetch, {
    createModel: (endpoint, fetch) => ({
      async doStream(options) {
        const { baseUrl, apiKey, headers } = endpoint;
        const response = await fetch(baseUrl.replace(/(\/v1|\/api)?\/?$/, "/api/chat"), {
          method: "POST",
          headers: {
            "content-type": "application/json",
            ...(apiKey && { authorization: `Bearer ${apiKey}` }),
            ...headers,
          },
          body: JSON.stringify(toChatRequest(endpoint, options)),
          signal: options.abortSignal,
        });
        if (response.ok && response.body) return { stream: ReadableStream.from(readStreamParts(response.body)) };
        throw Object.assign(new Error(response.statusText || "the request failed"), {
          statusCode: response.status,
          responseHeaders: Object.fromEntries(response.headers),
          responseBody: await response.text(),
        });
      },
    }),
    getOptions: (_endpoint, _common, { vendorParams: { num_ctx, keep_alive } = {} }) => ({
      providerOptions: { ollama: { num_ctx, keep_alive } },
    }),
    textOnlyToolResults: true,
  });
}
