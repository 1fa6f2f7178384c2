import type { Config, ModelConfig, ProviderConfig } from "@oc/config";
import type { AssistantMessage, Env, MaybePromise, Message } from "@oc/core";

/** A model's metadata, with the provider and endpoint that serve it. */
export type ProviderModel = ModelConfig & { provider: string; baseUrl?: string; headers?: Record<string, string> };

/** A credential as a catalog receives it. It has no `apiKey` if the provider has none, or another provider is requested. */
export interface CatalogCredential {
  apiKey?: string;
  discoveryApiKey?: string;
  profileId?: string;
}

export interface CatalogContext {
  config: Config;
  env: Env;
  /** Aborts at the timeout of 15 s. */
  signal: AbortSignal;
  resolveProviderApiKey(provider?: string): CatalogCredential;
  resolveProviderAuth(provider?: string): CatalogCredential;
}

export interface CatalogResult {
  provider?: ProviderConfig;
  /** By provider id, for a hook that several providers share. */
  providers?: Record<string, ProviderConfig>;
  /** Lists the vendor's current models. It is called only for a model that `provider.models` lacks. */
  discoverModels?(signal: AbortSignal): Promise<ModelConfig[]>;
}

export interface ProviderCatalog {
  run(context: CatalogContext): MaybePromise<CatalogResult | null | undefined>;
}

export interface ModelHookContext {
  config: Config;
  agentId: string;
  provider: string;
  modelId: string;
}

export interface DynamicModelContext extends ModelHookContext {
  providerConfig: ProviderConfig;
  modelRegistry: { find(provider: string, modelId: string): ProviderModel | undefined };
}

export interface StreamHookContext extends ModelHookContext {
  model: ProviderModel;
  /** Absent if the request specifies no level. */
  thinkingLevel?: string;
  /** `agents.defaults.models.<provider/model>.params`, after `prepareExtraParams`. */
  extraParams?: Record<string, unknown>;
}

export interface StreamTool {
  name: string;
  description: string;
  parameters: object;
}

export interface StreamContext {
  systemPrompt?: string;
  messages: readonly Message[];
  tools?: readonly StreamTool[];
}

export interface StreamOptions {
  apiKey?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  temperature?: number;
  maxTokens?: number;
  /** The thinking level. */
  reasoning?: string;
  /** Receives the request's JSON body, and mutates it or returns a replacement. */
  onPayload?(payload: Record<string, unknown>, model: ProviderModel): unknown;
}

/** The host reads `text_delta` and `thinking_delta`. A stream ends with `done` or `error`. */
export interface StreamEvent {
  type: string;
  delta?: string;
  partial?: AssistantMessage;
  message?: AssistantMessage;
  error?: AssistantMessage;
}

export interface MessageStream extends AsyncIterable<StreamEvent> {
  /** Resolves to the final message. A failure has the `stopReason` `error`. */
  result(): Promise<AssistantMessage>;
}

export type StreamFn = (
  model: ProviderModel,
  context: StreamContext,
  options?: StreamOptions,
) => MaybePromise<MessageStream>;

export interface ProviderErrorContext {
  provider: string;
  modelId: string;
  errorMessage: string;
  status?: number;
  /** The vendor's error code. */
  code?: string;
}

/** The members with which a provider plugin describes its models and changes their requests. */
export interface ProviderHooks {
  /** Returns the endpoint and models, which `models.providers.<id>` overrides by field. Cached for 5 minutes. */
  catalog?: ProviderCatalog;
  /** Used if `catalog` is absent, fails or returns nothing. */
  staticCatalog?: ProviderCatalog;
  /** Returns the metadata of a model that neither the catalog nor the config lists. */
  resolveDynamicModel?(context: DynamicModelContext): ProviderModel | null | undefined;
  /** Returns changed metadata for any of the provider's models. */
  normalizeResolvedModel?(context: ModelHookContext & { model: ProviderModel }): ProviderModel | null | undefined;
  /** Returns the `extraParams` that the other stream hooks receive. */
  prepareExtraParams?(context: StreamHookContext): Record<string, unknown> | null | undefined;
  /** Returns the tools with schemas that the vendor accepts. */
  normalizeToolSchemas?(context: StreamHookContext & { tools: readonly StreamTool[] }): StreamTool[] | null | undefined;
  /** Returns a function that sends each request in place of the host's transport. */
  createStreamFn?(context: StreamHookContext): StreamFn | null | undefined;
  /** Returns a function that wraps `streamFn`, to change a request or its reply. */
  wrapStreamFn?(context: StreamHookContext & { streamFn: StreamFn }): StreamFn | null | undefined;
  /** Returns the `reason` of a failed request, such as `billing`, if its status alone would be misclassified. */
  classifyFailoverReason?(context: ProviderErrorContext): string | null | undefined;
  /** Whether the request failed because it exceeded the context window. */
  matchesContextOverflowError?(context: ProviderErrorContext): boolean | undefined;
}
