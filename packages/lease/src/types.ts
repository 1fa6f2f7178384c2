import type { Claim, LeaseToken } from "./port.ts";

export interface LeaseOptions {
  /** Letters, digits, `.`, `_` and `-`; at most 128. */
  namespace: string;
  /** Trimmed; at most 512 bytes of UTF-8. */
  key: string;
  /** The lease's scope. The shared scope and each agent's scope are independent. */
  database: { scope: "shared" } | { scope: "agent"; agentId: string };
  /** The time from the last renewal to expiry. At least 1,000. */
  leaseMs: number;
  /** The acquisition timeout, then `PLUGIN_STATE_LEASE_TIMEOUT`. 0 makes one attempt. */
  waitMs: number;
  /** Cancels the wait, or aborts `Lease.signal`. The call rejects with `PLUGIN_STATE_LEASE_ABORTED`. */
  signal?: AbortSignal;
}

export interface Lease {
  /** Aborts when the lease is lost, or when the caller's signal aborts while it is held. */
  readonly signal: AbortSignal;
  /** Checks storage synchronously. Throws `PLUGIN_STATE_LEASE_LOST` or `PLUGIN_STATE_LEASE_ABORTED`. */
  assertOwned(): void;
}

/** The leases of `api.runtime.state`. */
export interface PluginLeases {
  /**
   * Calls `run` while holding the lease exclusively across processes, and settles after
   * `run` and the release. It is not
   * re-entrant. Rejects with `PLUGIN_STATE_LEASE_` plus `INVALID_INPUT`, `TIMEOUT`,
   * `ABORTED`, `LOST` or `STORAGE_FAILED`.
   */
  withLease<Result>(options: LeaseOptions, run: (lease: Lease) => Promise<Result>): Promise<Result>;
}

export interface LockOptions {
  /**
   * The time from the last renewal to expiry. Default 30,000. A dead holder on this
   * machine is replaced immediately.
   */
  leaseMs?: number;
  /** The acquisition timeout. Default: none. */
  waitMs?: number;
  signal?: AbortSignal;
}

/** A held lock. It is renewed in the background until it is released. */
export interface Lock extends Lease, LeaseToken {
  /** The async form of `assertOwned`. */
  verify(): Promise<void>;
  /** Releases the lock, and resolves to whether it was still held. It is idempotent, and never rejects. */
  release(): Promise<boolean>;
  /** Stops renewal without a storage call. Use it instead of `release` after a write that released the lease itself. */
  forget(): void;
}

/** Named locks for the host's packages. Prefix each name with the package's name; `plugin/` is reserved. */
export interface Locks {
  /** Waits for the lock. Rejects with `PLUGIN_STATE_LEASE_TIMEOUT` after `options.waitMs`. */
  acquire(name: string, options?: LockOptions): Promise<Lock>;
  /** Resolves to `undefined` if the lock is held. */
  tryAcquire(name: string, options?: Omit<LockOptions, "waitMs">): Promise<Lock | undefined>;
  /** Acquires the lock, calls `run` and releases the lock. It settles as `withLease` does. */
  withLock<Result>(name: string, options: LockOptions, run: (lock: Lock) => Promise<Result>): Promise<Result>;
  /** Whether a caller in this process holds the lock or waits for it. */
  hasLocalCaller(name: string): boolean;
  /** Returns a new claim, for a store that acquires and releases the lock within one of its own writes. */
  createClaim(name: string): Claim;
  /** Whether a live process holds the lock. */
  isHeld(name: string): Promise<boolean>;
  /** Lists the locks under `prefix`, which ends in "/", that live processes hold. */
  listHeld(prefix: string): Promise<string[]>;
}
