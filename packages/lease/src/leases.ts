import {
  type Clock,
  createInvalidInputError,
  getErrorMessage,
  type Logger,
  MAX_TIMER_MS,
  normalizeAgentId,
  type PluginScope,
  silentLogger,
  systemClock,
  trimToUndefined,
  validateInteger,
  validateKey,
  validateNamespace,
  validatePluginId,
} from "@oc/core";
import type { Database } from "@oc/db";
import { createLeaseNow } from "./deps.ts";
import { createLeaseError } from "./errors.ts";
import { createLocks } from "./locks.ts";
import { encodeNameSegment } from "./names.ts";
import type { LeaseAdapter } from "./port.ts";
import { createSqlLeaseAdapter } from "./sql/adapter.ts";
import type { Lease, LeaseOptions, Lock, Locks, PluginLeases } from "./types.ts";

export type LeasesDeps = ({ db: Database; adapter?: LeaseAdapter } | { adapter: LeaseAdapter }) & {
  /** The clock for lease expiry. Default: the database's clock. */
  clock?: Clock;
  logger?: Logger;
};

export interface Leases extends Locks {
  /** Returns a plugin's view, whose leases are isolated from those of other plugins. */
  forPlugin(scope: PluginScope): PluginLeases;
  /** Rejects all waiters and releases every held lease. It does not close `db` or `adapter`. */
  close(): Promise<void>;
}

function formatScope(database: LeaseOptions["database"] | undefined): string {
  if (database?.scope === "shared") return "shared";
  if (database?.scope === "agent" && trimToUndefined(database.agentId))
    return `agent:${normalizeAgentId(database.agentId)}`;
  throw createInvalidInputError('database must be { scope: "shared" } or { scope: "agent", agentId }');
}

/** Validates the arguments of `withLease`, and returns the lock name. */
function resolveLockName({ id }: PluginScope, options: LeaseOptions, run: unknown): string {
  try {
    validateInteger("leaseMs", options?.leaseMs, 1000, MAX_TIMER_MS);
    validateInteger("waitMs", options.waitMs, 0, MAX_TIMER_MS);
    if (options.signal && !(options.signal instanceof AbortSignal))
      throw createInvalidInputError("signal must be an AbortSignal");
    if (typeof run !== "function") throw createInvalidInputError("run must be a function");
    const pluginSegment = encodeNameSegment(validatePluginId(id));
    return `plugin/${pluginSegment}/${formatScope(options.database)}/${validateNamespace(options.namespace)}/${validateKey(options.key)}`;
  } catch (error) {
    throw createLeaseError("INVALID_INPUT", getErrorMessage(error));
  }
}

function toPluginLease(lock: Lock): Lease {
  return {
    get signal() {
      return lock.signal;
    },
    assertOwned: () => lock.assertOwned(),
  };
}

/** Creates plugin leases and host locks on `deps.adapter`, or else on `deps.db`. */
export function createLeases(deps: LeasesDeps): Leases {
  const { clock = systemClock, logger = silentLogger } = deps;
  const adapter = "db" in deps ? (deps.adapter ?? createSqlLeaseAdapter(deps.db)) : deps.adapter;
  const locks = createLocks({ adapter, clock, logger, now: createLeaseNow(clock) });

  return {
    ...locks,
    forPlugin: (scope) => ({
      withLease: async (options, run) =>
        await locks.withLock(resolveLockName(scope, options, run), options, (lock) => run(toPluginLease(lock))),
    }),
  };
}
