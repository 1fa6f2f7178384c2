import { normalizeId, type Registration, Registry } from "@oc/core";
import { ProviderAuthError } from "./errors.ts";
import type { ProviderPlugin } from "./types.ts";

/** The members that take effect or only describe the provider. Any other is listed in the load report. */
const HANDLED_MEMBERS: ReadonlySet<string> = new Set<keyof ProviderPlugin | "docsPath">([
  "id",
  "label",
  "docsPath",
  "aliases",
  "envVars",
  "defaultModel",
  "catalog",
  "staticCatalog",
  "resolveDynamicModel",
  "normalizeResolvedModel",
  "resolveThinkingProfile",
  "prepareRuntimeAuth",
  "refreshOAuth",
  "prepareExtraParams",
  "normalizeToolSchemas",
  "createStreamFn",
  "wrapStreamFn",
  "classifyFailoverReason",
  "matchesContextOverflowError",
]);

/** The provider plugins, by case-insensitive id. */
export interface ProviderRegistry {
  /**
   * `envVars` are additional names from the plugin's manifest. `variantIds` are further providers, such as a coding plan,
   * that have the same hooks and variables unless they are registered. Throws `AUTH_INVALID_INPUT` for a blank or duplicate id.
   */
  register(provider: ProviderPlugin, envVars?: readonly string[], variantIds?: readonly string[]): Registration;
  find(id: string): ProviderPlugin | undefined;
  /** Returns the id of the provider that has the id or alias `name`, else `name` in lower case. */
  resolveAlias(name: string): string;
  /** Returns the environment variable names that the provider's plugin declares. */
  getEnvVars(id: string): readonly string[];
  /** Returns each provider's `defaultModel`, sorted by provider id. */
  listDefaultModels(): { provider: string; model: string }[];
}

function listIgnoredMembers(id: string, provider: ProviderPlugin): string[] {
  return Object.entries(provider)
    .filter(([member, value]) => !HANDLED_MEMBERS.has(member) && [value ?? []].flat().length > 0)
    .map(([member]) => `provider ${id}.${member}`);
}

/** The `auth` of a provider that describes no chat model names an image or video model, which cannot run a turn. */
function getDefaultModelReference(provider: ProviderPlugin): string | undefined {
  const hasChatModels = provider.catalog ?? provider.staticCatalog ?? provider.resolveDynamicModel;
  return (
    provider.defaultModel ?? (hasChatModels && provider.auth?.find((method) => method?.defaultModel)?.defaultModel)
  );
}

export function createProviderRegistry(): ProviderRegistry {
  const entries = new Registry<{ id: string; provider: ProviderPlugin; envVars: string[]; variantIds: string[] }>(
    (id) => new ProviderAuthError("AUTH_INVALID_INPUT", `The provider ${id} is already registered`),
  );
  const findEntry = (id: string) => entries.get(id) ?? entries.list().find(({ variantIds }) => variantIds.includes(id));
  return {
    register(provider, envVars = [], variantIds = []) {
      const id = normalizeId(provider?.id);
      if (!id) throw new ProviderAuthError("AUTH_INVALID_INPUT", "provider.id must be a non-empty string");
      const registration = entries.register(id, {
        id,
        provider,
        envVars: [...(provider.envVars ?? []), ...envVars],
        variantIds: variantIds.map(normalizeId),
      });
      return { ...registration, ignored: listIgnoredMembers(id, provider) };
    },
    find: (id) => findEntry(id.toLowerCase())?.provider,
    resolveAlias(name) {
      const id = normalizeId(name);
      if (entries.has(id)) return id;
      return (
        entries.list().find(({ provider }) => provider.aliases?.some((alias) => normalizeId(alias) === id))?.id ?? id
      );
    },
    getEnvVars: (id) => findEntry(id.toLowerCase())?.envVars ?? [],
    listDefaultModels: () =>
      entries
        .list()
        .sort((a, b) => (a.id < b.id ? -1 : 1))
        .flatMap(({ id, provider, variantIds }) => {
          const reference = getDefaultModelReference(provider);
          const owner = [id, ...variantIds].find((candidate) => reference?.startsWith(`${candidate}/`));
          return reference && owner ? { provider: owner, model: reference.slice(owner.length + 1) } : [];
        }),
  };
}
