import { getDefaultAgentId } from "@oc/config";
import {
  createProviderPool,
  findFirstPositive,
  normalizeAgentId,
  OcError,
  type PluginScope,
  type ProviderPool,
  trimToUndefined,
} from "@oc/core";
import { resolveProviderId } from "@oc/model-auth";
import { Attachment } from "./attachment.ts";
import type { Deps, MediaUnderstandingDeps } from "./deps.ts";
import { selectEntries, supportsImageInput } from "./entries.ts";
import { createUnsupportedError, describeImage } from "./run-entry.ts";
import { DEFAULTS, runFile } from "./run-file.ts";
import type { AgentContext, AgentSelector, MediaUnderstandingProvider, PluginMediaUnderstanding } from "./types.ts";
import { createVisionMethods } from "./vision.ts";

const OPTIONAL_METHODS = ["resolveAuth", "describeImage", "transcribeAudio", "describeVideo", "extractStructured"];

export interface MediaUnderstanding extends Pick<ProviderPool<MediaUnderstandingProvider>, "register" | "close"> {
  /** The usage of model calls is attributed to `scope`. */
  forPlugin(scope?: PluginScope): PluginMediaUnderstanding;
}

/** Creates the service behind `api.runtime.mediaUnderstanding`. */
export function createMediaUnderstanding(options: MediaUnderstandingDeps): MediaUnderstanding {
  const pool = createProviderPool(options, [], OPTIONAL_METHODS);
  const deps = { ...options, pool };
  return { register: pool.register, close: pool.close, forPlugin: (scope) => createPluginApi(deps, scope?.id) };
}

function createPluginApi(deps: Deps, pluginId: string | undefined): PluginMediaUnderstanding {
  const { configFor = (cfg) => cfg ?? {}, agentDirOf, llm, pool } = deps;

  function resolveAgent(selector: AgentSelector): AgentContext {
    const cfg = configFor(selector.cfg);
    const agentId = selector.agentId ? normalizeAgentId(selector.agentId) : getDefaultAgentId(cfg);
    return { cfg, agentId, agentDir: selector.agentDir ?? agentDirOf(cfg, agentId), pluginId };
  }

  function resolveProvider(
    { cfg }: AgentContext,
    request: AgentSelector & { provider: string },
  ): { provider: string; timeoutMs: number } {
    if (!trimToUndefined(request.provider))
      throw new OcError("UNDERSTANDING_INVALID_INPUT", "provider must be a non-empty string");
    const provider = resolveProviderId(cfg, pool.find(request.provider)?.id ?? request.provider);
    return { provider, timeoutMs: findFirstPositive(request.timeoutMs) ?? 30_000 };
  }

  const runRequest: PluginMediaUnderstanding["runFile"] = async (request) =>
    runFile(deps, resolveAgent(request), request);

  return {
    async resolveAudioInputBudget(params = {}) {
      const agent = resolveAgent(params);
      const { enabled, maxBytes = DEFAULTS.audio.maxBytes } = agent.cfg.tools?.media?.audio ?? {};
      if (enabled === false) return { enabled: false };
      const limits = (await selectEntries(deps, agent, "audio", undefined)).map((entry) => entry.maxBytes ?? maxBytes);
      return { enabled: true, maxBytes: limits.length > 0 ? Math.max(...limits) : maxBytes };
    },

    runFile: runRequest,
    describeImageFile: (request) => runRequest({ ...request, capability: "image" }),
    describeVideoFile: (request) => runRequest({ ...request, capability: "video" }),
    transcribeAudioFile: (request) => runRequest({ ...request, capability: "audio" }),

    async describeImageFileWithModel(request) {
      const agent = resolveAgent(request);
      const { model, prompt, maxTokens } = request;
      const limits = { minBytes: 1, maxBytes: agent.cfg.tools?.media?.image?.maxBytes ?? DEFAULTS.image.maxBytes };
      const entry = { ...resolveProvider(agent, request), ...limits, model, prompt, maxTokens };
      return describeImage(deps, agent, new Attachment(deps, agent.cfg, request), entry);
    },

    async extractStructuredWithModel(request) {
      if (!request.input?.some((part) => part.type === "image"))
        throw new OcError("UNDERSTANDING_INVALID_INPUT", "Structured extraction needs at least one image in input");
      const agent = resolveAgent(request);
      const { provider, timeoutMs } = resolveProvider(agent, request);
      const reader =
        pool.find(provider) ??
        (llm && supportsImageInput(agent.cfg, provider, request.model) ? createVisionMethods(llm) : undefined);
      const extract = reader?.extractStructured?.bind(reader);
      if (!extract) throw createUnsupportedError(provider, "structured extraction");
      return pool.attempt({ name: provider, timeoutMs }, (signal) =>
        extract({ ...request, ...agent, provider, timeoutMs, signal }),
      );
    },
  };
}
