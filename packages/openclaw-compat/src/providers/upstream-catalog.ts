// The catalog of a gateway whose model list has only ids. The metadata comes from a document in models.dev's format.
import type { ProviderConfig } from "@oc/config";
import { getErrorMessage, getOwnProperty, isRecord, normalizeId } from "@oc/core";
import type { ProviderModel } from "@oc/model-auth";
import { type LiveCatalogs, readLiveModelCatalogStringField } from "./live-catalog.ts";

type SnapshotEntry = { model: ProviderModel; status?: string };
/** By model id in lower case. */
type Snapshot = ReadonlyMap<string, SnapshotEntry>;
type LiveRequest = { apiKey?: string; discoveryApiKey?: string; signal?: AbortSignal };

interface UpstreamModel {
  id: string;
  name?: string;
  status?: string;
  reasoning?: boolean;
  provider?: { npm?: string };
  limit?: { context?: number; output?: number };
  modalities?: { input?: string[] };
  cost?: { input?: number; output?: number; cache_read?: number; cache_write?: number };
}

export interface UpstreamCatalogParams {
  providerId: string;
  seed: Snapshot;
  /** The entries to which the metadata is added. Default: `seed`. */
  upstreamSeed?: Snapshot;
  providerConfig: ProviderConfig;
  metadataEndpoint: string;
  modelsEndpoint: string;
  timeoutMs?: number;
  isStaticEntryActive(entry: SnapshotEntry | undefined): boolean;
  decorateModel?(model: ProviderModel): ProviderModel;
}

export interface UpstreamCatalog {
  getSnapshot(): Snapshot;
  buildStaticProvider(): ProviderConfig;
  refreshMetadata(request: LiveRequest): Promise<Snapshot>;
  buildLiveProvider(request?: LiveRequest): Promise<ProviderConfig>;
}

const MAX_METADATA_BYTES = 16 * 1024 * 1024;
const API_BY_PACKAGE: Record<string, string> = {
  "@ai-sdk/anthropic": "anthropic-messages",
  "@ai-sdk/google": "google-generative-ai",
  "@ai-sdk/openai": "openai-responses",
  "@ai-sdk/openai-compatible": "openai-completions",
};

/** The endpoint is always the plugin's: the metadata is a third party's, and must not redirect the key. */
function toSnapshotEntries(params: UpstreamCatalogParams, upstream: UpstreamModel): [string, SnapshotEntry][] {
  const { id, name = id, status, reasoning = false, provider, limit, modalities, cost } = upstream;
  const api = provider?.npm ? getOwnProperty(API_BY_PACKAGE, provider.npm) : params.providerConfig.api;
  if (!api || !limit?.context) return [];
  const model: ProviderModel = {
    id,
    name,
    provider: params.providerId,
    api,
    baseUrl: params.providerConfig.baseUrl,
    reasoning,
    input: modalities?.input?.includes("image") ? ["text", "image"] : ["text"],
    cost: { input: cost?.input, output: cost?.output, cacheRead: cost?.cache_read, cacheWrite: cost?.cache_write },
    contextWindow: limit.context,
    maxTokens: limit.output,
    compat: { maxTokensField: "max_tokens" },
  };
  const entry = { model: params.decorateModel?.(model) ?? model, ...(status === "deprecated" && { status }) };
  return [[normalizeId(id), entry]];
}

export const listProviderCatalogSnapshotEntries = (snapshot: Snapshot): object[] =>
  [...snapshot.values()].map(({ model, ...state }) => ({ ...model, ...state }));

/** If the metadata cannot be read, `warn` receives the error and the previous snapshot is used. */
export function createUpstreamCatalog(
  liveCatalogs: LiveCatalogs,
  warn: (message: string) => void,
  params: UpstreamCatalogParams,
): UpstreamCatalog {
  const { providerId, seed, upstreamSeed = seed, providerConfig, timeoutMs } = params;
  let snapshot = seed;

  const listStaticModels = (): ProviderModel[] =>
    [...seed].flatMap(([id, { model }]) => (params.isStaticEntryActive(snapshot.get(id)) ? model : []));

  async function refreshMetadata({ signal }: LiveRequest): Promise<Snapshot> {
    const rows = await liveCatalogs.fetchLiveProviderModelRows({
      providerId,
      endpoint: params.metadataEndpoint,
      maxBytes: MAX_METADATA_BYTES,
      signal,
      readRows: (body) => Object.values(Object(body)[providerId]?.models ?? {}),
    });
    const upstreamModels = rows.filter((row): row is UpstreamModel => isRecord(row) && typeof row.id === "string");
    snapshot = new Map([...upstreamSeed, ...upstreamModels.flatMap((model) => toSnapshotEntries(params, model))]);
    return snapshot;
  }

  function findActiveModel(row: unknown): ProviderModel | [] {
    const entry = snapshot.get(normalizeId(readLiveModelCatalogStringField(row, "id")));
    return entry && !entry.status ? entry.model : [];
  }

  return {
    getSnapshot: () => snapshot,
    buildStaticProvider: () => ({ ...providerConfig, models: listStaticModels() }),
    refreshMetadata,
    async buildLiveProvider(request = {}) {
      await refreshMetadata(request).catch((error: unknown) =>
        warn(`Cannot read the model metadata of ${providerId}: ${getErrorMessage(error)}`),
      );
      return liveCatalogs.buildLiveModelProviderConfig({
        ...request,
        providerId,
        endpoint: params.modelsEndpoint,
        timeoutMs,
        providerConfig,
        models: listStaticModels(),
        projectRows: (rows) => rows.flatMap(findActiveModel),
      });
    },
  };
}
