import { type Config, type ConfigService, getDefaultAgentId } from "@oc/config";
import { errorCode, getErrorMessage, getOwnProperty, trimToUndefined } from "@oc/core";
import {
  DEFAULT_MODEL,
  getConfiguredModels,
  listDefaultModels,
  type ModelAuth,
  parseReference,
  resolveProviderId,
} from "@oc/model-auth";
import { assertAllowedByPolicy } from "./authorize-model.ts";

interface ModelName {
  provider: string;
  model: string;
}

interface AgentQuery {
  /** Default: the current config. */
  cfg?: Config;
  /** Default: the default agent. */
  agentId?: string;
}

/** `api.runtime.modelConfig`. Its functions are synchronous, and send no request. */
export interface PluginModelConfig {
  /** Returns the model of the agent's turns. */
  resolveDefaultModelForAgent(params: AgentQuery): ModelName;
  /** Resolves the reference or alias `raw`. Returns `error` if it is malformed, or not in the agent's `modelPolicy.allow`. */
  resolveAllowedModelRef(
    params: AgentQuery & { raw: string; defaultProvider?: string },
  ): { ref: ModelName; key: string } | { error: string };
  /** Returns the `agentRuntime` that the config sets for the model, else for its provider. It is empty if there is none. */
  resolveModelRuntimePolicy(params: { config?: Config; provider?: string; modelId?: string }): {
    policy?: { id?: string };
    source?: "model" | "provider";
  };
}

/** A member of `api.runtime.agent`. */
export interface PluginCatalogTargets {
  /** Returns the first of `modelIds` that the config routes to `agentRuntime` and allows for the agent. */
  resolveSessionCatalogCreateTarget(params: {
    config?: Config;
    requestedAgentId?: string;
    provider: string;
    modelIds: readonly string[];
    agentRuntime: string;
  }): { model: string; agentRuntime: string } | undefined;
}

export function createModelConfig(
  auth: Pick<ModelAuth, "peekMode" | "providers">,
  { current }: Pick<ConfigService, "current">,
): { modelConfig: PluginModelConfig; catalogTargets: PluginCatalogTargets } {
  const modelConfig: PluginModelConfig = {
    resolveDefaultModelForAgent({ cfg: config = current(), agentId = getDefaultAgentId(config) } = {}) {
      const { primary } = getConfiguredModels(config, agentId);
      const ref = primary
        ? parseReference(config, primary, DEFAULT_MODEL.provider)
        : listDefaultModels(auth).find(({ provider }) => auth.peekMode({ config, agentId, provider }));
      const { provider, model } = ref ?? DEFAULT_MODEL;
      return { provider, model };
    },

    resolveAllowedModelRef({ cfg: config = current(), agentId = getDefaultAgentId(config), raw, defaultProvider }) {
      const agentModel = modelConfig.resolveDefaultModelForAgent({ cfg: config, agentId });
      try {
        const { provider, model } = parseReference(config, raw, defaultProvider ?? agentModel.provider);
        assertAllowedByPolicy(config, { config, agentId, provider, model, fallbacks: [] }, agentModel);
        return { ref: { provider, model }, key: `${provider}/${model}` };
      } catch (error) {
        if (!errorCode(error)?.startsWith("LLM_")) throw error;
        return { error: getErrorMessage(error) };
      }
    },

    resolveModelRuntimePolicy({ config = current(), provider: name = "", modelId = "" }) {
      const provider = resolveProviderId(config, name);
      const candidates = [
        { source: "model", policy: config.agents?.defaults?.models?.[`${provider}/${modelId}`]?.agentRuntime },
        { source: "provider", policy: getOwnProperty(config.models?.providers, provider)?.agentRuntime },
      ] as const;
      return candidates.find(({ policy }) => trimToUndefined(policy?.id)) ?? {};
    },
  };

  const catalogTargets: PluginCatalogTargets = {
    resolveSessionCatalogCreateTarget({ config, requestedAgentId: agentId, provider, modelIds, agentRuntime }) {
      const modelId = modelIds.find(
        (id) =>
          modelConfig.resolveModelRuntimePolicy({ config, provider, modelId: id }).policy?.id === agentRuntime &&
          "ref" in modelConfig.resolveAllowedModelRef({ cfg: config, agentId, raw: `${provider}/${id}` }),
      );
      return modelId ? { model: `${provider}/${modelId}`, agentRuntime } : undefined;
    },
  };
  return { modelConfig, catalogTargets };
}
