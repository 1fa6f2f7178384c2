import { sanitizeUntrustedContent, wrapUntrustedContent } from "../util/untrusted-content.ts";

type Payload = Record<string, unknown>;
type Cache<Value> = Map<string, { value: Value; expiresAt: number; insertedAt: number }>;

const MAX_CACHE_ENTRIES = 100;

export const wrapWebContent = (content: string, source: "web_search" | "web_fetch" = "web_search"): string =>
  `\n${wrapUntrustedContent(content, source === "web_fetch" ? "Web Fetch" : "Web Search")}`;

export const truncateText = (text: string, maxChars: number): { text: string; truncated: boolean } => ({
  text: text.slice(0, maxChars).toWellFormed(),
  truncated: text.length > maxChars,
});

export const truncateSanitizedExternalContent = (content: string, maxChars: number) =>
  truncateText(sanitizeUntrustedContent(content), maxChars);

/** Returns the `externalContent` field of a search result whose text is wrapped. */
export const externalContentStamp = (provider: string): object => ({
  untrusted: true,
  source: "web_search",
  provider,
  wrapped: true,
});

export const resolveSiteName = (url?: string): string | undefined => URL.parse(url ?? "")?.hostname;

export const normalizeCacheKey = (key: string): string => key.trim();

export const buildSearchCacheKey = (parts: readonly unknown[]): string =>
  parts.map((part) => String(part ?? "default")).join(":");

export function readCache<Value>(
  cache: Cache<Value>,
  key: string,
  ttlMs: number = Infinity,
): { value: Value; cached: true } | null {
  const entry = cache.get(key);
  const isFresh = entry && Date.now() < Math.min(entry.expiresAt, entry.insertedAt + ttlMs);
  return isFresh ? { value: entry.value, cached: true } : null;
}

/** Evicts the oldest entry of a cache that has 100. */
export function writeCache<Value>(cache: Cache<Value>, key: string, value: Value, ttlMs: number): void {
  if (ttlMs <= 0) return;
  cache.delete(key);
  if (cache.size >= MAX_CACHE_ENTRIES) cache.delete(cache.keys().next().value as string);
  cache.set(key, { value, expiresAt: Date.now() + ttlMs, insertedAt: Date.now() });
}

/** Creates one plugin's cache of search results. */
export function createSearchCache() {
  const cache: Cache<Payload> = new Map();
  return {
    readCachedSearchPayload(key: string, ttlMs?: number): Payload | undefined {
      const hit = readCache(cache, key, ttlMs);
      return hit ? { ...structuredClone(hit.value), cached: true } : undefined;
    },
    writeCachedSearchPayload: (key: string, payload: Payload, ttlMs: number) =>
      writeCache(cache, key, structuredClone(payload), ttlMs),
  };
}

export const wrapExternalContent = (content: string): string => wrapWebContent(content, "web_fetch");
