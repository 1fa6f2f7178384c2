import type { Config, ModelConfig, ProviderConfig } from "@oc/config";
import {
  type Clock,
  type Env,
  errorCode,
  getErrorMessage,
  getOwnProperty,
  LinkedAbort,
  type Logger,
  lazy,
  type MaybePromise,
  omitUndefined,
  withTimeout,
} from "@oc/core";
import { type ModelAuth, NO_KEY, type ProviderModel, type ProviderPlugin } from "@oc/model-auth";
import type { ModelCandidate } from "./candidates.ts";
import { describeModel } from "./model-metadata.ts";

const CATALOG_TIMEOUT_MS = 15_000;
const CATALOG_TTL_MS = 300_000;

export interface ModelCatalogsDeps {
  auth: Pick<ModelAuth, "providers" | "resolve">;
  env: Env;
  clock: Clock;
  logger: Logger;
  closing: AbortSignal;
}

interface Catalog {
  settings: ProviderConfig;
  /** Sends at most one request. It returns no model if that fails. */
  discoverModels(): Promise<ModelConfig[]>;
}

/** Adds the metadata of the provider's plugin to a candidate, and resolves a provider's alias. */
export type ApplyCatalog = (candidate: ModelCandidate) => Promise<ModelCandidate>;

/** Runs `step` under the timeout. A failure is logged and returns `undefined`, because the config may be sufficient. */
async function runCatalogStep<Result>(
  { clock, logger, closing }: ModelCatalogsDeps,
  provider: string,
  step: (signal: AbortSignal) => MaybePromise<Result>,
): Promise<Result | undefined> {
  using call = new LinkedAbort(closing);
  try {
    return await withTimeout(clock, CATALOG_TIMEOUT_MS, Promise.try(step, call.signal));
  } catch (error) {
    call.abort(error);
    logger.warn(`Cannot read the model catalog of ${provider}: ${getErrorMessage(error)}`);
    return undefined;
  }
}

async function loadCatalog(
  deps: ModelCatalogsDeps,
  plugin: ProviderPlugin,
  { config, agentId, provider, profileId }: ModelCandidate,
): Promise<Catalog & { hasCredential: boolean }> {
  const auth = await runCatalogStep(deps, provider, () =>
    deps.auth.resolve({ config, agentId, provider, profileId }).catch((error: unknown) => {
      if (errorCode(error) !== "missing-provider-auth") throw error;
    }),
  );
  const discoveryApiKey = auth?.apiKey === NO_KEY ? undefined : auth?.apiKey;
  const getCredential = (requested = provider) =>
    requested === provider || requested === plugin.id
      ? { apiKey: auth?.apiKey, discoveryApiKey, profileId: auth?.profileId }
      : {};
  const context = { config, env: deps.env, resolveProviderApiKey: getCredential, resolveProviderAuth: getCredential };
  const runHook = (hook: ProviderPlugin["catalog"]) =>
    runCatalogStep(deps, provider, (signal) => hook?.run({ ...context, signal }));
  const result = (await runHook(plugin.catalog)) ?? (await runHook(plugin.staticCatalog));
  return {
    settings: result?.provider ?? getOwnProperty(result?.providers, provider) ?? {},
    discoverModels: lazy(
      async () => (await runCatalogStep(deps, provider, (signal) => result?.discoverModels?.(signal))) ?? [],
    ),
    hasCredential: Boolean(auth),
  };
}

/** Catalogs use a price of 0 for an unknown one, and the context window for an unknown output limit. */
function omitPlaceholders<Model extends ModelConfig>(model: Model): Model {
  const { cost, maxTokens = 0, contextWindow = Infinity } = model;
  return {
    ...model,
    cost: cost?.input || cost?.output ? cost : undefined,
    maxTokens: maxTokens > 0 && maxTokens <= contextWindow / 2 ? maxTokens : undefined,
  };
}

async function resolveModel(
  plugin: ProviderPlugin,
  catalog: Catalog,
  { config, agentId, provider, model: modelId }: ModelCandidate,
): Promise<{ settings: ProviderConfig; model?: ProviderModel }> {
  const configured = getOwnProperty(config.models?.providers, provider) ?? {};
  const { baseUrl, api, headers } = { ...catalog.settings, ...omitUndefined(configured) };
  const settings = { ...configured, baseUrl, api, headers };
  const findIn = (models: ModelConfig[] | undefined, id: string): ProviderModel | undefined => {
    const found = models?.find((model) => model.id === id);
    return found && { api, ...found, provider, baseUrl };
  };
  const context = { config, agentId, provider, modelId };
  const modelRegistry = { find: (_provider: string, id: string) => findIn(catalog.settings.models, id) };
  const override = configured.models?.find(({ id }) => id === modelId);
  const usesCatalog = config.models?.mode !== "replace";
  const listed =
    (usesCatalog ? findIn(catalog.settings.models, modelId) : undefined) ??
    (override || !usesCatalog ? undefined : findIn(await catalog.discoverModels(), modelId)) ??
    plugin.resolveDynamicModel?.({ ...context, providerConfig: settings, modelRegistry });
  if (!listed && !override) return { settings };

  const base = listed ? omitPlaceholders(listed) : { id: modelId, provider, baseUrl };
  const merged: ProviderModel = { ...base, api: configured.api ?? listed?.api ?? api, ...override };
  merged.compat = { ...listed?.compat, ...override?.compat };
  const normalized = plugin.normalizeResolvedModel?.({ ...context, model: merged }) ?? merged;
  // The config also takes precedence over `normalizeResolvedModel`.
  const model = { ...normalized, id: modelId, compat: { ...normalized.compat, ...override?.compat } };
  return { settings: { ...settings, baseUrl: configured.baseUrl ?? model.baseUrl ?? baseUrl }, model };
}

export function createModelCatalogs(deps: ModelCatalogsDeps): ApplyCatalog {
  const { auth, clock } = deps;
  type CacheEntry = { plugin: ProviderPlugin; expiresAt: number; catalog: ReturnType<typeof loadCatalog> };
  const cache = new WeakMap<Config, Map<string, CacheEntry>>();

  async function getCatalog(plugin: ProviderPlugin, candidate: ModelCandidate): Promise<Catalog> {
    const entries = cache.getOrInsertComputed(candidate.config, () => new Map());
    const key = JSON.stringify([candidate.agentId, candidate.provider, candidate.profileId]);
    const cached = entries.get(key);
    if (cached?.plugin === plugin && cached.expiresAt > clock.now()) return cached.catalog;
    const catalog = loadCatalog(deps, plugin, candidate);
    entries.set(key, { plugin, expiresAt: clock.now() + CATALOG_TTL_MS, catalog });
    // A key that is added later may select another endpoint.
    if (!(await catalog).hasCredential) entries.delete(key);
    return catalog;
  }

  return async (requested) => {
    const { config } = requested;
    const provider = requested.baseUrl ? requested.provider : auth.providers.resolveAlias(requested.provider);
    const plugin = auth.providers.find(provider);
    if (!plugin) return requested;
    const candidate = { ...requested, provider };
    const hasCatalog = plugin.catalog ?? plugin.staticCatalog;
    const catalog = hasCatalog ? await getCatalog(plugin, candidate) : { settings: {}, discoverModels: async () => [] };
    const { settings, model } = await resolveModel(plugin, catalog, candidate);
    const providers = { [provider]: { ...settings, models: model ? [model] : [] } };
    const metadata = describeModel(
      { ...config, models: { providers } },
      { provider, model: candidate.model },
      candidate.agentId,
    );
    const catalogHeaders = { ...catalog.settings.headers, ...model?.headers };
    return { ...candidate, ...metadata, pluginModel: model, catalogHeaders };
  };
}
