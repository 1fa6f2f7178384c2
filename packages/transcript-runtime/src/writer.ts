import { AsyncLocalStorage } from "node:async_hooks";
import { type Clock, KeyedQueue, type MaybePromise } from "@oc/core";
import { createLeaseLostError, createLeaseNow, type LeaseToken, type Locks } from "@oc/lease";
import { getLockName } from "./identity.ts";
import type { Address, Change, Head, TranscriptAdapter, WritePreconditions } from "./port.ts";

export interface Write<Result> {
  /** Computes the change for `head`. It is called again if the head has changed before the commit. */
  plan(head: Head | undefined): Promise<{ result: Result; change?: Change }>;
  /** Set it if `plan` has side effects, and so must not run optimistically. */
  needsLock?: boolean;
  lease?: LeaseToken;
  pending?: WritePreconditions["pending"];
}

/** The state of a write lock during its callback. */
export interface LockScope {
  lock: LeaseToken;
  isOpen: boolean;
  /** Callbacks that run after the release, if the lock's callback succeeded. */
  afterRelease: (() => void)[];
}

const CONFLICT = Symbol("conflict");

/** Commits the writes of each transcript in call order, and manages its write lock. */
export class Writer {
  readonly #adapter: TranscriptAdapter;
  readonly #locks: Locks;
  readonly #now: () => number | undefined;
  readonly #queue = new KeyedQueue();
  readonly #lockScopes = new AsyncLocalStorage<readonly LockScope[]>();

  /** The last known head of a turn lease's transcript. It saves a read, and the write's compare-and-set validates it. */
  readonly #headsByLease = new WeakMap<LeaseToken, { name: string; head: MaybePromise<Head | undefined> }>();

  constructor(adapter: TranscriptAdapter, locks: Locks, clock: Clock) {
    this.#adapter = adapter;
    this.#locks = locks;
    this.#now = createLeaseNow(clock);
  }

  /** Commits `write`. If the write lock is free, it commits optimistically without acquiring the lock. */
  write<Result>(address: Address, write: Write<Result>, explicitScope?: LockScope): Promise<Result> {
    const name = getLockName("write", address);
    const lockScope = explicitScope ?? this.#findOpenScope(name);
    if (lockScope) return this.enqueue(lockScope, () => this.#writeLocked(address, write, lockScope.lock));
    return this.#queue.run(name, async () => {
      const result = write.needsLock ? CONFLICT : await this.#tryCommit(address, write, [], { name, now: this.#now });
      if (result !== CONFLICT) return result;
      const lock = await this.#locks.acquire(name);
      return this.#writeLocked(address, write, lock).finally(() => lock.release());
    });
  }

  /** Starts to read the head for the first write under `lease`. */
  prefetchHead(address: Address, lease: LeaseToken): void {
    const head = this.#adapter.head(address);
    this.#headsByLease.set(lease, { name: getLockName("write", address), head });
    head.catch(() => this.#headsByLease.delete(lease));
  }

  /** Runs `task` after the writes that are already queued under `lockScope`. */
  enqueue<Result>(lockScope: LockScope, task: () => Promise<Result>): Promise<Result> {
    return this.#queue.run(lockScope.lock.token, task);
  }

  /** Calls `run` under the write lock. Writes and nested calls on the same transcript inside `run` share the lock. */
  async withLock<Result>(address: Address, run: (lockScope: LockScope) => Promise<Result>): Promise<Result> {
    const name = getLockName("write", address);
    const outerScope = this.#findOpenScope(name);
    const afterRelease: LockScope["afterRelease"] = [];
    const runInScope = async (lock: LeaseToken): Promise<Result> => {
      const lockScope = { lock, isOpen: true, afterRelease };
      try {
        return await this.#lockScopes.run([...(this.#lockScopes.getStore() ?? []), lockScope], () => run(lockScope));
      } finally {
        lockScope.isOpen = false;
        await this.enqueue(lockScope, async () => {});
      }
    };
    const acquireAndRun = (): Promise<Result> =>
      this.#locks.withLock(name, {}, async (lock) => {
        await this.#adapter.settle?.(address);
        return runInScope(lock);
      });

    const result = await (outerScope ? runInScope(outerScope.lock) : this.#queue.run(name, acquireAndRun));
    if (outerScope?.isOpen) outerScope.afterRelease.push(...afterRelease);
    else for (const task of afterRelease) task();
    return result;
  }

  idle(): Promise<void> {
    return this.#queue.idle();
  }

  #findOpenScope(name: string): LockScope | undefined {
    return this.#lockScopes.getStore()?.findLast(({ lock, isOpen }) => isOpen && lock.name === name);
  }

  async #writeLocked<Result>(address: Address, write: Write<Result>, lock: LeaseToken): Promise<Result> {
    for (;;) {
      const result = await this.#tryCommit(address, write, [lock]);
      if (result !== CONFLICT) return result;
    }
  }

  async #tryCommit<Result>(
    address: Address,
    { plan, lease, pending }: Write<Result>,
    held: LeaseToken[],
    free?: WritePreconditions["free"],
  ): Promise<Result | typeof CONFLICT> {
    const known = lease && this.#headsByLease.get(lease);
    const isOptimistic = known && known.name === free?.name;
    const { result, change } = await plan(await (isOptimistic ? known.head : this.#adapter.head(address)));
    if (!change) return result;
    if (lease) held.push(lease);
    const outcome = await this.#adapter.write(address, change, { held, free, pending });
    if (outcome === "lost") throw createLeaseLostError(held.map(({ name }) => name).join('" or "'));
    if (outcome === "written" && known && known.name === getLockName("write", address)) known.head = change.head;
    return outcome === "written" ? result : CONFLICT;
  }
}
