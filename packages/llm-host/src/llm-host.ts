import type { ConfigService } from "@oc/config";
import {
  type AssistantMessage,
  type Clock,
  type Env,
  type Logger,
  type Observer,
  type PluginScope,
  silentLogger,
  silentObserver,
  systemClock,
} from "@oc/core";
import { findAgentModel, type ModelAuth, type RuntimeAuth } from "@oc/model-auth";
import { assertModelPolicy, authorizeModel, type OverrideCaller } from "./authorize-model.ts";
import {
  type ModelCandidate,
  type ModelChoice,
  OFFLINE_MODEL_ID,
  resolveCandidates,
  toCandidate,
} from "./candidates.ts";
import { bindCompletions } from "./complete.ts";
import { LlmError } from "./errors.ts";
import { createLocalServices } from "./local-service/services.ts";
import { createCallMeter, type UsageRecord } from "./metering.ts";
import { createModelCatalogs } from "./model-catalogs.ts";
import { createModelConfig, type PluginCatalogTargets, type PluginModelConfig } from "./model-config.ts";
import type { Transport } from "./port.ts";
import { createRequestSender, type ModelRequest, resolveTransport } from "./request-sender.ts";
import { createOutputFormatFactory } from "./structured-output.ts";
import { completeAsSubagent, type PluginSubagentCompletions } from "./subagent-complete.ts";
import { createThinking, type PluginThinking, resolveDefaultLevel } from "./thinking.ts";
import type { ThinkingLevel } from "./thinking-levels.ts";
import type { PluginLlm, SessionBinding } from "./types.ts";

/** The dependencies of `createLlmHost`. */
export interface LlmHostDeps {
  config: Pick<ConfigService, "current">;
  auth: ModelAuth;
  /** Keyed by the value of a provider's `api`. */
  transports: Readonly<Record<string, Transport>>;
  /** Serves the turns of an agent that has no model. Without it, those turns fail. `complete` never uses it. */
  fallbackTransport?: Transport;
  env?: Env;
  clock?: Clock;
  logger?: Logger;
  observer?: Observer;
  /** Called after each completed model call. It must not throw. */
  onUsage?(record: UsageRecord): void;
  /** For the health probes of local services. */
  fetch?: typeof globalThis.fetch;
}

/** The model service for hosts and the agent. */
export interface LlmHost {
  /** Whether the agent has a configured model, or a vendor's default model has a credential. An invalid setting counts. */
  hasModel(choice: ModelChoice): Promise<boolean>;
  /** Returns the models to attempt for one turn, in order. An unreachable candidate fails only in `generate`. */
  resolveModels(choice: ModelChoice): Promise<[ModelCandidate, ...ModelCandidate[]]>;
  /** Returns the selected model. Rejects with `LLM_MODEL_OVERRIDE_DENIED` or `LLM_MODEL_NOT_ALLOWED` per the plugin's policy. */
  authorizeModel(caller: OverrideCaller, choice: ModelChoice): Promise<ModelCandidate>;
  /**
   * Streams one reply. If the provider rejects an auth profile, it enters a cooldown and the next one is tried. No
   * request is sent while a rate limit or `Retry-After` lasts. Rejects with the signal's reason, a `FailoverError`, or
   * a coded error if no request could be sent. The last two allow a fallback.
   */
  generate(candidate: ModelCandidate, request: ModelRequest): Promise<AssistantMessage>;
  /** Rejects as `generate` would if the provider, its transport or its credential is missing. It sends no model request. */
  check(candidate: ModelCandidate): Promise<void>;
  /** Returns the credential that `generate` would try first, for a harness. */
  resolveAuth(candidate: ModelCandidate): Promise<RuntimeAuth>;
  /** Rejects with `LLM_MODEL_NOT_ALLOWED` if the current `modelPolicy.allow` forbids an override in `choice`. */
  assertModelPolicy(choice: ModelChoice): Promise<void>;
  /** Returns the thinking level for a turn that specifies none. */
  getDefaultThinkingLevel(candidate: ModelCandidate): ThinkingLevel;
  thinking: PluginThinking;
  modelConfig: PluginModelConfig;
  catalogTargets: PluginCatalogTargets;
  forPlugin(scope: PluginScope): PluginLlm;
  /** Returns a `complete` for the plugin's context engine, bound to one session's agent. */
  forContextEngine(scope: PluginScope, session: SessionBinding): Pick<PluginLlm, "complete" | "stream">;
  forSubagents(scope: PluginScope): PluginSubagentCompletions;
  /** Aborts the requests in progress with `LLM_CLOSED`, and stops the local services. */
  close(): Promise<void>;
}

/** Creates the model service. Transports and local services start on first use. */
export function createLlmHost(options: LlmHostDeps): LlmHost {
  const {
    config,
    auth,
    fallbackTransport,
    env = process.env,
    clock = systemClock,
    logger = silentLogger,
    fetch,
  } = options;
  const closing = new AbortController();
  const services = createLocalServices({ env, clock, logger, fetch, closing: closing.signal });
  const { transports } = options;
  const sendRequest = createRequestSender({
    auth,
    transports,
    fallbackTransport,
    services,
    meterCall: createCallMeter(options.observer ?? silentObserver, options.onUsage),
    clock,
    closing: closing.signal,
  });
  const applyCatalog = createModelCatalogs({ auth, env, clock, logger, closing: closing.signal });
  const createOutputFormat = createOutputFormatFactory();
  const completeDeps = {
    sendRequest,
    applyCatalog,
    createOutputFormat,
    auth,
    config,
    clock,
    logger,
    closing: closing.signal,
  };

  return {
    hasModel: (choice) => findAgentModel(auth, choice).then(Boolean, () => true),

    async resolveModels(choice) {
      const agentModel = await findAgentModel(auth, choice);
      if (agentModel || !fallbackTransport || choice.provider || choice.model) {
        const [first, ...fallbacks] = resolveCandidates(choice, agentModel);
        return Promise.all([applyCatalog(first), ...fallbacks.map(applyCatalog)]);
      }
      return [
        { ...toCandidate(choice, { provider: OFFLINE_MODEL_ID, model: OFFLINE_MODEL_ID }), api: OFFLINE_MODEL_ID },
      ];
    },

    assertModelPolicy: (choice) => assertModelPolicy(auth, config.current(), choice),
    authorizeModel: (caller, choice) => authorizeModel(auth, caller, choice).then(applyCatalog),
    generate: (candidate, request) => sendRequest(candidate, request, { rotateProfiles: true }),

    async check(candidate) {
      resolveTransport(transports, auth.providers, candidate);
      await auth.resolve(candidate);
    },

    async resolveAuth(candidate) {
      const { provider, model: id, api } = candidate;
      return auth.prepare(candidate.config, { provider, id, api }, await auth.resolve(candidate));
    },

    getDefaultThinkingLevel: (candidate) => resolveDefaultLevel(auth.providers, candidate),
    thinking: createThinking(auth.providers, config),
    ...createModelConfig(auth, config),

    forPlugin: ({ id }) => ({
      ...bindCompletions(completeDeps, id),
      acquireLocalService: (target, signal) => services.acquire(config.current(), target, signal ?? undefined),
    }),

    forContextEngine: ({ id }, session) => bindCompletions(completeDeps, id, session),
    forSubagents: ({ id }) => ({ complete: (params) => completeAsSubagent(completeDeps, id, params) }),

    async close() {
      closing.abort(new LlmError("LLM_CLOSED", "The host is closed"));
      await Promise.all([services, ...Object.values(transports)].map((resource) => resource.close?.()));
    },
  };
}
