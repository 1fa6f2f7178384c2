import {
  BoundedMap,
  getErrorMessage,
  type Logger,
  type PluginScope,
  type Registration,
  Registry,
  systemClock,
  trimToUndefined,
  withTimeout,
} from "@oc/core";
import { type AgentError, createRegistrationError } from "../errors.ts";
import type { RunSession } from "../settings/run-session.ts";
import type { ContextEngine, ContextEngineFactory } from "./types.ts";

/** The value of `plugins.slots.contextEngine` that selects no engine. */
const NO_ENGINE_ID = "legacy";
const DISPOSE_TIMEOUT_MS = 5000;
const MAX_BOOTSTRAPPED_SESSIONS = 10_000;

/** The engine of one agent. */
export interface EngineInstance {
  scope: PluginScope;
  engine: ContextEngine;
  /** The ids of the sessions for which `bootstrap` has run. */
  bootstrappedSessions: BoundedMap<string, true>;
}

interface EngineEntry {
  scope: PluginScope;
  factory: ContextEngineFactory;
  instancesByAgent: Map<string, Promise<EngineInstance>>;
}

function createDuplicateIdError(id: string): AgentError {
  return createRegistrationError(`The context engine id "${id}" is taken`);
}

/** Stores context engine factories, and creates one engine per agent on first use. */
export class ContextEngineRegistry {
  readonly #entries = new Registry<EngineEntry>(createDuplicateIdError);
  readonly #logger: Logger;

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** Implements `api.registerContextEngine`. Throws `AGENT_REGISTRATION_INVALID` for a blank, reserved or duplicate id. */
  register(scope: PluginScope, engineId: string, factory: ContextEngineFactory): Registration {
    const id = trimToUndefined(engineId);
    if (!id || typeof factory !== "function")
      throw createRegistrationError("A context engine needs an id and a factory function");
    if (id === NO_ENGINE_ID) throw createDuplicateIdError(id);
    const entry: EngineEntry = { scope, factory, instancesByAgent: new Map() };
    const { names, remove } = this.#entries.register(id, entry);
    return {
      names,
      remove: () => {
        remove();
        void this.#disposeInstances(entry);
      },
    };
  }

  /** Returns the configured engine of the session's agent, if any. A failed creation is retried on the next call. */
  getInstance({ config, agentId, agentDir, workspaceDir }: RunSession): Promise<EngineInstance> | undefined {
    const id = trimToUndefined(config.plugins?.slots?.contextEngine) ?? NO_ENGINE_ID;
    if (id === NO_ENGINE_ID) return undefined;
    const entry = this.#entries.get(id);
    if (!entry)
      return Promise.reject(new Error(`plugins.slots.contextEngine is "${id}", which no plugin has registered`));
    const { scope, factory, instancesByAgent } = entry;
    const instance = instancesByAgent.getOrInsertComputed(agentId, async () => ({
      scope,
      engine: await factory({ config, agentDir, workspaceDir }),
      bootstrappedSessions: new BoundedMap(MAX_BOOTSTRAPPED_SESSIONS),
    }));
    instance.catch(() => instancesByAgent.delete(agentId));
    return instance;
  }

  async close(): Promise<void> {
    await Promise.all(this.#entries.list().map((entry) => this.#disposeInstances(entry)));
  }

  async #disposeInstances({ scope, instancesByAgent }: EngineEntry): Promise<void> {
    const disposals = Array.from(instancesByAgent.values(), async (instance) => (await instance).engine.dispose?.());
    instancesByAgent.clear();
    try {
      await withTimeout(systemClock, DISPOSE_TIMEOUT_MS, Promise.all(disposals));
    } catch (error) {
      this.#logger.warn(`Cannot dispose the context engine of plugin "${scope.id}": ${getErrorMessage(error)}`);
    }
  }
}
