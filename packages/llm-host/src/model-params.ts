import { findAgent, type ModelParams } from "@oc/config";
import { getOwnProperty, omitUndefined } from "@oc/core";
import { findModelConfig } from "@oc/model-auth";
import type { ModelCandidate } from "./candidates.ts";
import type { StreamParams } from "./port.ts";

const CANONICAL_KEYS: Record<string, string> = {
  top_p: "topP",
  top_k: "topK",
  max_tokens: "maxTokens",
  frequency_penalty: "frequencyPenalty",
  presence_penalty: "presencePenalty",
  service_tier: "serviceTier",
  extra_body: "extraBody",
};

/** The fields of a chat completions request that each of a caller's options sets. */
const BODY_FIELDS: Record<string, keyof StreamParams> = {
  temperature: "temperature",
  top_p: "topP",
  max_tokens: "maxTokens",
  max_completion_tokens: "maxTokens",
  stop: "stop",
  seed: "seed",
  response_format: "responseFormat",
};

type ModelSelector = Pick<ModelCandidate, "config" | "agentId" | "provider" | "model">;

/** Merges the `params` that apply to an agent's model, key by key. Keys with two spellings are returned in camel case. */
export function resolveModelParams(selector: ModelSelector): ModelParams {
  const { config, agentId, provider, model } = selector;
  const defaults = config.agents?.defaults;
  const agent = findAgent(config, agentId);
  const modelKeys = [`${provider}/*`, `${provider}/${model}`];
  const layers = [
    getOwnProperty(config.models?.providers, provider),
    findModelConfig(config, selector),
    defaults,
    ...modelKeys.map((key) => defaults?.models?.[key]),
    ...modelKeys.map((key) => agent?.models?.[key]),
    agent,
  ];
  const entries = layers.flatMap((layer) => Object.entries(layer?.params ?? {}));
  return Object.fromEntries(entries.map(([key, value]) => [getOwnProperty(CANONICAL_KEYS, key) ?? key, value]));
}

/** Returns the options of a request: the caller's `overrides`, and the configured `params` for the rest. */
export function resolveStreamParams(candidate: ModelCandidate, overrides: StreamParams = {}): StreamParams {
  const params = resolveModelParams(candidate);
  const { temperature, topP, topK, maxTokens, frequencyPenalty, presencePenalty, seed, stop } = params;
  const configured = { temperature, topP, topK, maxTokens, frequencyPenalty, presencePenalty, seed, stop };
  const merged = { ...omitUndefined(configured), ...omitUndefined(overrides) };
  return candidate.compat?.supportsTemperature === false ? { ...merged, temperature: undefined } : merged;
}

/** Returns the `params` for a transport. `extraBody` lacks the fields that the caller's `overrides` set. */
export function resolveVendorParams(candidate: ModelCandidate, overrides: StreamParams = {}): ModelParams {
  const params = resolveModelParams(candidate);
  if (!params.extraBody) return params;
  const fields = Object.entries(params.extraBody).filter(([field]) => {
    const option = getOwnProperty(BODY_FIELDS, field);
    return !option || overrides[option] === undefined;
  });
  return { ...params, extraBody: Object.fromEntries(fields) };
}
