import { errorCode, getProcessIdentity, lazy } from "@oc/core";
import type { LeaseDeps } from "./deps.ts";
import { createLeaseError, createLeaseLostError } from "./errors.ts";
import { Holder } from "./holder.ts";
import type { Claim } from "./port.ts";
import type { LockOptions, Locks } from "./types.ts";
import { WaitQueues } from "./wait-queues.ts";
import { releaseIfDead, Waiter } from "./waiter.ts";

const DEFAULT_LEASE_MS = 30_000;
/** The storage timeout until the first acquisition, which may have to connect and migrate. */
const FIRST_USE_TIMEOUT_MS = 30_000;

export function createLocks(deps: LeaseDeps): Locks & { close(): Promise<void> } {
  const { adapter, now } = deps;
  const waitQueues = new WaitQueues();
  const waiters = new Set<Waiter>();
  const holders = new Set<Holder>();
  const getInstanceId = lazy(() => crypto.randomUUID());
  let claimCount = 0;
  let storageTimeoutMs: number | undefined = FIRST_USE_TIMEOUT_MS;
  let closedError: Error | undefined;

  function createClaim(name: string, leaseMs = DEFAULT_LEASE_MS): Claim {
    return { name, token: `${getInstanceId()}:${claimCount++}`, leaseMs, process: getProcessIdentity() };
  }

  async function acquire(name: string, options: LockOptions = {}): Promise<Holder> {
    if (closedError) throw closedError;
    const { leaseMs, waitMs = Infinity, signal } = options;
    const claim = createClaim(name, leaseMs);
    const waiter = new Waiter(deps, claim, waitMs, signal);
    const queueEntry = waitQueues.enqueue(name);
    waiters.add(waiter);
    try {
      await waiter.claim(queueEntry.ready, storageTimeoutMs);
    } catch (error) {
      queueEntry.remove();
      throw error;
    } finally {
      waiters.delete(waiter);
    }
    storageTimeoutMs = undefined;
    const holder = new Holder(deps, claim, signal, () => {
      holders.delete(holder);
      queueEntry.remove();
    });
    holders.add(holder);
    return holder;
  }

  return {
    acquire,
    createClaim,
    hasLocalCaller: (name) => waitQueues.has(name),

    tryAcquire: (name, options) =>
      acquire(name, { ...options, waitMs: 0 }).catch((error) =>
        errorCode(error) === "PLUGIN_STATE_LEASE_TIMEOUT" ? undefined : Promise.reject(error),
      ),

    async withLock(name, options, run) {
      const holder = await acquire(name, options);
      let outcome: { result: Awaited<ReturnType<typeof run>> } | { error: unknown };
      try {
        outcome = holder.failure ? { error: holder.failure } : { result: await run(holder) };
      } catch (error) {
        outcome = { error };
      }
      const { failure } = holder;
      const wasHeldUntilRelease = await holder.release();
      if (failure) throw failure;
      if ("error" in outcome) throw outcome.error;
      if (!wasHeldUntilRelease) throw createLeaseLostError(name);
      return outcome.result;
    },

    async isHeld(name) {
      const record = await adapter.find(name, now);
      return record !== undefined && !(await releaseIfDead(deps, record));
    },

    async listHeld(prefix) {
      const names: string[] = [];
      for (const record of await adapter.list(prefix, now)) {
        if (!(await releaseIfDead(deps, record))) names.push(record.name);
      }
      return names;
    },

    async close() {
      closedError = createLeaseError("STORAGE_FAILED", "Cannot acquire a lease: the host is closing");
      for (const waiter of waiters) waiter.cancel(closedError);
      const activeHolders = [...holders];
      for (const holder of activeHolders) holder.markLost();
      await Promise.all(activeHolders.map((holder) => holder.release()));
    },
  };
}
