import {
  getErrorMessage,
  getOwnProperty,
  isRecord,
  type Json,
  type Logger,
  type PluginScope,
  type Registration,
  Registry,
  trimToUndefined,
} from "@oc/core";
import type { SessionEntry, Sessions } from "@oc/session-store";
import { AgentError, createRegistrationError } from "../errors.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import type { CleanupContext, PluginCleanups } from "./plugin-cleanups.ts";
import { stringifyPluginJson } from "./plugin-json.ts";

/** The argument of `api.session.state.registerSessionExtension`. */
export interface SessionExtension {
  /** The state is stored in `entry.pluginExtensions[pluginId][namespace]`. */
  namespace: string;
  description: string;
  /** Returns what `sessions.list` shows instead of `state`, or `undefined` to omit it. It must be synchronous. */
  project?(context: { sessionKey: string; sessionId?: string; state: Json }): Json | undefined;
  /** Called when a session is reset or deleted, and when the plugin is unloaded. Timeout 5 s; a failure is logged. */
  cleanup?(context: CleanupContext): unknown;
}

interface ExtensionId {
  pluginId: string;
  namespace: string;
}

export interface SessionExtensionsDeps {
  sessions: Pick<Sessions, "patchSessionEntry">;
  cleanups: Pick<PluginCleanups, "add">;
  hooks: Pick<HookBus, "run">;
  logger: Logger;
}

const toRecord = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
const getRegistryKey = ({ pluginId, namespace }: ExtensionId): string => JSON.stringify([pluginId, namespace]);

/** Returns a copy of the state that `entry` has for an extension. */
export function getExtensionState(
  entry: SessionEntry | null | undefined,
  pluginId: string,
  namespace: string,
): Json | undefined {
  const states = toRecord(getOwnProperty(toRecord(entry?.pluginExtensions), pluginId));
  return structuredClone(getOwnProperty(states, namespace)) as Json | undefined;
}

/** Returns a copy of `record` in which `key` has `value`, or is absent for `undefined`. An empty result is `undefined`. */
function withProperty(record: unknown, key: string, value: unknown): object | undefined {
  const entries = Object.entries({ ...toRecord(record), [key]: value }).filter(([, other]) => other !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The JSON state that plugins declare for sessions. It is in the session entry, and a reset removes it. */
export class SessionExtensions {
  readonly #deps: SessionExtensionsDeps;
  readonly #registry = new Registry<ExtensionId & { extension: SessionExtension }>((_, { namespace }) =>
    createRegistrationError(`The namespace "${namespace}" is already registered`),
  );

  constructor(deps: SessionExtensionsDeps) {
    this.#deps = deps;
  }

  /** Throws `AGENT_REGISTRATION_INVALID` for a missing or duplicate `namespace`. */
  register({ id: pluginId }: PluginScope, extension: SessionExtension): Registration {
    const namespace = trimToUndefined(extension?.namespace);
    if (!namespace) throw createRegistrationError("A session extension requires a namespace");
    const id = { pluginId, namespace };
    const registration = this.#registry.register(getRegistryKey(id), { ...id, extension });
    const cleanup = (context: CleanupContext): unknown => extension.cleanup?.(context);
    const removeCleanup = this.#deps.cleanups.add({ pluginId, name: namespace, cleanup });
    return {
      names: [namespace],
      remove() {
        registration.remove();
        removeCleanup();
      },
    };
  }

  /**
   * Replaces an extension's state, or removes it if `value` is `undefined`. Rejects with `AGENT_INVALID_INPUT` for an
   * unregistered namespace or a missing session, and as `stringifyPluginJson` throws.
   */
  async setState(target: SessionTarget, { pluginId, namespace }: ExtensionId, value: unknown): Promise<void> {
    const { sessions, hooks } = this.#deps;
    if (!this.#registry.has(getRegistryKey({ pluginId, namespace })))
      throw new AgentError("AGENT_INVALID_INPUT", `Plugin "${pluginId}" has no session extension "${namespace}"`);
    if (value !== undefined) stringifyPluginJson("value", value);
    const sessionEntry = await sessions.patchSessionEntry({
      ...target,
      preserveActivity: true,
      update({ pluginExtensions }) {
        const states = withProperty(getOwnProperty(toRecord(pluginExtensions), pluginId), namespace, value);
        return {
          pluginExtensions: withProperty(pluginExtensions, pluginId, states) as SessionEntry["pluginExtensions"],
        };
      },
    });
    if (!sessionEntry) throw new AgentError("AGENT_INVALID_INPUT", `There is no session "${target.sessionKey}"`);
    const patch = { key: target.sessionKey, pluginId, namespace, value };
    void hooks.run("session_patch", { sessionEntry, patch }, target);
  }

  /** Returns the projection of each registered extension that has state in `entry`. A failing one is logged and omitted. */
  project(sessionKey: string, entry: SessionEntry): (ExtensionId & { value: Json })[] {
    if (!entry.pluginExtensions) return [];
    return this.#registry.list().flatMap(({ pluginId, namespace, extension }) => {
      const state = getExtensionState(entry, pluginId, namespace);
      if (state === undefined) return [];
      try {
        const value = extension.project ? extension.project({ sessionKey, sessionId: entry.sessionId, state }) : state;
        if (value instanceof Promise) value.catch(() => {});
        if (value === undefined) return [];
        return [{ pluginId, namespace, value: JSON.parse(stringifyPluginJson("The result", value)) }];
      } catch (error) {
        this.#deps.logger.warn(`project of "${namespace}" of the plugin ${pluginId} failed: ${getErrorMessage(error)}`);
        return [];
      }
    });
  }
}
