import { normalizeId, Registry } from "@oc/core";
import { stripAgentPrefix } from "../entry/address.ts";
import { createSessionError } from "../errors.ts";
import type { SessionEntry } from "../types.ts";

/** Records the plugin that owns each harness and CLI backend. Ids are trimmed and compared case-insensitively. */
export interface OwnerRegistry {
  /** Returns the function that unregisters, or `undefined` if the id is already registered. */
  registerHarness(
    pluginId: string,
    harness: { id: string; delegatedExecutionPluginIds?: readonly string[] },
  ): Unregister | undefined;
  /** Returns the function that unregisters, or `undefined` if the id is already registered. */
  registerCliBackend(pluginId: string, backend: { id: string }): Unregister | undefined;
  getHarnessOwner(id: string): string | undefined;
  getCliBackendOwner(id: string): string | undefined;
}

/** The calling plugin's id. It is undefined for the host and the SDK functions, to which no ownership rule applies. */
export type CallerId = string | undefined;

type Unregister = () => void;

interface OwnerRecord {
  pluginId: string;
  delegates: readonly string[];
}

const createDuplicateError = (id: string): Error => createSessionError("EXISTS", `An owner of "${id}" already exists`);

function registerOwner(registry: Registry<OwnerRecord>, rawId: string, owner: OwnerRecord): Unregister | undefined {
  const id = normalizeId(rawId);
  if (!id) throw createSessionError("INVALID", "The id of a harness or CLI backend must not be empty");
  return registry.has(id) ? undefined : registry.register(id, owner).remove;
}

function getReservedHarnessId(key: string): string | undefined {
  return key.includes("harness:") ? /^harness:([^:]*)/.exec(stripAgentPrefix(key))?.[1] : undefined;
}

/** Throws `SESSION_KEY_RESERVED` if `key` is reserved for a harness other than that of `entry`. */
export function assertHarnessMatchesKey(key: string, entry: Pick<SessionEntry, "agentHarnessId">): void {
  const harness = getReservedHarnessId(key);
  if (harness === undefined || harness === normalizeId(entry.agentHarnessId)) return;
  throw createSessionError("KEY_RESERVED", `The key "${key}" is reserved for sessions of the harness "${harness}"`);
}

/** The registry and the ownership checks. They prevent mistakes between plugins, and are not a security boundary. */
export class Owners implements OwnerRegistry {
  readonly #harnesses = new Registry<OwnerRecord>(createDuplicateError);
  readonly #backends = new Registry<OwnerRecord>(createDuplicateError);

  registerHarness: OwnerRegistry["registerHarness"] = (pluginId, { id, delegatedExecutionPluginIds = [] }) =>
    registerOwner(this.#harnesses, id, { pluginId, delegates: [...delegatedExecutionPluginIds] });
  registerCliBackend: OwnerRegistry["registerCliBackend"] = (pluginId, { id }) =>
    registerOwner(this.#backends, id, { pluginId, delegates: [] });
  getHarnessOwner = (id: string): string | undefined => this.#harnesses.get(normalizeId(id))?.pluginId;
  getCliBackendOwner = (id: string): string | undefined => this.#backends.get(normalizeId(id))?.pluginId;

  getOwner({ agentHarnessId, pluginOwnerId }: SessionEntry): string | undefined {
    return agentHarnessId ? this.getHarnessOwner(agentHarnessId) : pluginOwnerId;
  }

  isDelegate(callerId: string, entry: SessionEntry | undefined): entry is SessionEntry {
    const harness = entry?.modelSelectionLocked === true && this.#harnesses.get(normalizeId(entry.agentHarnessId));
    return harness ? harness.pluginId !== callerId && harness.delegates.includes(callerId) : false;
  }

  /** Throws unless `callerId` may change the stored `entry` or, if there is none, create a row under `key`. */
  assertOwns(callerId: string, key: string, entry: SessionEntry | undefined): void {
    if (!entry) {
      const harness = getReservedHarnessId(key);
      if (harness === undefined || this.getHarnessOwner(harness) === callerId) return;
      throw createSessionError(
        "KEY_RESERVED",
        `The key "${key}" is reserved for the plugin of the harness "${harness}"`,
      );
    }
    if (entry.modelSelectionLocked !== true) return;
    const owner = this.getOwner(entry);
    if (owner === callerId) return;
    const ownerDescription = owner ? `its owner "${owner}"` : "an owner that is not registered";
    throw createSessionError(
      "NOT_OWNER",
      `The session "${key}" is locked to ${ownerDescription}, so "${callerId}" cannot use it`,
    );
  }

  /** Throws unless `callerId` may store `entry` under `key`. */
  assertCanStore(callerId: string, key: string, entry: SessionEntry): void {
    this.assertOwns(callerId, key, entry);
    if (entry.modelSelectionLocked === true) assertHarnessMatchesKey(key, entry);
  }
}
