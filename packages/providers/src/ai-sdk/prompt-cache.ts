import { hash } from "node:crypto";
import type { Endpoint, TransportRequest } from "@oc/llm-host";

/** Returns OpenAI's `prompt_cache_key`, of at most 64 characters. Other servers of its formats may reject the field. */
export function getPromptCacheKey({ baseUrl, compat }: Endpoint, request: TransportRequest): string | undefined {
  const { cacheKey, vendorParams } = request;
  const isSupported = compat?.supportsPromptCacheKey ?? baseUrl.startsWith("https://api.openai.com/");
  return cacheKey && isSupported && vendorParams?.cacheRetention !== "none"
    ? hash("sha256", cacheKey, "base64url")
    : undefined;
}

/** Returns Anthropic's `cache_control`. The default lifetime is 5 minutes. */
export function getCacheControl({ vendorParams }: TransportRequest): { type: "ephemeral"; ttl?: "1h" } {
  return { type: "ephemeral", ...(vendorParams?.cacheRetention === "long" && { ttl: "1h" }) };
}
