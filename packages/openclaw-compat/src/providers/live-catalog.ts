import type { ModelConfig, ProviderConfig } from "@oc/config";
import { findFirstPositive, getErrorMessage, isRecord, stripTrailingSlashes, trimToUndefined } from "@oc/core";
import type { GuardedRequest } from "@oc/media";
import type { CatalogResult } from "@oc/model-auth";
import { ProviderHttpError, readProviderJsonResponse } from "../http/response-body.ts";
import { buildSingleProviderApiKeyCatalog } from "./catalog.ts";
import { createOriginPolicy, type GuardedFetch, toBearerHeaders, withGuardedResponse } from "./requests.ts";

const DEFAULT_TIMEOUT_MS = 5000;
const MAX_RESPONSE_BYTES = 4 * 1024 * 1024;

export interface DiscoveryOptions {
  /** Relative to the provider's `baseUrl`. Default `models`. */
  endpointPath?: string;
  /** A fixed address, which is used only while the provider's `baseUrl` is `requireBaseUrl`. */
  endpointUrl?: { url: string; requireBaseUrl: string };
  authentication?: "none";
  timeoutMs?: number;
  /** Default 4 MiB. */
  maxBytes?: number;
  buildRequestHeaders?(credential: { apiKey?: string; discoveryApiKey?: string }): Record<string, string>;
  readRows?(body: unknown): readonly unknown[];
  projectRows?(rows: readonly unknown[], provider: ProviderConfig): ModelConfig[];
  acceptUnknownModel?(model: { id: string; record: object }): boolean;
}

export interface LiveCatalogParams {
  providerId: string;
  providerConfig: ProviderConfig;
  discoveryApiKey?: string;
  modelDiscovery?: DiscoveryOptions;
}

/** A request for the model list at `endpoint`, which may be private only if `policy` allows it. */
export interface RowsParams extends DiscoveryOptions, Pick<GuardedRequest, "policy" | "signal"> {
  providerId: string;
  endpoint: string;
  apiKey?: string;
  discoveryApiKey?: string;
}

export interface LiveCatalogs {
  fetchLiveProviderModelRows(params: RowsParams): Promise<readonly unknown[]>;
  /** The same function: the host caches the catalog that it is part of. */
  getCachedLiveProviderModelRows(params: RowsParams): Promise<readonly unknown[]>;
  fetchLiveProviderModelIds(params: RowsParams): Promise<string[]>;
  /** Returns the provider with the projected rows, else the `models` that the vendor lists. On failure it has all `models`. */
  buildLiveModelProviderConfig(
    params: RowsParams & { providerConfig: ProviderConfig; models: ModelConfig[] },
  ): Promise<ProviderConfig>;
  /** Returns the static models at once. The host calls `discoverModels` only for a model that they lack. */
  buildOpenAICompatibleLiveProviderCatalog(params: LiveCatalogParams): Promise<CatalogResult>;
  /** The same, with the provider's key and configured `baseUrl`. Returns `null` without a key. */
  buildOpenAICompatibleProviderCatalog(
    params: Parameters<typeof buildSingleProviderApiKeyCatalog>[0] & { modelDiscovery?: DiscoveryOptions },
  ): Promise<CatalogResult | null>;
  /** Requests the vendor's list at once. Returns `providerConfig` with the models that it lacks appended. */
  buildOpenAICompatibleLiveModelProviderConfig(params: LiveCatalogParams): Promise<ProviderConfig>;
}

export class LiveModelCatalogHttpError extends ProviderHttpError {
  constructor(providerId: string, status: number) {
    super(`The model list of ${providerId}: HTTP ${status}`, { status });
  }
}

/** Converts the rows of a `/models` response. A model in `provider.models` retains that metadata. */
export function buildOpenAICompatibleLiveModels(
  rows: readonly unknown[],
  provider: ProviderConfig,
  acceptUnknownModel: DiscoveryOptions["acceptUnknownModel"] = () => true,
): ModelConfig[] {
  return rows.filter(isRecord).flatMap((record): ModelConfig | [] => {
    const id = trimToUndefined(record.id);
    const listed = provider.models?.find((model) => model.id === id);
    if (listed || !id || !acceptUnknownModel({ id, record })) return listed ?? [];
    const { capabilities, architecture, model_info: info } = record as Record<string, Record<string, unknown>>;
    const modalities = [record.input_modalities, architecture?.input_modalities].flat();
    const windows = [
      record.context_window,
      record.context_length,
      record.max_context_length,
      record.max_model_len,
      info?.maxInputTokens,
    ];
    return {
      id,
      name: trimToUndefined(record.name) ?? id,
      reasoning: [record.reasoning, record.thinking, capabilities?.reasoning].includes(true),
      input: modalities.includes("image") || capabilities?.vision === true ? ["text", "image"] : ["text"],
      contextWindow: findFirstPositive(...windows),
      maxTokens: findFirstPositive(record.max_completion_tokens, record.max_output_tokens, provider.maxTokens),
    };
  });
}

/** Returns a function that reads the first of a row's `keys` whose value `parse` accepts. */
const createFieldReader =
  <Value>(parse: (value: unknown) => Value | undefined) =>
  (row: unknown, keys: string | readonly string[]): Value | undefined =>
    [keys]
      .flat()
      .map((key) => parse(Object(row)[key]))
      .find((value) => value !== undefined);

export const readLiveModelCatalogStringField = createFieldReader(trimToUndefined);
export const readLiveModelCatalogBooleanField = createFieldReader((value) =>
  typeof value === "boolean" ? value : undefined,
);
export const readLiveModelCatalogPositiveSafeIntegerField = createFieldReader((value) =>
  Number.isSafeInteger(value) ? findFirstPositive(value) : undefined,
);

const listModelIds = (rows: readonly unknown[]): string[] =>
  rows.flatMap((row) => readLiveModelCatalogStringField(row, "id") ?? []);

async function fetchRows(guardedFetch: GuardedFetch, params: RowsParams): Promise<readonly unknown[]> {
  const { endpoint: url, policy, signal, timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes = MAX_RESPONSE_BYTES } = params;
  const apiKey = params.authentication === "none" ? undefined : (params.discoveryApiKey ?? params.apiKey);
  const headers = params.buildRequestHeaders?.({ apiKey, discoveryApiKey: apiKey }) ?? toBearerHeaders(apiKey);
  const label = `The model list of ${params.providerId}`;
  const request = { url, init: { headers }, policy, timeoutMs, signal };
  const body = await withGuardedResponse(guardedFetch, request, async ({ response }) => {
    if (!response.ok) throw new LiveModelCatalogHttpError(params.providerId, response.status);
    return readProviderJsonResponse(response, label, { maxBytes });
  });
  return params.readRows?.(body) ?? [isRecord(body) ? body.data : body].flat();
}

async function discoverModels(
  guardedFetch: GuardedFetch,
  { providerId, providerConfig, discoveryApiKey, modelDiscovery: options = {} }: LiveCatalogParams,
  signal?: AbortSignal,
): Promise<ModelConfig[]> {
  const { endpointPath = "models", endpointUrl } = options;
  const baseUrl = stripTrailingSlashes(providerConfig.baseUrl ?? "");
  if (!baseUrl || (endpointUrl && stripTrailingSlashes(endpointUrl.requireBaseUrl) !== baseUrl)) return [];
  const endpoint = endpointUrl?.url ?? `${baseUrl}/${endpointPath}`;
  const policy = createOriginPolicy(baseUrl);
  const rows = await fetchRows(guardedFetch, { ...options, providerId, endpoint, discoveryApiKey, policy, signal });
  return (
    options.projectRows?.(rows, providerConfig) ??
    buildOpenAICompatibleLiveModels(rows, providerConfig, options.acceptUnknownModel)
  );
}

export function createLiveCatalogs(guardedFetch: GuardedFetch, warn: (message: string) => void): LiveCatalogs {
  const fetchModelRows = (params: RowsParams) => fetchRows(guardedFetch, params);
  const buildLiveCatalog: LiveCatalogs["buildOpenAICompatibleLiveProviderCatalog"] = async (params) => ({
    provider: params.providerConfig,
    discoverModels: (signal) => discoverModels(guardedFetch, params, signal),
  });

  function reportFailure(providerId: string, error: unknown): never[] {
    warn(`Using the static model list of ${providerId}: ${getErrorMessage(error)}`);
    return [];
  }

  return {
    fetchLiveProviderModelRows: fetchModelRows,
    getCachedLiveProviderModelRows: fetchModelRows,
    fetchLiveProviderModelIds: (params) => fetchModelRows(params).then(listModelIds),

    async buildLiveModelProviderConfig({ providerConfig, models, ...params }) {
      const fallback = { ...providerConfig, models };
      const rows = await fetchModelRows(params).catch((error: unknown) => reportFailure(params.providerId, error));
      const ids = new Set(listModelIds(rows));
      const listed = params.projectRows?.(rows, fallback) ?? models.filter(({ id }) => ids.has(id));
      return listed.length > 0 ? { ...providerConfig, models: listed } : fallback;
    },

    buildOpenAICompatibleLiveProviderCatalog: buildLiveCatalog,

    async buildOpenAICompatibleProviderCatalog(params) {
      const result = await buildSingleProviderApiKeyCatalog(params);
      const { discoveryApiKey } = params.ctx.resolveProviderApiKey(params.providerId);
      return result && buildLiveCatalog({ ...params, discoveryApiKey, providerConfig: result.provider });
    },

    async buildOpenAICompatibleLiveModelProviderConfig(params) {
      const { providerId, providerConfig } = params;
      const discovered = await discoverModels(guardedFetch, params).catch((error: unknown) =>
        reportFailure(providerId, error),
      );
      const models = new Map([...(providerConfig.models ?? []), ...discovered].map((model) => [model.id, model]));
      return { ...providerConfig, models: [...models.values()] };
    },
  };
}
