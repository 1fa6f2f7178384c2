import { type Config, type ConfigService, findAgent, type ModelConfig } from "@oc/config";
import { isRecord, trimToUndefined } from "@oc/core";
import { findModelConfig, type ProviderRegistry, resolveProviderId } from "@oc/model-auth";
import type { ModelCandidate } from "./candidates.ts";
import { resolveModelParams } from "./model-params.ts";
import type { ReasoningEffort } from "./port.ts";
import {
  findNearestLevel,
  normalizeThinkingLevel,
  RANKS,
  type RankedLevel,
  type ThinkingLevel,
  toEffort,
} from "./thinking-levels.ts";

const COMMON_LEVELS: ThinkingLevel[] = ["off", "minimal", "low", "medium", "high"];

type CatalogEntry = Pick<ModelConfig, "reasoning" | "compat"> & { provider: string; id: string };

export interface ThinkingQuery {
  provider?: string | null;
  model?: string | null;
  /** The model list to search. Default: the config's. */
  catalog?: readonly CatalogEntry[];
  baseUrl?: string;
  agentRuntime?: string;
}

export interface ThinkingPolicy {
  /** Sorted by rank. */
  levels: { id: ThinkingLevel; label: string }[];
  defaultLevel?: ThinkingLevel;
}

/** The thinking helpers of `api.runtime.agent`. */
export interface PluginThinking {
  /** Returns the level that `text` names, including aliases such as `on` and `ultrathink`, or `undefined`. */
  normalizeThinkingLevel(text?: string | null): ThinkingLevel | undefined;
  /** Returns the levels that a model supports, and its default level if its provider defines one. */
  resolveThinkingPolicy(query: ThinkingQuery): ThinkingPolicy;
  /** Returns the level for a turn that specifies none: the configured level, else the model's default. */
  resolveThinkingDefault(query: ThinkingQuery & { cfg: Config }): ThinkingLevel;
}

interface Policy {
  levels: RankedLevel[];
  defaultLevel?: ThinkingLevel;
  reasoning?: boolean;
}

const toRankedLevel = (id: ThinkingLevel): RankedLevel => ({ id, label: id, rank: RANKS[id] });

function resolvePolicy(providers: ProviderRegistry, config: Config, query: ThinkingQuery): Policy {
  const provider = resolveProviderId(config, query.provider ?? "");
  const model = query.model?.trim() ?? "";
  const modelConfig = query.catalog
    ? query.catalog.find((entry) => entry.id === model && entry.provider.toLowerCase() === provider.toLowerCase())
    : findModelConfig(config, { provider, model });
  const reasoning = modelConfig && modelConfig.reasoning === true;
  const context = {
    provider,
    modelId: model,
    reasoning,
    compat: modelConfig?.compat,
    baseUrl: query.baseUrl,
    agentRuntime: query.agentRuntime,
  };
  const profile = providers.find(provider)?.resolveThinkingProfile?.(context);
  if (reasoning === false && !profile?.preserveWhenCatalogReasoningFalse) {
    return { levels: [toRankedLevel("off")], defaultLevel: "off" };
  }

  const profileLevels = new Map<ThinkingLevel, RankedLevel>();
  for (const { id: alias, label, rank } of profile?.levels ?? []) {
    const id = normalizeThinkingLevel(alias);
    if (id && !profileLevels.has(id)) profileLevels.set(id, { id, label: label ?? id, rank: rank ?? RANKS[id] });
  }
  if (profileLevels.size > 0) {
    const defaultLevel = profileLevels.get(normalizeThinkingLevel(profile?.defaultLevel) as ThinkingLevel)?.id;
    return { levels: [...profileLevels.values()].sort((a, b) => a.rank - b.rank), defaultLevel, reasoning };
  }

  const hasXhigh = modelConfig?.compat?.supportedReasoningEfforts?.some((id) => normalizeThinkingLevel(id) === "xhigh");
  return { levels: [...COMMON_LEVELS.map(toRankedLevel), ...(hasXhigh ? [toRankedLevel("xhigh")] : [])], reasoning };
}

function toQuery({ provider, model, baseUrl, agentRuntime, pluginModel }: ModelCandidate): ThinkingQuery {
  return { provider, model, baseUrl, agentRuntime, catalog: pluginModel && [{ ...pluginModel, provider }] };
}

/** Applies a model's map from levels to the efforts that the vendor accepts. */
export function mapEffort(model: ModelConfig | undefined, level: string): ReasoningEffort | undefined {
  const maps = [model?.compat?.reasoningEffortMap, model?.thinkingLevelMap].filter(isRecord);
  return maps.map((map) => trimToUndefined(map[level])).find(Boolean) as ReasoningEffort | undefined;
}

function parseLevelSetting(setting: unknown): ThinkingLevel | undefined {
  if (setting === false || /^\s*(none|disabled)\s*$/i.test(String(setting))) return "off";
  return typeof setting === "string" ? normalizeThinkingLevel(setting) : undefined;
}

function resolveModelDefaultLevel(providers: ProviderRegistry, config: Config, query: ThinkingQuery): ThinkingLevel {
  const defaults = config.agents?.defaults;
  const configured =
    parseLevelSetting(defaults?.models?.[`${query.provider}/${query.model}`]?.params?.thinking) ??
    parseLevelSetting(defaults?.thinkingDefault);
  if (configured) return configured;
  const { levels, defaultLevel, reasoning } = resolvePolicy(providers, config, query);
  return defaultLevel ?? (reasoning ? findNearestLevel("medium", levels) : "off");
}

/** Returns the agent's `thinkingDefault`, else the model's default level. */
export function resolveDefaultLevel(providers: ProviderRegistry, candidate: ModelCandidate): ThinkingLevel {
  const { config, agentId } = candidate;
  return (
    parseLevelSetting(findAgent(config, agentId)?.thinkingDefault) ??
    parseLevelSetting(resolveModelParams(candidate).thinking) ??
    resolveModelDefaultLevel(providers, config, toQuery(candidate))
  );
}

export function resolveEffort(
  providers: ProviderRegistry,
  candidate: ModelCandidate,
  level: ThinkingLevel | undefined,
): ReasoningEffort | undefined {
  if (!level || !candidate.supportsEffort) return undefined;
  const effort = toEffort(level, resolvePolicy(providers, candidate.config, toQuery(candidate)).levels);
  const model = candidate.pluginModel ?? findModelConfig(candidate.config, candidate);
  return mapEffort(model, effort ?? "off") ?? effort ?? (candidate.supportsNoEffort ? "none" : undefined);
}

export function createThinking(providers: ProviderRegistry, config: Pick<ConfigService, "current">): PluginThinking {
  return {
    normalizeThinkingLevel,
    resolveThinkingPolicy(query = {}) {
      const { levels, defaultLevel } = resolvePolicy(providers, config.current(), query);
      return { levels: levels.map(({ id, label }) => ({ id, label })), ...(defaultLevel && { defaultLevel }) };
    },
    resolveThinkingDefault: ({ cfg = config.current(), ...query }) => resolveModelDefaultLevel(providers, cfg, query),
  };
}
