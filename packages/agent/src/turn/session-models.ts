import type { Config } from "@oc/config";
import { errorCode, getOwnProperty, type Usage } from "@oc/core";
import {
  computeCostUsd,
  describeModel,
  type LlmHost,
  type ModelCandidate,
  normalizeThinkingLevel,
  type ThinkingLevel,
} from "@oc/llm-host";
import type { SessionEntry } from "@oc/session-store";
import type { BackendSelector } from "../backends/backend-selector.ts";
import { BUILT_IN_BACKEND_ID } from "../backends/types.ts";
import { AgentError } from "../errors.ts";
import { selectModel } from "./select-model.ts";

const EMPTY_ENTRY: SessionEntry = { sessionId: "", updatedAt: 0 };

interface AgentQuery {
  config: Config;
  agentId: string;
}

/** A model as a session's next turn would use it. */
export interface SessionModel extends Pick<ModelCandidate, "provider" | "model" | "profileId" | "contextTokens"> {
  thinkingLevel: ThinkingLevel;
  /** The levels that the model supports. */
  thinkingLevels: ThinkingLevel[];
}

/** Describes and validates the models that a user can select for a session. It sends no model request. */
export interface SessionModels {
  /** Returns the model that `entry` selects, else the agent's. */
  resolve(query: AgentQuery & { entry?: SessionEntry }): Promise<SessionModel>;
  /**
   * Returns the model that the reference or alias `name` denotes. Rejects with `AGENT_MODEL_REJECTED`, whose message a
   * chat may receive, if it is unknown, has no credential or is not in `modelPolicy.allow`.
   */
  select(query: AgentQuery, name: string): Promise<SessionModel>;
  /** Returns the references of the models that the config names and the agent's `modelPolicy.allow` permits. */
  list(query: AgentQuery): Promise<string[]>;
  /** Returns the cost in US dollars, or `undefined` if the config has no price for the model. */
  computeCostUsd(config: Config, call: { provider: string; model: string; usage: Usage }): number | undefined;
  normalizeThinkingLevel: typeof normalizeThinkingLevel;
}

/** A bare id may be a typing error or another vendor's model, so it must be one that the config or a catalog lists. */
function isKnownName({ config, provider, model, pluginModel }: ModelCandidate, name: string): boolean {
  const listed = getOwnProperty(config.models?.providers, provider)?.models;
  return (
    name !== model ||
    name.includes("/") ||
    Boolean(pluginModel) ||
    !listed?.length ||
    listed.some(({ id }) => id === model)
  );
}

export function createSessionModels(llm: LlmHost, backends: Pick<BackendSelector, "select">): SessionModels {
  function toSessionModel(candidate: ModelCandidate, entry?: SessionEntry): SessionModel {
    const { provider, model, profileId, contextTokens, pluginModel } = candidate;
    const { levels } = llm.thinking.resolveThinkingPolicy({
      provider,
      model,
      catalog: pluginModel && [{ ...pluginModel, provider }],
    });
    const thinkingLevel = normalizeThinkingLevel(entry?.thinkingLevel) ?? llm.getDefaultThinkingLevel(candidate);
    return { provider, model, profileId, contextTokens, thinkingLevel, thinkingLevels: levels.map(({ id }) => id) };
  }

  return {
    normalizeThinkingLevel,
    computeCostUsd: (config, { provider, model, usage }) =>
      computeCostUsd(describeModel(config, { provider, model }), usage),

    async resolve({ entry = EMPTY_ENTRY, ...query }) {
      const [candidate] = await llm.resolveModels({ ...selectModel({}, entry), ...query });
      return toSessionModel(candidate, entry);
    },

    async select(query, name) {
      const createRejection = (reason: string, cause?: unknown) =>
        new AgentError("AGENT_MODEL_REJECTED", `That model ${reason}`, { cause });
      const choice = { ...query, model: name, fallbacks: [] };
      let candidate: ModelCandidate;
      try {
        await llm.assertModelPolicy(choice);
        [candidate] = await llm.resolveModels(choice);
        if (backends.select(candidate, {}, EMPTY_ENTRY).backend.id === BUILT_IN_BACKEND_ID) await llm.check(candidate);
      } catch (error) {
        const code = errorCode(error);
        if (code?.startsWith("DB_")) throw error;
        throw createRejection(
          code === "LLM_MODEL_NOT_ALLOWED" ? "is not allowed" : `is not available (${code})`,
          error,
        );
      }
      if (!isKnownName(candidate, name)) throw createRejection("is unknown");
      return toSessionModel(candidate);
    },

    async list(query) {
      const { agents, models } = query.config;
      const names = new Set([
        ...(await llm.resolveModels(query)).map(({ provider, model }) => `${provider}/${model}`),
        ...Object.keys(agents?.defaults?.models ?? {}).filter((name) => !name.endsWith("*")),
        ...Object.entries(models?.providers ?? {}).flatMap(
          ([id, provider]) => provider.models?.map((model) => `${id}/${model.id}`) ?? [],
        ),
      ]);
      const results = await Promise.allSettled(
        [...names].map((model) => llm.assertModelPolicy({ ...query, model, fallbacks: [] })),
      );
      return [...names].filter((_, index) => results[index]?.status === "fulfilled");
    },
  };
}
