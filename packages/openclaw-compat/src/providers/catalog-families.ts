// The catalog of a vendor that has several endpoints under one key, such as a standard one and a coding plan.
import type { ModelConfig, ProviderConfig } from "@oc/config";
import type { CatalogContext, CatalogResult } from "@oc/model-auth";
import { buildManifestModelProviderConfig } from "./catalog.ts";

interface FamilyEntry {
  id: string;
  buildProvider(): ProviderConfig;
}

interface CatalogFamily {
  entries: (FamilyEntry & { label: string; baseUrl?: string; models?: ModelConfig[] })[];
  staticCatalog(): Promise<CatalogResult>;
  augmentModelCatalog(): object[];
}

const buildProviders = (entries: readonly FamilyEntry[]): CatalogResult => ({
  providers: Object.fromEntries(entries.map(({ id, buildProvider }) => [id, buildProvider()])),
});

export function buildManifestProviderCatalogFamily({
  surfaces,
}: {
  surfaces: readonly { id: string; label: string; catalog: ProviderConfig }[];
}): CatalogFamily {
  const entries = surfaces.map(({ id, label, catalog }) => {
    const buildProvider = () => buildManifestModelProviderConfig({ catalog });
    return { ...buildProvider(), id, label, buildProvider };
  });
  return {
    entries,
    staticCatalog: async () => buildProviders(entries),
    augmentModelCatalog: () =>
      entries.flatMap(({ id: provider, models = [] }) => models.map((model) => ({ ...model, provider }))),
  };
}

/** Returns members for a provider's definition. The vendor's model list is not requested. */
export function buildOpenAICompatibleProviderFamilyCatalog(
  params: Omit<CatalogFamily, "entries"> & { credentialProviderId: string; entries: readonly FamilyEntry[] },
): object {
  const run = async ({ resolveProviderApiKey }: CatalogContext) =>
    resolveProviderApiKey(params.credentialProviderId).apiKey ? buildProviders(params.entries) : null;
  return { catalog: { run, staticRun: params.staticCatalog }, augmentModelCatalog: params.augmentModelCatalog };
}
