import type { Config } from "@oc/config";
import { normalizeAgentId, trimToUndefined } from "@oc/core";
import { DEFAULT_MODEL, getConfiguredModels, type ModelRef, type ProviderModel, parseReference } from "@oc/model-auth";
import { describeModel, type ModelMetadata } from "./model-metadata.ts";

/** The provider, model and `api` of the candidate that the fallback transport serves. */
export const OFFLINE_MODEL_ID = "offline";

/** A model selection. With only `config` and `agentId`, it selects the agent's configured model. */
export interface ModelChoice {
  config: Config;
  agentId: string;
  /** If set, `model` is a model id of this provider. */
  provider?: string;
  /** Without `provider`: `provider/model`, an alias or a bare model id. */
  model?: string;
  /** The only auth profile to use for candidates that have the first candidate's provider. */
  authProfileId?: string;
  /** Replaces the agent's fallback models. */
  fallbacks?: readonly string[];
}

/** A model to attempt, with the config and the agent that supply its credentials. */
export interface ModelCandidate extends ModelMetadata {
  config: Config;
  agentId: string;
  /** For a provider that has a plugin: the model's entry in its catalog, overridden by that in the config. */
  pluginModel?: ProviderModel;
  /** The request headers in the plugin's catalog. */
  catalogHeaders?: Record<string, string>;
}

function resolveModelRef({ config, ...choice }: ModelChoice, agentModel: ModelRef): ModelRef {
  const provider = trimToUndefined(choice.provider);
  const model = trimToUndefined(choice.model);
  if (!provider) return model ? parseReference(config, model, agentModel.provider) : agentModel;
  return parseReference(config, `${provider}/${model ?? agentModel.model}`, agentModel.provider);
}

export function resolvePrimaryCandidate(choice: ModelChoice, agentModel: ModelRef = DEFAULT_MODEL): ModelCandidate {
  const ref = resolveModelRef(choice, agentModel);
  return toCandidate(choice, { ...ref, profileId: trimToUndefined(choice.authProfileId) ?? ref.profileId });
}

export function toCandidate({ config, agentId }: ModelChoice, ref: ModelRef): ModelCandidate {
  return { ...describeModel(config, ref, agentId), config, agentId: normalizeAgentId(agentId) };
}

/** Returns the selected model followed by its fallbacks, without duplicates. */
export function resolveCandidates(
  choice: ModelChoice,
  agentModel: ModelRef = DEFAULT_MODEL,
): [ModelCandidate, ...ModelCandidate[]] {
  const first = resolvePrimaryCandidate(choice, agentModel);
  const candidates: [ModelCandidate, ...ModelCandidate[]] = [first];
  for (const reference of choice.fallbacks ?? getConfiguredModels(choice.config, choice.agentId).fallbacks ?? []) {
    const { provider, model, ...parsed } = parseReference(choice.config, reference, agentModel.provider);
    const profileId =
      parsed.profileId ?? (provider === first.provider ? trimToUndefined(choice.authProfileId) : undefined);
    if (
      candidates.some(
        (existing) => existing.provider === provider && existing.model === model && existing.profileId === profileId,
      )
    )
      continue;
    candidates.push(toCandidate(choice, { provider, model, profileId }));
  }
  return candidates;
}
