import { normalizeId, type PluginScope, type Registration, Registry, trimToUndefined } from "@oc/core";
import type { OwnerRegistry } from "@oc/session-store";
import { type AgentError, createRegistrationError } from "../errors.ts";
import type { AgentHarness, CliBackend } from "./plugin-types.ts";
import { BUILT_IN_BACKEND_ID } from "./types.ts";

/** The harness id that selects by priority. */
export const AUTO_BACKEND_ID = "auto";

const createDuplicateIdError = (id: string): AgentError => createRegistrationError(`The id "${id}" is taken`);

/** `releaseOwnership` is the result of the `OwnerRegistry` call, which is `undefined` if `id` already has an owner. */
function registerOwned<Entry>(
  registry: Registry<Entry>,
  id: string,
  entry: Entry,
  releaseOwnership: (() => void) | undefined,
): Registration {
  if (!releaseOwnership) throw createDuplicateIdError(id);
  const { names, remove } = registry.register(id, entry);
  return {
    names,
    remove() {
      releaseOwnership();
      remove();
    },
  };
}

/** Stores harnesses and CLI backends. The plugin that registers one becomes the owner of the sessions locked to it. */
export class BackendRegistry {
  readonly #harnesses = new Registry<AgentHarness>(createDuplicateIdError);
  readonly #cliBackends = new Registry<CliBackend>(createDuplicateIdError);
  readonly #owners: OwnerRegistry;

  constructor(owners: OwnerRegistry) {
    this.#owners = owners;
  }

  /** Implements `api.registerAgentHarness`. Throws `AGENT_REGISTRATION_INVALID` if it is malformed or its id is taken. */
  registerHarness(scope: PluginScope, harness: AgentHarness): Registration {
    const id = normalizeId(harness?.id);
    if (!id || typeof harness.supports !== "function" || typeof harness.runAttempt !== "function")
      throw createRegistrationError("A harness needs an id, a supports function and a runAttempt function");
    if (id === BUILT_IN_BACKEND_ID || id === AUTO_BACKEND_ID)
      throw createRegistrationError(`The id "${id}" is reserved`);
    return registerOwned(this.#harnesses, id, harness, this.#owners.registerHarness(scope.id, harness));
  }

  /** Implements `api.registerCliBackend`. Throws `AGENT_REGISTRATION_INVALID` if it is malformed or its id is taken. */
  registerCliBackend(scope: PluginScope, backend: CliBackend): Registration {
    const id = normalizeId(backend?.id);
    if (!id || !trimToUndefined(backend.config?.command))
      throw createRegistrationError("A CLI backend needs an id and a config.command");
    return registerOwned(this.#cliBackends, id, { ...backend, id }, this.#owners.registerCliBackend(scope.id, backend));
  }

  getHarness(id: string): AgentHarness | undefined {
    return this.#harnesses.get(id);
  }

  listHarnesses(): AgentHarness[] {
    return this.#harnesses.list();
  }

  getCliBackend(id: string): CliBackend | undefined {
    return this.#cliBackends.get(id);
  }
}
