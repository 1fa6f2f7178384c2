import { assertResolved, type Config } from "@oc/config";
import { findFirstPositive, isRecord, OcError, trimToUndefined } from "@oc/core";
import type { SearchArgs, WebSearchProvider } from "@oc/web-search";
import type { VendorDeps, VendorEndpoint } from "../vendor/endpoint.ts";

export type SearchDeps = Pick<VendorDeps, "fetch" | "env">;

const MAX_COUNT = 20;
const PERIODS = ["day", "week", "month", "year"];

const PARAMETERS = {
  type: "object",
  required: ["query"],
  properties: {
    query: { type: "string" },
    count: { type: "integer", minimum: 1, maximum: MAX_COUNT },
    language: { type: "string", description: "A language code, such as de" },
    country: { type: "string", description: "A country code, such as DE" },
    freshness: { type: "string", enum: PERIODS },
  },
};

export interface SearchQuery {
  query: string;
  count: number;
  language?: string;
  country?: string;
  freshness?: string;
}

export interface SearchResult {
  title?: string;
  url?: string;
  description?: string;
  published?: string;
}

export interface SearchEngine
  extends Pick<WebSearchProvider, "id" | "label" | "hint" | "placeholder" | "signupUrl" | "autoDetectOrder"> {
  /** The required setting. `envVar` is its fallback. */
  credential: "apiKey" | "baseUrl";
  envVar: string;
  baseUrl?: string;
  search(endpoint: VendorEndpoint, query: SearchQuery, signal: AbortSignal): Promise<SearchResult[]>;
}

function toQuery(args: SearchArgs, maxResults: number | undefined): SearchQuery {
  const query = trimToUndefined(args?.query);
  const freshness = trimToUndefined(args?.freshness);
  if (!query) throw new OcError("SEARCH_INVALID_INPUT", "args.query must be a non-empty string");
  if (freshness && !PERIODS.includes(freshness))
    throw new OcError("SEARCH_INVALID_INPUT", `args.freshness must be one of ${PERIODS.join(", ")}`);
  const count = Math.min(Math.ceil(findFirstPositive(args.count, maxResults) ?? 5), MAX_COUNT);
  return { query, count, freshness, language: trimToUndefined(args.language), country: trimToUndefined(args.country) };
}

/** Returns `tools.web.search.<id>`, else the settings of OpenClaw's plugin for the engine. */
function getEngineSettings(config: Config, id: string): Record<string, unknown> {
  return [config.tools?.web?.search?.[id], config.plugins?.entries?.[id]?.config?.webSearch].find(isRecord) ?? {};
}

export function createSearchProvider(
  { fetch, env = process.env }: SearchDeps,
  engine: SearchEngine,
): WebSearchProvider {
  const { credential, envVar, baseUrl: defaultUrl, search, ...metadata } = engine;
  const { id } = metadata;
  const credentialPath = `tools.web.search.${id}.${credential}`;

  function resolveEngineEndpoint(config: Config): VendorEndpoint {
    const settings = getEngineSettings(config, id);
    assertResolved(settings);
    const value = trimToUndefined(settings[credential]) ?? trimToUndefined(env[envVar]);
    if (!value) throw new OcError("SEARCH_UNAVAILABLE", `${metadata.label} needs ${credentialPath} or ${envVar}`);
    return { vendor: id, fetch, baseUrl: trimToUndefined(settings.baseUrl) ?? defaultUrl ?? "", [credential]: value };
  }

  return {
    ...metadata,
    envVars: [envVar],
    credentialPath,
    getConfiguredCredentialValue: (config) => getEngineSettings(config, id)[credential],
    getCredentialValue: (search) => getEngineSettings({ tools: { web: { search } } }, id)[credential],
    setCredentialValue(search, value) {
      search[id] = { ...getEngineSettings({ tools: { web: { search } } }, id), [credential]: value };
    },
    createTool: ({ config, searchConfig }) => ({
      description: `Searches the web with ${metadata.label}, and gives titles, URLs and snippets.`,
      parameters: PARAMETERS,
      async execute(args, { signal }) {
        const query = toQuery(args, searchConfig?.maxResults);
        const results = (await search(resolveEngineEndpoint(config), query, signal))
          .filter(({ url }) => url)
          .slice(0, query.count);
        return { provider: id, query: query.query, count: results.length, results };
      },
    }),
  };
}
