import { isRecord, trimToUndefined } from "@oc/core";
import type { WebSearchProvider } from "@oc/web-search";
import { toBraveLanguage } from "./search/brave-language.ts";
import { createSearchProvider, type SearchDeps, type SearchEngine } from "./search/engine.ts";
import { createBadResponseError, createVendorError, readJson, requireRecords, sendRequest } from "./vendor/http.ts";

const BRAVE: SearchEngine = {
  id: "brave",
  label: "Brave Search",
  hint: "An independent index",
  placeholder: "BSA...",
  signupUrl: "https://brave.com/search/api/",
  autoDetectOrder: 100,
  credential: "apiKey",
  envVar: "BRAVE_API_KEY",
  baseUrl: "https://api.search.brave.com",
  async search(endpoint, { query: q, count, language, country, freshness }, signal) {
    const query = {
      q,
      count,
      search_lang: language && toBraveLanguage(language),
      country: country?.toUpperCase(),
      freshness: freshness && `p${freshness[0]}`,
      text_decorations: "false",
    };
    const headers = { accept: "application/json", "x-subscription-token": endpoint.apiKey ?? "" };
    const body = await readJson(
      endpoint,
      await sendRequest(endpoint, { path: "/res/v1/web/search", query, headers, signal }),
    );
    // The response has no `web` field if there are no results.
    if (body.type === "search" && !body.web) return [];
    return requireRecords(endpoint, isRecord(body.web) && body.web.results).map((hit) => ({
      title: trimToUndefined(hit.title),
      url: trimToUndefined(hit.url),
      description: trimToUndefined(hit.description),
      published: trimToUndefined(hit.age),
    }));
  },
};

const SEARXNG: SearchEngine = {
  id: "searxng",
  label: "SearXNG",
  hint: "Your own metasearch server",
  placeholder: "http://localhost:8888",
  signupUrl: "https://docs.searxng.org/",
  autoDetectOrder: 200,
  credential: "baseUrl",
  envVar: "SEARXNG_BASE_URL",
  async search(endpoint, { query: q, language, freshness }, signal) {
    const query = { q, format: "json", language, time_range: freshness };
    const server = { ...endpoint, baseUrl: endpoint.baseUrl.replace(/\/search\/?$/, "") };
    const response = await sendRequest(server, { path: "/search", query, signal }).catch((error) => {
      throw error.status === 403
        ? createVendorError(endpoint, "add json to search.formats in its settings.yml", 403)
        : error;
    });
    const body = await readJson(endpoint, response);
    const hits = requireRecords(endpoint, body.results);
    // SearXNG reports blocked or rate-limited engines with status 200.
    if (hits.length === 0 && Array.isArray(body.unresponsive_engines) && body.unresponsive_engines.length > 0)
      throw createBadResponseError(
        endpoint,
        `no results, and engines that failed: ${body.unresponsive_engines.join("; ").slice(0, 300)}`,
      );
    return hits.map((hit) => ({
      title: trimToUndefined(hit.title),
      url: trimToUndefined(hit.url),
      description: trimToUndefined(hit.content),
      published: trimToUndefined(hit.publishedDate),
    }));
  },
};

/** Creates the built-in web search providers: Brave and SearXNG. */
export function createSearchProviders(deps: SearchDeps = {}): WebSearchProvider[] {
  return [BRAVE, SEARXNG].map((engine) => createSearchProvider(deps, engine));
}
