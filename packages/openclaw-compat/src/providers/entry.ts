import type { ProviderConfig } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import type { ProviderCatalog, ProviderPlugin } from "@oc/model-auth";
import type { PluginApi, PluginEntry } from "@oc/plugin-sdk";
import {
  buildManifestModelProviderConfig,
  buildSingleProviderApiKeyCatalog,
  type ProviderManifest,
  readManifestProviderDefaultModelRef,
} from "./catalog.ts";
import type { DiscoveryOptions, LiveCatalogs } from "./live-catalog.ts";

export interface CatalogOptions extends Partial<ProviderCatalog> {
  staticRun?: ProviderCatalog["run"];
  buildProvider?(): ProviderConfig | Promise<ProviderConfig>;
  buildStaticProvider?(): ProviderConfig | Promise<ProviderConfig>;
  liveModelDiscovery?: boolean | DiscoveryOptions;
}

type AuthMethod = { envVar?: string; defaultModel?: string };

type Provider = Omit<ProviderPlugin, "id" | "auth" | "catalog"> & {
  id?: string;
  auth?: AuthMethod[];
  extraAuth?: AuthMethod[];
  manifestAuth?: AuthMethod;
  catalog?: CatalogOptions;
};

type SingleProviderEntry = Partial<PluginEntry> & {
  manifest?: ProviderManifest;
  provider?: Provider | ((api: PluginApi) => Provider);
};

function toCatalogs(
  liveCatalogs: LiveCatalogs,
  providerId: string,
  manifest: ProviderManifest | undefined,
  { run, staticRun, liveModelDiscovery, ...builders }: CatalogOptions = {},
): Pick<ProviderPlugin, "catalog" | "staticCatalog"> {
  if (run) return { catalog: { run }, staticCatalog: staticRun && { run: staticRun } };
  const catalog = getOwnProperty(manifest?.modelCatalog?.providers, providerId);
  const buildProvider = builders.buildProvider ?? (catalog && (() => buildManifestModelProviderConfig({ catalog })));
  if (!buildProvider) return {};

  const modelDiscovery = typeof liveModelDiscovery === "object" ? liveModelDiscovery : {};
  const buildCatalog = liveModelDiscovery
    ? liveCatalogs.buildOpenAICompatibleProviderCatalog
    : buildSingleProviderApiKeyCatalog;
  const params = { providerId, buildProvider, modelDiscovery };
  const { buildStaticProvider = buildProvider } = builders;
  return {
    catalog: { run: (ctx) => buildCatalog({ ...params, ctx }) },
    staticCatalog: { run: async () => ({ provider: await buildStaticProvider() }) },
  };
}

/** Creates an entry for one model provider. Without a builder in `provider.catalog`, the manifest supplies the models. */
export function defineProviderEntry(
  liveCatalogs: LiveCatalogs,
  { provider: providerOrFactory, manifest, register, ...entry }: SingleProviderEntry,
): PluginEntry {
  return {
    ...entry,
    register(api) {
      const definition = typeof providerOrFactory === "function" ? providerOrFactory(api) : providerOrFactory;
      if (definition) {
        const { id = api.id, auth = [], extraAuth = [], manifestAuth, catalog, ...provider } = definition;
        const methods = [...auth, ...(manifestAuth ? [manifestAuth] : []), ...extraAuth];
        api.registerProvider({
          defaultModel: manifestAuth?.defaultModel ? undefined : readManifestProviderDefaultModelRef(manifest, id),
          ...provider,
          ...toCatalogs(liveCatalogs, id, manifest, catalog),
          id,
          auth: methods,
          envVars: [...(provider.envVars ?? []), ...methods.flatMap(({ envVar }) => envVar ?? [])],
        });
      }
      register?.(api);
    },
  };
}

export interface SelfHostedOptions {
  id: string;
  label: string;
  apiKeyEnvVar: string;
  defaultBaseUrl: string;
  overrides?: Partial<Provider>;
}

/** Creates an entry for a server of OpenAI's chat completions. The server's own list supplies the models. */
export function defineSelfHostedEntry(
  liveCatalogs: LiveCatalogs,
  { id, label, apiKeyEnvVar, defaultBaseUrl: baseUrl, overrides }: SelfHostedOptions,
): PluginEntry {
  const catalog = { buildProvider: () => ({ baseUrl, api: "openai-completions" }), liveModelDiscovery: true };
  const provider = { ...overrides, id, label, envVars: [apiKeyEnvVar], catalog };
  return defineProviderEntry(liveCatalogs, { id, name: label, provider });
}
