import type { Config, ModelConfig, ProviderConfig } from "@oc/config";
import { getOwnProperty, normalizeId, omitUndefined, trimToUndefined } from "@oc/core";
import {
  type CatalogContext,
  type CatalogCredential,
  type DynamicModelContext,
  type ProviderModel,
  resolveProviderId,
} from "@oc/model-auth";

export interface ProviderManifest {
  modelCatalog?: { providers?: Record<string, ProviderConfig & { defaultModel?: string }> };
}

/** The hosts whose chat completions report usage in a stream. */
const STREAMING_USAGE_HOST = /(^|\.)(dashscope(-intl)?\.aliyuncs\.com|maas\.aliyuncs\.com|api\.moonshot\.(ai|cn))$/;

const findProviderConfig = (config: Config | undefined, providerId: string): ProviderConfig | undefined =>
  getOwnProperty(config?.models?.providers, resolveProviderId(config ?? {}, providerId));

export { findProviderConfig as resolveMergedModelProviderConfig, normalizeId as normalizeProviderId };

export const findNormalizedProviderValue = <Value>(values: Record<string, Value> | undefined, providerId: string) =>
  Object.entries(values ?? {}).find(([id]) => normalizeId(id) === normalizeId(providerId))?.[1];

/** The host logs an error of `run`, and then uses the static catalog. */
export const runLiveProviderCatalog = async <Result>({ run }: { run(): Promise<Result> }): Promise<Result> => run();

export const resolveFirstProviderCatalogAuth = (
  resolveApiKey: CatalogContext["resolveProviderApiKey"],
  providerIds: readonly string[],
): CatalogCredential | undefined => providerIds.map((id) => resolveApiKey(id)).find(({ apiKey }) => apiKey);

const withModelDefaults = (model: ModelConfig): ModelConfig => ({
  name: model.id,
  reasoning: false,
  input: ["text"],
  ...model,
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...model.cost },
});

export function buildManifestModelProviderConfig({ catalog }: { catalog: ProviderConfig }): ProviderConfig {
  const { baseUrl, api, headers, models = [] } = structuredClone(catalog);
  return { ...omitUndefined({ baseUrl, api, headers }), models: models.map(withModelDefaults) };
}

/** Returns a function that completes one model of a manifest, and passes it to `decorate`. */
export const buildManifestModelDefinition =
  ({ decorate = (model: ModelConfig): ModelConfig => model }) =>
  (model: ModelConfig): ModelConfig =>
    decorate(withModelDefaults(structuredClone(model)));

export function readManifestProviderDefaultModelRef(
  manifest: ProviderManifest | undefined,
  providerId: string,
): string | undefined {
  const model = trimToUndefined(getOwnProperty(manifest?.modelCatalog?.providers, providerId)?.defaultModel);
  return model && `${providerId}/${model}`;
}

export function readConfiguredProviderCatalogEntries(params: {
  config?: Config;
  providerId: string;
  publishedProviderId?: string;
}): object[] {
  const provider = params.publishedProviderId ?? params.providerId;
  return (findProviderConfig(params.config, params.providerId)?.models ?? []).map(
    ({ id, name = id, contextWindow, reasoning, input }) =>
      omitUndefined({ provider, id, name, contextWindow, reasoning, input }),
  );
}

/** Returns `null` without a key. A configured `baseUrl` always applies, so that the key is sent nowhere else. */
export async function buildSingleProviderApiKeyCatalog(params: {
  ctx: CatalogContext;
  providerId: string;
  buildProvider(): ProviderConfig | Promise<ProviderConfig>;
}): Promise<{ provider: ProviderConfig } | null> {
  const { ctx, providerId } = params;
  const { apiKey } = ctx.resolveProviderApiKey(providerId);
  if (!apiKey) return null;
  const provider = await params.buildProvider();
  const baseUrl = findProviderConfig(ctx.config, providerId)?.baseUrl ?? provider.baseUrl;
  return { provider: { ...provider, baseUrl, apiKey } };
}

export async function buildPairedProviderApiKeyCatalog(params: {
  ctx: CatalogContext;
  providerId: string;
  buildProviders(): Record<string, ProviderConfig> | Promise<Record<string, ProviderConfig>>;
}): Promise<{ providers: Record<string, ProviderConfig> } | null> {
  return params.ctx.resolveProviderApiKey(params.providerId).apiKey
    ? { providers: await params.buildProviders() }
    : null;
}

export function findCatalogTemplate<Entry extends { provider: string; id: string }>(params: {
  entries: readonly Entry[];
  providerId: string;
  templateIds: readonly string[];
}): Entry | undefined {
  const entries = params.entries.filter(({ provider }) => normalizeId(provider) === normalizeId(params.providerId));
  return params.templateIds
    .map((id) => entries.find((entry) => normalizeId(entry.id) === normalizeId(id)))
    .find(Boolean);
}

export function applyModelCompatPatch<Model extends ModelConfig>(model: Model, patch: object): Model {
  return { ...model, compat: { ...model.compat, ...patch } };
}

export const supportsNativeStreamingUsageCompat = ({ baseUrl = "" }: { baseUrl?: string }): boolean =>
  STREAMING_USAGE_HOST.test(URL.parse(baseUrl)?.hostname ?? "");

export function applyProviderNativeStreamingUsageCompat({
  providerConfig,
}: {
  providerConfig: ProviderConfig;
}): ProviderConfig {
  if (!supportsNativeStreamingUsageCompat(providerConfig)) return providerConfig;
  const models = providerConfig.models?.map((model) =>
    applyModelCompatPatch(model, { supportsUsageInStreaming: true, ...model.compat }),
  );
  return { ...providerConfig, models };
}

export const matchesExactOrPrefix = (id: string, values: readonly string[]): boolean =>
  values.some((value) => normalizeId(id).startsWith(normalizeId(value)));

type ModelPatch = Partial<ProviderModel> | undefined;

interface TemplateParams {
  providerId: string;
  modelId?: string;
  ctx: DynamicModelContext;
  patch?: ModelPatch;
}

function findTemplate({ providerId, ctx }: TemplateParams, ids: readonly string[] = []): ProviderModel | undefined {
  return ids.map((id) => ctx.modelRegistry.find(providerId, id)).find(Boolean);
}

export function cloneFirstTemplateModel(
  params: TemplateParams & { templateIds: readonly string[] },
): ProviderModel | undefined {
  const id = (params.modelId ?? params.ctx.modelId).trim();
  const template = findTemplate(params, params.templateIds);
  return template && { ...template, id, name: id, ...params.patch };
}

/** Derives an unlisted model from the template of the first case that matches its id. `synthesize` makes that optional. */
export function resolveFamilyForwardCompatModel(
  params: TemplateParams & {
    cases: readonly {
      match: readonly string[] | ((id: string) => boolean);
      templateIds?: readonly string[];
      patch?: ModelPatch | ((context: { modelId: string; template?: ProviderModel }) => ModelPatch);
    }[];
    preserveExisting?: boolean;
    synthesize?: boolean;
  },
): ProviderModel | undefined {
  const modelId = (params.modelId ?? params.ctx.modelId).trim();
  const id = modelId.toLowerCase();
  const family = params.cases.find(({ match }) => (typeof match === "function" ? match(id) : match.includes(id)));
  if (!family) return undefined;
  const existing = params.preserveExisting && findTemplate(params, [modelId]);
  if (existing) return existing;
  const template = findTemplate(params, family.templateIds);
  if (!template && !params.synthesize) return undefined;
  const patch = typeof family.patch === "function" ? family.patch({ modelId, template }) : family.patch;
  return { provider: params.providerId, ...template, id: modelId, name: modelId, ...params.patch, ...patch };
}
