import { assertResolved, type Config, findAgent } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import { findAgentModel, type ModelAuth, type ModelRef, parseReference, resolveProviderId } from "@oc/model-auth";
import { type ModelCandidate, type ModelChoice, resolveCandidates, resolvePrimaryCandidate } from "./candidates.ts";
import { LlmError } from "./errors.ts";

/** Identifies the policy at `plugins.entries.<pluginId>.<section>`. */
export interface OverrideCaller {
  pluginId: string;
  section: "llm" | "subagent";
}

/**
 * Throws `LLM_MODEL_NOT_ALLOWED` if `choice` overrides the agent's model or fallbacks with a model that
 * `modelPolicy.allow` in `config` does not list. `config` may be newer than `choice.config`.
 */
export async function assertModelPolicy(
  auth: Pick<ModelAuth, "hasCredential">,
  config: Config,
  choice: ModelChoice,
): Promise<void> {
  const isOverride = Boolean(choice.provider?.trim() || choice.model?.trim());
  if (!isOverride && !choice.fallbacks?.length) return;
  if (!getAllowedModels(config, choice.agentId)?.length) return;
  assertAllowedByPolicy(config, choice, await findAgentModel(auth, { config, agentId: choice.agentId }));
}

function getAllowedModels(config: Config, agentId: string): string[] | undefined {
  const agent = findAgent(config, agentId);
  for (const settings of [agent, config.agents?.defaults]) assertResolved(settings, "modelPolicy");
  return agent?.modelPolicy?.allow ?? config.agents?.defaults?.modelPolicy?.allow;
}

/** The synchronous part of `assertModelPolicy`, for an agent whose model is `agentModel`. */
export function assertAllowedByPolicy(config: Config, choice: ModelChoice, agentModel: ModelRef | undefined): void {
  const allow = getAllowedModels(config, choice.agentId);
  if (!allow?.length) return;
  const agent = findAgent(config, choice.agentId);
  const configured = resolveCandidates({ config, agentId: choice.agentId }, agentModel);
  for (const { provider, model } of resolveCandidates(choice, agentModel)) {
    const isSameModel = (other: ModelRef): boolean => other.provider === provider && other.model === model;
    const matchesEntry = (entry: string): boolean =>
      entry.endsWith("/*")
        ? `${provider}/${model}`.toLowerCase().startsWith(entry.slice(0, -1).toLowerCase())
        : isSameModel(parseReference(config, entry, configured[0].provider));
    if (configured.some(isSameModel) || allow.some(matchesEntry)) continue;
    const setting = `${agent?.modelPolicy?.allow ? `agents.entries.${choice.agentId}` : "agents.defaults"}.modelPolicy.allow`;
    throw new LlmError("LLM_MODEL_NOT_ALLOWED", `The model ${provider}/${model} is not in ${setting}`);
  }
}

/** Returns the model that the plugin selected if its policy allows it, or the agent's model if it selected none. */
export async function authorizeModel(
  auth: Pick<ModelAuth, "hasCredential">,
  { pluginId, section }: OverrideCaller,
  choice: ModelChoice,
): Promise<ModelCandidate> {
  const { config } = choice;
  const entry = getOwnProperty(config.plugins?.entries, pluginId);
  const policy = entry?.[section];
  const setting = `plugins.entries.${pluginId}.${section}`;
  const isOverride = Boolean(choice.provider?.trim() || choice.model?.trim());
  if (isOverride && policy?.allowModelOverride !== true) {
    throw new LlmError(
      "LLM_MODEL_OVERRIDE_DENIED",
      `Plugin "${pluginId}" cannot override the model. To allow it, set ${setting}.allowModelOverride to true`,
    );
  }

  if (isOverride) assertResolved(policy);
  if (section === "llm") assertResolved(config, ["plugins", "entries", pluginId, "llm", "allowedCompletionModels"]);
  await assertModelPolicy(auth, config, choice);
  const candidate = resolvePrimaryCandidate(choice, await findAgentModel(auth, choice));
  const matchesCandidate = (reference: string): boolean => {
    const [provider = "", ...model] = reference.trim().split("/");
    if (provider === "*" && model.length === 0) return true;
    return resolveProviderId(config, provider) === candidate.provider && model.join("/") === candidate.model;
  };
  const allowlists = {
    allowedModels: isOverride ? policy?.allowedModels : undefined,
    allowedCompletionModels: section === "llm" ? entry?.llm?.allowedCompletionModels : undefined,
  };
  for (const [key, allowlist] of Object.entries(allowlists)) {
    if (!allowlist || allowlist.some(matchesCandidate)) continue;
    throw new LlmError(
      "LLM_MODEL_NOT_ALLOWED",
      `The model ${candidate.provider}/${candidate.model} is not allowlisted for ${pluginId}. Add it to ${setting}.${key}`,
    );
  }
  return candidate;
}
