import { assertResolved, type Config, findAgent, type ModelConfig } from "@oc/config";
import { getOwnProperty, OcError, trimToUndefined } from "@oc/core";
import { DEFAULT_MODELS } from "./default-models.ts";
import type { ProviderRegistry } from "./provider-registry.ts";
import type { HostAuth } from "./types.ts";
import { resolveProviderId } from "./vendors.ts";

export const DEFAULT_MODEL = Object.freeze({ provider: "openai", model: DEFAULT_MODELS.openai.chat.id } as const);

/** With no model in the config, the first of these that has a credential is used. */
const VENDOR_MODELS: readonly ModelRef[] = [
  DEFAULT_MODEL,
  { provider: "anthropic", model: DEFAULT_MODELS.anthropic.chat.id },
  { provider: "google", model: DEFAULT_MODELS.google.chat.id },
];

// An `@` suffix that starts like a date or a quantization is part of the model id, as in `m@20250101` and `m@q4_k_m`.
const PROFILE_SUFFIX = /^(.*?[^/])@(?!\d|i?q\d|b?fp?\d)([^/]+)$/i;
const MAX_REFERENCE_LENGTH = 1024;

export interface ModelRef {
  provider: string;
  model: string;
  /** The only auth profile to use. */
  profileId?: string;
}

/** Returns the model's entry in `models.providers.<provider>.models`, if any. */
export function findModelConfig(config: Config, { provider, model }: ModelRef): ModelConfig | undefined {
  return getOwnProperty(config.models?.providers, provider)?.models?.find(({ id }) => id === model);
}

/** Returns the model references of an agent, from its entry or `agents.defaults.model`. */
export function getConfiguredModels(config: Config, agentId: string): { primary?: string; fallbacks?: string[] } {
  const agent = findAgent(config, agentId);
  const [agentSetting, defaultSetting] = [agent?.model, config.agents?.defaults?.model].map((setting) =>
    typeof setting === "string" ? { primary: setting, fallbacks: undefined } : setting,
  );
  const primary = trimToUndefined(agentSetting?.primary);
  // An unresolved model must not fall back to a default, which may be another vendor's.
  assertResolved(agent, "model");
  if (primary) return { primary, fallbacks: agentSetting?.fallbacks };
  assertResolved(config.agents?.defaults, "model");
  return {
    primary: trimToUndefined(defaultSetting?.primary),
    fallbacks: agentSetting?.fallbacks ?? defaultSetting?.fallbacks,
  };
}

function splitReference(config: Config, name: string, defaultProvider: string): ModelRef {
  const settings = Object.entries(config.agents?.defaults?.models ?? {});
  const target = settings.find(([, { alias }]) => alias?.trim().toLowerCase() === name.toLowerCase())?.[0] ?? name;
  const slash = target.indexOf("/");
  if (slash < 0) return { provider: defaultProvider, model: target };
  return { provider: resolveProviderId(config, target.slice(0, slash)), model: target.slice(slash + 1).trim() };
}

/** Parses `provider/model`, an alias or a bare id, each with an optional `@profileId`. Throws `LLM_INVALID_INPUT`. */
export function parseReference(config: Config, reference: string, defaultProvider: string): ModelRef {
  const text = trimToUndefined(reference) ?? "";
  const literalRef = splitReference(config, text, defaultProvider);
  if (!literalRef.provider || !literalRef.model || text.length > MAX_REFERENCE_LENGTH) {
    throw new OcError("LLM_INVALID_INPUT", `"${text.slice(0, 100)}" names no model. Write provider/model, or an alias`);
  }
  const [, name, profileId] = PROFILE_SUFFIX.exec(text) ?? [];
  return !name || findModelConfig(config, literalRef)
    ? literalRef
    : { ...splitReference(config, name, defaultProvider), profileId };
}

export interface DefaultModelSource {
  providers?: Pick<ProviderRegistry, "listDefaultModels">;
}

/** Returns the models to consider for an agent that has none: the built-in vendors', then those of provider plugins. */
export function listDefaultModels({ providers }: DefaultModelSource): ModelRef[] {
  return [...VENDOR_MODELS, ...(providers?.listDefaultModels() ?? [])];
}

/** Returns the agent's model, or `undefined` if none is configured and no default model has a credential. */
export async function findAgentModel(
  auth: Pick<HostAuth, "hasCredential"> & DefaultModelSource,
  { config, agentId }: { config: Config; agentId: string },
): Promise<ModelRef | undefined> {
  const { primary } = getConfiguredModels(config, agentId);
  if (primary) return parseReference(config, primary, DEFAULT_MODEL.provider);
  for (const ref of listDefaultModels(auth)) {
    if (await auth.hasCredential({ config, agentId, provider: ref.provider })) return ref;
  }
  return undefined;
}
