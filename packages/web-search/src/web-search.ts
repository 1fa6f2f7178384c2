import { assertResolved, type Config } from "@oc/config";
import {
  createProviderPool,
  type Env,
  findFirstPositive,
  isRecord,
  OcError,
  type ProviderPool,
  type ProviderPoolDeps,
  trimToUndefined,
} from "@oc/core";
import type { PluginWebSearch, SearchRequest, SearchResult, WebSearchProvider } from "./types.ts";

export interface WebSearchDeps extends ProviderPoolDeps<WebSearchProvider> {
  /** Returns the effective config for a call's `config`, which may be absent. Default: that config, else `{}`. */
  configFor?(config: Config | undefined): Config;
  /** Whether the host has a key for a model provider. */
  hasKey?(config: Config, provider: string): Promise<boolean>;
  env?: Env;
}

export interface WebSearch extends Pick<ProviderPool<WebSearchProvider>, "register" | "close"> {
  forPlugin(): PluginWebSearch;
}

async function hasCredential(
  { env = process.env, hasKey }: WebSearchDeps,
  config: Config,
  provider: WebSearchProvider,
): Promise<boolean> {
  const value = provider.getConfiguredCredentialValue?.(config);
  if (trimToUndefined(value) || isRecord(value) || provider.envVars?.some((name) => trimToUndefined(env[name])))
    return true;
  return Boolean(provider.authProviderId && (await hasKey?.(config, provider.authProviderId)));
}

/** Creates the service behind `api.runtime.webSearch`. */
export function createWebSearch(deps: WebSearchDeps = {}): WebSearch {
  const { configFor = (config) => config ?? {} } = deps;
  const pool = createProviderPool(deps, ["createTool"], ["getConfiguredCredentialValue"]);

  function runSearch(
    provider: WebSearchProvider,
    config: Config,
    { args, agentDir, signal }: SearchRequest,
  ): Promise<SearchResult> {
    const searchConfig = config.tools?.web?.search;
    const timeoutMs = (findFirstPositive(searchConfig?.timeoutSeconds) ?? 60) * 1000;
    return pool.attempt({ name: `The search on ${provider.id}`, timeoutMs, signal }, (signal) => {
      const tool = provider.createTool({ config, searchConfig, agentDir });
      if (!tool)
        throw new OcError(
          "SEARCH_UNAVAILABLE",
          `The search provider ${provider.id} is not available. Check its settings`,
        );
      return tool.execute(args, { signal });
    });
  }

  async function detectAndRun(config: Config, request: SearchRequest): ReturnType<PluginWebSearch["search"]> {
    let lastError: unknown = new OcError(
      "SEARCH_UNAVAILABLE",
      "No web search provider has a credential. Configure an API key, or name one in tools.web.search.provider",
    );
    for (const provider of pool.list(({ autoDetectOrder }) => autoDetectOrder)) {
      try {
        if (provider.requiresCredential === false || !(await hasCredential(deps, config, provider))) continue;
        const result = await runSearch(provider, config, request);
        if (!/^missing_\w*api_key$/.test(trimToUndefined(result?.error) ?? ""))
          return { provider: provider.id, result };
        lastError = new OcError(
          "SEARCH_UNAVAILABLE",
          `The search provider ${provider.id} returned ${result.error}. Configure its API key`,
        );
      } catch (error) {
        request.signal?.throwIfAborted();
        lastError = error;
      }
    }
    throw lastError;
  }

  const search: PluginWebSearch["search"] = async (request) => {
    request.signal?.throwIfAborted();
    const config = configFor(request.config ?? request.cfg);
    const settings = config.tools?.web?.search;
    if (settings?.enabled === false)
      throw new OcError("SEARCH_DISABLED", "Web search is disabled by tools.web.search.enabled");
    // A query that was meant for one provider must not go to another.
    if (!trimToUndefined(request.providerId)) assertResolved(settings, "provider");
    const name = trimToUndefined(request.providerId) ?? trimToUndefined(settings?.provider);
    if (!name) return detectAndRun(config, request);

    const provider = pool.find(name);
    if (provider) return { provider: provider.id, result: await runSearch(provider, config, request) };
    const known = pool.list().map(({ id }) => id);
    throw new OcError(
      "SEARCH_UNKNOWN_PROVIDER",
      `Unknown web search provider ${name}. Registered: ${known.join(", ") || "none"}`,
    );
  };

  return {
    register: pool.register,
    close: pool.close,
    forPlugin: () => ({ listProviders: () => pool.list(), search }),
  };
}
