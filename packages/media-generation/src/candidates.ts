import { assertResolved, type Config } from "@oc/config";
import { OcError, type ProviderPool, trimToUndefined } from "@oc/core";
import type { GenerationProvider, GenerationRequest } from "./types.ts";

export interface Candidate {
  provider: string;
  model: string;
}

export type KindName = "image" | "video" | "music";
export type HasKey = (config: Config, provider: string) => Promise<boolean>;
type Pool = Pick<ProviderPool<GenerationProvider>, "find" | "list">;
type ModelChain = { primary?: string; fallbacks?: string[]; timeoutMs?: number };

const toModelChain = (setting: string | ModelChain | undefined): ModelChain =>
  typeof setting === "string" ? { primary: setting } : (setting ?? {});

export function getModelChain(cfg: Config, kind: KindName): ModelChain {
  return toModelChain(cfg.agents?.defaults?.mediaModels?.[kind] ?? cfg.agents?.defaults?.[`${kind}GenerationModel`]);
}

/** Parses `provider/model`. A model name may contain a slash, so an unknown prefix is looked up in the providers' models. */
function parseCandidate(pool: Pool, reference: string): Candidate {
  const [, prefix, rest] = /^([^/]+)\/(.+)$/.exec(reference) ?? [];
  const named = pool.find(prefix);
  if (named && rest) return { provider: named.id, model: rest.trim() };
  const owner = pool
    .list()
    .find(({ models, defaultModel }) => defaultModel === reference || models?.includes(reference));
  if (owner) return { provider: owner.id, model: reference };
  return { provider: prefix?.trim() ?? "", model: rest?.trim() ?? reference };
}

async function* listAutomaticCandidates(
  pool: Pool,
  cfg: Config,
  agentDir: string | undefined,
  hasKey: HasKey | undefined,
): AsyncGenerator<Candidate> {
  const chatProvider = pool.find(toModelChain(cfg.agents?.defaults?.model).primary?.split("/")[0]);
  for (const provider of pool.list((listed) => (listed === chatProvider ? 0 : undefined))) {
    const model = trimToUndefined(provider.defaultModel);
    const isConfigured = () =>
      provider.isConfigured ? provider.isConfigured({ cfg, agentDir }) : hasKey?.(cfg, provider.id);
    if (model && (await Promise.try(isConfigured).catch(() => false))) yield { provider: provider.id, model };
  }
}

/** Yields the candidates in order, without duplicates. Keys are looked up only after the configured models have failed. */
export async function* listCandidates(
  pool: Pool,
  kind: KindName,
  request: GenerationRequest & { cfg: Config },
  hasKey: HasKey | undefined,
): AsyncGenerator<Candidate> {
  const { cfg, agentDir, autoProviderFallback = true } = request;
  const override = trimToUndefined(request.modelOverride);
  if (override) return yield parseCandidate(pool, override);

  assertResolved(cfg, ["agents", "defaults", "mediaModels", kind], `agents.defaults.${kind}GenerationModel`);
  const { primary, fallbacks = [] } = getModelChain(cfg, kind);
  const configured = [primary, ...fallbacks]
    .flatMap((reference) => trimToUndefined(reference) ?? [])
    .map((reference) => parseCandidate(pool, reference));
  const seen = new Set<string>();
  for (const source of [configured, autoProviderFallback ? listAutomaticCandidates(pool, cfg, agentDir, hasKey) : []]) {
    for await (const candidate of source) {
      const key = `${candidate.provider}/${candidate.model}`;
      if (!seen.has(key)) yield candidate;
      seen.add(key);
    }
  }
  if (seen.size === 0)
    throw new OcError(
      "GENERATION_NO_MODEL",
      `No ${kind} generation model is configured. Set agents.defaults.mediaModels.${kind} to provider/model, or configure a provider's API key`,
    );
}
