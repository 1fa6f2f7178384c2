import { AsyncLocalStorage } from "node:async_hooks";
import { type Clock, LinkedAbort, repeat, sleep, withTimeout } from "@oc/core";
import type { Lock, Locks } from "@oc/lease";
import { getRowLockName, getStoreLockName } from "../entry/address.ts";
import { createSessionError } from "../errors.ts";
import type { RowAddress } from "../port.ts";

const EVICTION_TIMEOUT_MS = 15_000;
const EVICTION_POLL_MS = 50;
/** The interval at which admitted work polls for an eviction by another process. */
const EVICTION_CHECK_INTERVAL_MS = 1000;

/** Returns the name of the lock that is held to request the end of an admission in another process. */
const getEvictionLockName = (admission: string): string => `session/evict/${admission}`;
const createEvictedError = (key: string): Error =>
  createSessionError("CHANGED", `The session "${key}" is being changed by a reset or a deletion`);

/**
 * Each session's exclusive lifecycle lock, and its shared admissions. No admission starts while another caller holds
 * the lifecycle lock, and that caller sees every earlier admission.
 */
export class SessionLifecycleLock {
  readonly #locks: Locks;
  readonly #clock: Clock;
  readonly #isLocal: boolean;
  readonly #localAdmissions = new Map<string, { controller: AbortController; ended: Promise<void> }>();
  /** The admissions and lifecycle locks of the current async context. */
  readonly #contextLocks = new AsyncLocalStorage<readonly Lock[]>();
  readonly #heldLifecycleLocks = new Set<Lock>();

  /** `isLocal` says that the storage is on this machine, where a read costs less than a write. */
  constructor(locks: Locks, clock: Clock, { isLocal }: { isLocal: boolean }) {
    this.#isLocal = isLocal;
    this.#locks = locks;
    this.#clock = clock;
  }

  /** Calls `run` under the lifecycle lock. Throws `SESSION_ACTIVE` if the current async context already holds it. */
  async runExclusive<Result>(address: RowAddress, run: () => Promise<Result>): Promise<Result> {
    const name = getRowLockName("fence", address);
    if (this.#getContextLocks().some((lock) => lock.name === name && this.#heldLifecycleLocks.has(lock))) {
      throw createSessionError(
        "ACTIVE",
        `The creation of "${address.key}" is still active: make this call after it ends`,
      );
    }
    const lock = await this.#locks.acquire(name);
    this.#heldLifecycleLocks.add(lock);
    try {
      return await this.#contextLocks.run([...this.#getContextLocks(), lock], run);
    } finally {
      this.#heldLifecycleLocks.delete(lock);
      await lock.release();
    }
  }

  /** Acquires the lifecycle lock, or resolves to `undefined` if it is held. */
  tryAcquire(address: RowAddress): Promise<Lock | undefined> {
    return this.#locks.tryAcquire(getRowLockName("fence", address));
  }

  /**
   * Calls `run` under the lifecycle lock if that is free and no work is admitted, and
   * otherwise resolves to `undefined`.
   * If the caller passes `acquiredLock`, it is used and then released.
   */
  async runIfIdle<Result>(
    address: RowAddress,
    run: () => Promise<Result>,
    acquiredLock?: Lock,
  ): Promise<Result | undefined> {
    const lock = acquiredLock ?? (await this.tryAcquire(address));
    try {
      return lock && !(await this.hasWork(address)) ? await run() : undefined;
    } finally {
      await lock?.release();
    }
  }

  async hasWork(address: RowAddress): Promise<boolean> {
    return (await this.#locks.listHeld(getRowLockName("work", address))).length > 0;
  }

  async listKeysWithWork(store: string): Promise<string[]> {
    const prefix = getStoreLockName("work", store);
    const names = await this.#locks.listHeld(prefix);
    return names.map((name) => decodeURIComponent(name.slice(prefix.length, name.lastIndexOf("/"))));
  }

  /**
   * Calls `run` as admitted work. From then on, the row is not reset, deleted or archived unless `run` is aborted.
   * A lock that `onRelease` releases shares a commit with the admission.
   */
  async admitWork<Result>(
    address: RowAddress,
    signal: AbortSignal | undefined,
    run: (signal: AbortSignal) => Promise<Result>,
    onRelease?: () => void,
  ): Promise<Result> {
    const controller = new AbortController();
    const { promise: ended, resolve } = Promise.withResolvers<void>();
    const name = getRowLockName("work", address) + crypto.randomUUID();
    let admission: Lock | undefined;
    let stopWatching: (() => void) | undefined;
    try {
      this.#localAdmissions.set(name, { controller, ended });
      admission = await this.#acquireAdmission(getRowLockName("fence", address), name, signal);
      signal?.throwIfAborted();
      stopWatching = repeat(this.#clock, EVICTION_CHECK_INTERVAL_MS, async () => {
        const evicted = await this.#locks.isHeld(getEvictionLockName(name)).catch(() => false);
        if (evicted) controller.abort(createEvictedError(address.key));
      });
      using workController = new LinkedAbort(controller.signal, admission.signal, signal);
      return await this.#contextLocks.run([...this.#getContextLocks(), admission], () => run(workController.signal));
    } finally {
      stopWatching?.();
      onRelease?.();
      await admission?.release();
      this.#localAdmissions.delete(name);
      resolve();
    }
  }

  /** Aborts all admitted work except the caller's, and waits for it to end. The caller must hold the lifecycle lock. */
  async evictWork(address: RowAddress): Promise<void> {
    const callerLockNames = new Set(this.#getContextLocks().map(({ name }) => name));
    const listOtherAdmissions = async (): Promise<string[]> =>
      (await this.#locks.listHeld(getRowLockName("work", address))).filter((name) => !callerLockNames.has(name));
    const names = await listOtherAdmissions();
    if (names.length === 0) return;

    const localAdmissions = names.flatMap((name) => this.#localAdmissions.get(name) ?? []);
    const remoteNames = names.filter((name) => !this.#localAdmissions.has(name));
    const evictionLocks: Lock[] = [];
    const pollController = new AbortController();
    const waitForOtherAdmissions = async (): Promise<void> => {
      await Promise.all(localAdmissions.map(({ ended }) => ended));
      while (remoteNames.length > 0 && (await listOtherAdmissions()).length > 0)
        await sleep(this.#clock, EVICTION_POLL_MS, pollController.signal);
    };
    try {
      for (const name of remoteNames) evictionLocks.push(await this.#locks.acquire(getEvictionLockName(name)));
      for (const { controller } of localAdmissions) controller.abort(createEvictedError(address.key));
      await withTimeout(this.#clock, EVICTION_TIMEOUT_MS, waitForOtherAdmissions(), () =>
        createSessionError(
          "ACTIVE",
          `The session "${address.key}" is still active ${EVICTION_TIMEOUT_MS} ms after its work was aborted`,
        ),
      );
    } finally {
      pollController.abort();
      await Promise.all(evictionLocks.map((evictionLock) => evictionLock.release()));
    }
  }

  /** Acquires the lock `name`, and then checks that the lifecycle lock is free. It saves the commit of a release. */
  async #tryAdmitLocally(lifecycleName: string, name: string): Promise<Lock | undefined> {
    const admission = await this.#locks.acquire(name);
    if (!(await this.#locks.isHeld(lifecycleName).catch(() => true))) return admission;
    await admission.release();
    return undefined;
  }

  /** Acquires the lock `name` together with the lifecycle lock, so that both share a round trip. */
  async #tryAdmitRemotely(lifecycleName: string, name: string): Promise<Lock | undefined> {
    const attempts = [this.#locks.tryAcquire(lifecycleName), this.#locks.acquire(name)] as const;
    const [lifecycleLock, admission] = await Promise.all(attempts.map((attempt) => attempt.catch(() => undefined)));
    void lifecycleLock?.release();
    if (lifecycleLock && admission) return admission;
    await admission?.release();
    await Promise.all(attempts);
    return undefined;
  }

  /** A failed first attempt releases the admission, because the lifecycle lock's holder may be waiting for that. */
  async #acquireAdmission(lifecycleName: string, name: string, signal: AbortSignal | undefined): Promise<Lock> {
    if (!this.#locks.hasLocalCaller(lifecycleName)) {
      const admission = await (this.#isLocal
        ? this.#tryAdmitLocally(lifecycleName, name)
        : this.#tryAdmitRemotely(lifecycleName, name));
      if (admission) return admission;
    }
    const lifecycleLock = await this.#locks.acquire(lifecycleName, { signal }).catch((error) => {
      throw signal?.aborted ? signal.reason : error;
    });
    return this.#locks.acquire(name).finally(() => lifecycleLock.release());
  }

  #getContextLocks(): readonly Lock[] {
    return this.#contextLocks.getStore() ?? [];
  }
}
