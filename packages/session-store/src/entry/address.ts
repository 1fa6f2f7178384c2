import { parseSessionKey } from "@oc/core";
import { encodeNameSegment } from "@oc/lease";
import { getIdError, type StoreResolver } from "@oc/transcript-runtime";
import { createSessionError } from "../errors.ts";
import type { RowAddress } from "../port.ts";
import type { SessionScope } from "../types.ts";

export interface ResolvedAddress extends RowAddress {
  agentId: string;
}

/** Resolves `scope` for a read. The key is not validated: one that cannot be stored is not found. */
export function resolveAddress(stores: StoreResolver, scope: SessionScope): ResolvedAddress {
  const { agentId, store, sessionKey } = stores.resolve(scope);
  return { agentId, store, key: sessionKey };
}

/** Resolves `scope` for a write. Throws `SESSION_INVALID` or `SESSION_AGENT_MISMATCH`. */
export function resolveWriteAddress(stores: StoreResolver, scope: SessionScope): ResolvedAddress {
  const validationError = getIdError(typeof scope?.sessionKey === "string" ? scope.sessionKey.trim() : undefined);
  if (validationError) throw createSessionError("INVALID", `sessionKey ${validationError}`);
  const address = resolveAddress(stores, scope);
  if ((parseSessionKey(address.key)?.agentId ?? address.agentId) === address.agentId) return address;
  throw createSessionError(
    "AGENT_MISMATCH",
    `sessionKey "${address.key}" does not belong to the agent "${address.agentId}"`,
  );
}

/** Returns `key` without its `agent:<id>:` prefix. */
export function stripAgentPrefix(key: string): string {
  return parseSessionKey(key)?.rest ?? key;
}

/** `fence` is the lifecycle lock. These names are stored in leases, and all hosts of a database must agree on them. */
type LockKind = "row" | "fence" | "work" | "label" | "prune";

export function getStoreLockName(kind: LockKind, store: string): string {
  return `session/${kind}/${encodeNameSegment(store)}/`;
}

export function getRowLockName(kind: LockKind, { store, key }: RowAddress): string {
  return `${getStoreLockName(kind, store)}${encodeNameSegment(key)}/`;
}
