import type { ConfigService } from "@oc/config";
import {
  BoundedMap,
  type Clock,
  getErrorMessage,
  type Logger,
  type PluginScope,
  type Registration,
  Registry,
  trimToUndefined,
  withTimeout,
} from "@oc/core";
import { createRegistrationError } from "../errors.ts";
import { isPromptInjectionDenied } from "../hooks/permissions.ts";
import { warnOnChange } from "../settings/warn-on-change.ts";
import type { MemoryCapability, MemoryPromptBuilder, MemoryPromptParams, MemoryPromptPreparation } from "./types.ts";

const PREPARATION_TIMEOUT_MS = 15_000;
const MAX_PREPARED_SESSIONS = 1000;

interface MemoryRegistryDeps {
  config: Pick<ConfigService, "current">;
  clock: Clock;
  logger: Logger;
}

function createPluginRegistry<Entry>(kind: string): Registry<Entry> {
  return new Registry((id) => createRegistrationError(`The plugin ${id} already has a ${kind}`));
}

function requireFunction<Callback>(method: string, callback: Callback): Callback {
  if (typeof callback === "function") return callback;
  throw createRegistrationError(`${method} requires a function`);
}

function requireLines(lines: unknown): readonly string[] {
  if (Array.isArray(lines) && lines.every((line) => typeof line === "string")) return lines;
  throw new TypeError("it must return an array of strings");
}

const copyParams = (params: MemoryPromptParams): MemoryPromptParams => ({
  ...params,
  availableTools: new Set(params.availableTools),
});

/** Stores the plugins' memory registrations, and builds their section of the system prompt. */
export class MemoryRegistry {
  readonly #deps: MemoryRegistryDeps;
  readonly #capabilities = new Map<string, MemoryCapability>();
  readonly #supplements = createPluginRegistry<MemoryPromptBuilder>("memory prompt supplement");
  readonly #preparations = createPluginRegistry<MemoryPromptPreparation>("memory prompt preparation");
  /** The results of the preparations in each session's latest run, by session key and plugin id. */
  readonly #preparedLines = new BoundedMap<string | undefined, Map<string, readonly string[]>>(MAX_PREPARED_SESSIONS);
  #activePluginId: string | undefined;

  constructor(deps: MemoryRegistryDeps) {
    this.#deps = deps;
  }

  /** The registered capabilities, by plugin id. */
  get capabilities(): ReadonlyMap<string, MemoryCapability> {
    return this.#capabilities;
  }

  /** Whether no registration can add lines. */
  get isEmpty(): boolean {
    return !this.#activePluginId && this.#listPluginIds().length === 0;
  }

  /** Makes `pluginId` the memory plugin, whose capability alone is used. Returns the function that undoes it. */
  activate(pluginId: string): () => void {
    this.#activePluginId = pluginId;
    return () => {
      if (this.#activePluginId === pluginId) this.#activePluginId = undefined;
    };
  }

  /** Implements `api.registerMemoryCapability`. A plugin's second capability replaces its first. */
  registerCapability({ id }: PluginScope, capability: MemoryCapability): Registration {
    this.#capabilities.set(id, capability);
    return { names: [id], remove: () => void this.#capabilities.delete(id) };
  }

  /** Implements `api.registerMemoryPromptSupplement`. Throws `AGENT_REGISTRATION_INVALID` for a plugin's second. */
  registerSupplement({ id }: PluginScope, builder: MemoryPromptBuilder): Registration {
    return this.#supplements.register(id, requireFunction("registerMemoryPromptSupplement", builder));
  }

  /** Implements `api.registerMemoryPromptPreparation`. Throws `AGENT_REGISTRATION_INVALID` for a plugin's second. */
  registerPreparation({ id }: PluginScope, prepare: MemoryPromptPreparation): Registration {
    return this.#preparations.register(id, requireFunction("registerMemoryPromptPreparation", prepare));
  }

  /** Runs the preparations concurrently, and then returns the result of `buildSection`. */
  async prepareSection(params: MemoryPromptParams): Promise<string | undefined> {
    const createTimeoutError = (): Error => new Error(`it timed out after ${PREPARATION_TIMEOUT_MS} ms`);
    const runPreparation = async (id: string): Promise<[string, readonly string[]]> => {
      try {
        const preparing = this.#canInject(id) ? this.#preparations.get(id)?.(copyParams(params)) : [];
        const lines = await withTimeout(this.#deps.clock, PREPARATION_TIMEOUT_MS, preparing, createTimeoutError);
        return [id, requireLines(lines)];
      } catch (error) {
        return [id, this.#reportFailure(id, error)];
      }
    };
    const results = await Promise.all(this.#preparations.listIds().map(runPreparation));
    this.#preparedLines.set(params.agentSessionKey, new Map(results));
    return this.buildSection(params);
  }

  /** Returns the capability's lines, then the others by plugin id. Prepared lines are those of `agentSessionKey`. */
  buildSection(params: MemoryPromptParams): string | undefined {
    const callBuilder = (id: string, builder: MemoryPromptBuilder | undefined): readonly string[] => {
      try {
        return builder && this.#canInject(id) ? requireLines(builder(copyParams(params))) : [];
      } catch (error) {
        return this.#reportFailure(id, error);
      }
    };
    const activeId = this.#activePluginId ?? "";
    const isSelected = (this.#deps.config.current().plugins?.slots?.memory ?? activeId) === activeId;
    const capability = isSelected ? this.#capabilities.get(activeId) : undefined;
    const prepared = this.#preparedLines.get(params.agentSessionKey);
    const lines = [
      callBuilder(activeId, capability?.promptBuilder && ((copy) => capability.promptBuilder?.(copy) ?? [])),
      ...this.#listPluginIds().flatMap((id) => [callBuilder(id, this.#supplements.get(id)), prepared?.get(id) ?? []]),
    ];
    return trimToUndefined(lines.flat().join("\n"));
  }

  #listPluginIds(): string[] {
    return [...new Set([...this.#supplements.listIds(), ...this.#preparations.listIds()])].sort();
  }

  /** Applies the plugin's `hooks.allowPromptInjection`. An unresolved value denies. */
  #canInject(id: string): boolean {
    const isAllowed = !isPromptInjectionDenied(this.#deps.config.current(), id);
    const warning = `Omitted the memory prompt of the plugin ${id}: plugins.entries.${id}.hooks.allowPromptInjection denies it`;
    warnOnChange(this.#deps.logger, `memory:${id}`, isAllowed ? undefined : warning);
    return isAllowed;
  }

  #reportFailure(id: string, error: unknown): string[] {
    this.#deps.logger.warn(`Omitted the memory prompt of the plugin ${id}: ${getErrorMessage(error)}`);
    return [];
  }
}
