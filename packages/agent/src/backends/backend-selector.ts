import { type Config, resolveAgentId } from "@oc/config";
import { getErrorMessage, normalizeId, trimToUndefined } from "@oc/core";
import { describeModel, type ModelCandidate } from "@oc/llm-host";
import type { ModelAuth } from "@oc/model-auth";
import type { SessionEntry } from "@oc/session-store";
import { AgentError } from "../errors.ts";
import type { RunParams } from "../run-types.ts";
import type { AgentHarness, CliBackend, DispatchQuery } from "./plugin-types.ts";
import { AUTO_BACKEND_ID, type BackendRegistry } from "./registry.ts";
import { type Backend, BUILT_IN_BACKEND_ID } from "./types.ts";

export interface BackendSelectorDeps {
  registry: BackendRegistry;
  auth: Pick<ModelAuth, "peekMode">;
  builtIn: Backend;
  adaptHarness(harness: AgentHarness): Backend;
  adaptCliBackend(definition: CliBackend): Backend;
}

export interface BackendSelection {
  backend: Backend;
  /** Differs from the requested model if a CLI backend was bypassed in favour of its `modelProvider`. */
  candidate: ModelCandidate;
}

type BackendParams = Pick<RunParams, "agentHarnessId" | "agentHarnessRuntimeOverride" | "cliBackendDispatch">;

function querySupport(
  harness: AgentHarness,
  { provider, model }: ModelCandidate,
  requestedRuntime: string,
): ReturnType<AgentHarness["supports"]> {
  try {
    return { ...harness.supports({ provider, modelId: model, requestedRuntime }) };
  } catch (error) {
    return { supported: false, reason: getErrorMessage(error) };
  }
}

/** Decides which backend runs a model. */
export class BackendSelector {
  readonly #deps: BackendSelectorDeps;

  constructor(deps: BackendSelectorDeps) {
    this.#deps = deps;
  }

  /**
   * Selects by precedence: a locked session entry, `params`, the config's `agentRuntime`, the highest harness
   * priority. Throws `AGENT_HARNESS_UNAVAILABLE` if a named harness cannot run the model.
   */
  select(candidate: ModelCandidate, params: BackendParams, entry: SessionEntry): BackendSelection {
    const lockedId = entry.modelSelectionLocked === true ? entry.agentHarnessId : undefined;
    const requestedId = [lockedId, params.agentHarnessRuntimeOverride, params.agentHarnessId]
      .map(normalizeId)
      .find(Boolean);
    const cliBackend = this.#findCliBackend(candidate);
    if (cliBackend && (!requestedId || requestedId === AUTO_BACKEND_ID || requestedId === cliBackend.id))
      return this.#selectCliOrBuiltIn(cliBackend, candidate, params);
    const id = requestedId || normalizeId(candidate.agentRuntime) || AUTO_BACKEND_ID;
    return {
      candidate,
      backend: id === AUTO_BACKEND_ID ? this.#selectByPriority(candidate) : this.#selectById(id, candidate),
    };
  }

  /** Implements `resolveCliBackendDispatchEligibility`. It refreshes no credential and starts no process. */
  resolveCliEligibility(config: Config, query: DispatchQuery): { provider: string } | undefined {
    const { model = "" } = query;
    const provider = normalizeId(query.provider);
    if (!provider) return undefined;
    const metadata = describeModel(config, { provider, model, profileId: trimToUndefined(query.authProfileId) });
    const candidate = { ...metadata, config, agentId: resolveAgentId(config, query) };
    const cliBackend = this.#findCliBackend(candidate);
    return cliBackend && this.#isSubscriptionEligible(cliBackend, candidate) ? { provider: cliBackend.id } : undefined;
  }

  #findCliBackend({ provider, agentRuntime }: ModelCandidate): CliBackend | undefined {
    const { registry } = this.#deps;
    const configured = registry.getCliBackend(normalizeId(agentRuntime));
    return (
      registry.getCliBackend(provider) ?? (normalizeId(configured?.modelProvider) === provider ? configured : undefined)
    );
  }

  #isSubscriptionEligible(cliBackend: CliBackend, { config, agentId, provider, profileId }: ModelCandidate): boolean {
    const getAuthMode = (id: string) => this.#deps.auth.peekMode({ config, agentId, profileId, provider: id });
    return (
      cliBackend.subscriptionAuthDispatch === true &&
      (getAuthMode(provider) ?? getAuthMode(cliBackend.id)) !== "api-key"
    );
  }

  #selectCliOrBuiltIn(cliBackend: CliBackend, candidate: ModelCandidate, params: BackendParams): BackendSelection {
    const { config, model, profileId, baseUrl, agentRuntime } = candidate;
    const usesCli =
      params.cliBackendDispatch === "subscription-auth"
        ? this.#isSubscriptionEligible(cliBackend, candidate)
        : !baseUrl || normalizeId(agentRuntime) === cliBackend.id;
    if (usesCli) return { backend: this.#deps.adaptCliBackend(cliBackend), candidate };
    const provider = !baseUrl && normalizeId(cliBackend.modelProvider);
    return {
      backend: this.#deps.builtIn,
      candidate: { ...candidate, ...(provider && describeModel(config, { provider, model, profileId })) },
    };
  }

  #selectById(id: string, candidate: ModelCandidate): Backend {
    if (id === BUILT_IN_BACKEND_ID) return this.#deps.builtIn;
    const harness = this.#deps.registry.getHarness(id);
    const support = harness && querySupport(harness, candidate, id);
    if (harness && support?.supported) return this.#deps.adaptHarness(harness);
    const reason = support ? (support.reason ?? "the model is not supported") : "no plugin has registered this id";
    throw new AgentError(
      "AGENT_HARNESS_UNAVAILABLE",
      `The harness "${id}" cannot run ${candidate.provider}/${candidate.model}: ${reason}`,
    );
  }

  #selectByPriority(candidate: ModelCandidate): Backend {
    const [best] = this.#deps.registry
      .listHarnesses()
      .map((harness) => ({ ...querySupport(harness, candidate, AUTO_BACKEND_ID), harness }))
      .filter(({ supported }) => supported)
      .sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
    return best ? this.#deps.adaptHarness(best.harness) : this.#deps.builtIn;
  }
}
