// Lists the models of a self-hosted server, such as llama-server or vLLM.
import type { ModelConfig } from "@oc/config";
import { findFirstPositive, getErrorMessage, isRecord, stripTrailingSlashes } from "@oc/core";
import { isNonSecretApiKeyMarker } from "./auth.ts";
import { buildOpenAICompatibleLiveModels, type LiveCatalogs, LiveModelCatalogHttpError } from "./live-catalog.ts";
import { createOriginPolicy, toBearerHeaders } from "./requests.ts";

type JsonObject = Record<string, unknown>;
type ModelRow = { model: JsonObject; props?: JsonObject };

/** Bounds the concurrent requests to a router that has many models loaded. */
const MAX_PROPS_REQUESTS = 16;

export interface LocalDiscoveryParams {
  baseUrl: string;
  /** The URL that has `/props`. Default: `baseUrl` without `/v1`. */
  serverBaseUrl?: string;
  label: string;
  apiKey?: string;
  headers?: Record<string, string>;
  contextWindow?: number;
  /** Default `true`: reads the context size of each loaded model from llama-server's `/props`. */
  discoverRuntimeContext?: boolean;
  /** For each request. Default 5,000. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Returns the server's rows, or the failure, instead of models. */
  rawResult?: boolean;
}

type RawResult =
  { kind: "success"; rows: ModelRow[] } | { kind: "http-error" | "unreachable"; status?: number; error: unknown };

const isLoaded = ({ status }: JsonObject): boolean =>
  !isRecord(status) || status.value === "loaded" || status.value === "sleeping";

async function fetchModelRows(liveCatalogs: LiveCatalogs, params: LocalDiscoveryParams): Promise<ModelRow[]> {
  const { label, apiKey = "", timeoutMs, signal } = params;
  const baseUrl = stripTrailingSlashes(params.baseUrl.trim());
  const headers = { ...(!isNonSecretApiKeyMarker(apiKey) && toBearerHeaders(apiKey)), ...params.headers };
  const policy = createOriginPolicy(baseUrl);
  const request = { providerId: label, policy, timeoutMs, signal, buildRequestHeaders: () => headers };

  async function fetchProps({ id, status }: JsonObject): Promise<JsonObject | undefined> {
    // Only a router reports a `status`. It must not load a model for this request.
    const query = status ? `?${new URLSearchParams({ model: String(id), autoload: "false" })}` : "";
    const endpoint = `${params.serverBaseUrl ?? baseUrl.replace(/\/v1$/, "")}/props${query}`;
    return liveCatalogs.fetchLiveProviderModelRows({ ...request, endpoint, readRows: (body) => [body] }).then(
      ([props]) => (isRecord(props) ? props : undefined),
      // Other servers have no such route.
      () => undefined,
    );
  }

  const rows = await liveCatalogs.fetchLiveProviderModelRows({ ...request, endpoint: `${baseUrl}/models` });
  const needsProps = params.contextWindow === undefined && params.discoverRuntimeContext !== false;
  const models = rows.filter(isRecord);
  const probedModels = needsProps ? models.filter(isLoaded).slice(0, MAX_PROPS_REQUESTS) : [];
  return Promise.all(
    models.map(async (model) => ({ model, props: probedModels.includes(model) ? await fetchProps(model) : undefined })),
  );
}

function toModels({ model, props }: ModelRow, contextWindow: number | undefined): ModelConfig[] {
  const serverWindow = findFirstPositive(contextWindow, Object(props?.default_generation_settings).n_ctx);
  return buildOpenAICompatibleLiveModels([{ ...model, context_window: serverWindow ?? model.context_window }], {});
}

/** Never rejects. Without `rawResult`, a failure is passed to `warn` and returns no model. */
export async function discoverLocalModels(
  liveCatalogs: LiveCatalogs,
  warn: (message: string) => void,
  params: LocalDiscoveryParams,
): Promise<RawResult | ModelConfig[]> {
  try {
    const rows = await fetchModelRows(liveCatalogs, params);
    return params.rawResult ? { kind: "success", rows } : rows.flatMap((row) => toModels(row, params.contextWindow));
  } catch (error) {
    if (params.rawResult)
      return error instanceof LiveModelCatalogHttpError
        ? { kind: "http-error", status: error.status, error }
        : { kind: "unreachable", error };
    warn(`Cannot list the models of ${params.label}: ${getErrorMessage(error)}`);
    return [];
  }
}
