import type { Config, WebSearchConfig } from "@oc/config";
import type { NamedProvider } from "@oc/core";

export type SearchArgs = Record<string, unknown>;
export type SearchResult = Record<string, unknown>;

export interface SearchTool {
  description: string;
  /** A JSON Schema. */
  parameters: object;
  execute(args: SearchArgs, context: { signal: AbortSignal }): Promise<SearchResult>;
}

export interface WebSearchProvider extends NamedProvider {
  label?: string;
  hint?: string;
  /** One that is set counts as a credential. */
  envVars?: readonly string[];
  placeholder?: string;
  signupUrl?: string;
  credentialPath?: string;
  autoDetectOrder?: number;
  /** Default `true`. A provider that needs none runs only when it is named. */
  requiresCredential?: boolean;
  /** A model provider whose key counts as a credential. */
  authProviderId?: string;
  getCredentialValue?(searchConfig: WebSearchConfig | undefined): unknown;
  setCredentialValue?(searchConfig: WebSearchConfig, value: unknown): void;
  getConfiguredCredentialValue?(config: Config): unknown;
  /** Returns the search tool, or `null` if these settings are insufficient. */
  createTool(context: { config: Config; searchConfig?: WebSearchConfig; agentDir?: string }): SearchTool | null;
}

/** `config` and `cfg` mean the same. Default: the host's current config. */
export interface ConfigChoice {
  config?: Config;
  cfg?: Config;
}

export interface SearchRequest extends ConfigChoice {
  /** `query`, `count` and whatever else the provider takes. */
  args: SearchArgs;
  /** Run this one and no other. */
  providerId?: string;
  agentDir?: string;
  signal?: AbortSignal;
}

/** `api.runtime.webSearch`. */
export interface PluginWebSearch {
  /** Returns every registered provider, sorted by id. */
  listProviders(params?: ConfigChoice): WebSearchProvider[];
  /** Runs a search. Rejects with `SEARCH_DISABLED`, `SEARCH_UNAVAILABLE`, `SEARCH_UNKNOWN_PROVIDER` or the provider's error. */
  search(request: SearchRequest): Promise<{ provider: string; result: SearchResult }>;
}
