import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { Transport } from "@oc/llm-host";
import { createSdkTransport, ensureApiVersion } from "./ai-sdk/transport.ts";

/** Google's Gemini API. */
export function createGoogleTransport(baseFetch?: typeof globalThis.fetch): Transport {
  return createSdkTransport(baseFetch, {
    createModel: ({ baseUrl, apiKey = "", headers, model }, fetch) =>
      createGoogleGenerativeAI({ baseURL: ensureApiVersion(baseUrl, "v1beta"), apiKey, headers, fetch }).chat(model),
    getOptions: ({ apiKey, authMode = "api-key" }, { reasoning }) => ({
      providerOptions:
        reasoning && reasoning !== "none" ? { google: { thinkingConfig: { includeThoughts: true } } } : undefined,
      headers:
        apiKey && authMode !== "api-key"
          ? { "x-goog-api-key": undefined, authorization: `Bearer ${apiKey}` }
          : undefined,
    }),
    requiresIdentifierStart: true,
  });
}
