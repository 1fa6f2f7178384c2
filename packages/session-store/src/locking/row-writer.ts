import { AsyncLocalStorage } from "node:async_hooks";
import {
  BoundedMap,
  type Clock,
  errorCode,
  type Listener,
  type MaybePromise,
  parseSessionKey,
  trimToUndefined,
} from "@oc/core";
import { createLeaseNow, type Lock, type Locks } from "@oc/lease";
import { getRowLockName } from "../entry/address.ts";
import { parseEntry, tryParseEntry } from "../entry/entry.ts";
import { createSessionError } from "../errors.ts";
import type { RowAddress, SessionAdapter } from "../port.ts";
import type { SessionChange, SessionEntry } from "../types.ts";
import { LockedRow } from "./locked-row.ts";

/** The lock timeout inside an `update`. Two updates that each write the other's row would otherwise deadlock. */
const NESTED_LOCK_TIMEOUT_MS = 30_000;
const MAX_CACHED_ROWS = 1000;
const MAX_CACHED_JSON_LENGTH = 8192;

function toSessionChange(sessionKey: string, { entry, storedEntry }: LockedRow): SessionChange {
  const { label, displayName }: Partial<SessionEntry> = storedEntry ?? entry ?? {};
  const reason = !storedEntry ? "delete" : entry ? "update" : "create";
  const agentId = parseSessionKey(sessionKey)?.agentId;
  return { sessionKey, agentId, label: trimToUndefined(label), displayName: trimToUndefined(displayName), reason };
}

/** Serializes the writers of each row across processes, and in call order within a process. */
export class RowWriter {
  readonly #adapter: SessionAdapter;
  readonly #locks: Locks;
  readonly #clock: Clock;
  readonly #onChange: Listener<SessionChange>;
  /** The row locks of the `update` callbacks in the current async context. */
  readonly #updating = new AsyncLocalStorage<readonly { name: string; open: boolean }[]>();
  /** The JSON that this process last read or wrote, by lock name. It is only a guess, which storage must confirm. */
  readonly #lastSeen = new BoundedMap<string, string>(MAX_CACHED_ROWS);

  constructor(adapter: SessionAdapter, locks: Locks, clock: Clock, onChange: Listener<SessionChange>) {
    this.#adapter = adapter;
    this.#locks = locks;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  async get(address: RowAddress): Promise<SessionEntry | undefined> {
    const json = await this.#adapter.get(address);
    this.#remember(getRowLockName("row", address), json);
    return json === undefined ? undefined : parseEntry(address.key, json);
  }

  /** Returns the entry as this process last saw it, which may be outdated. */
  peek(address: RowAddress): SessionEntry | undefined {
    const json = this.#lastSeen.get(getRowLockName("row", address));
    return json === undefined ? undefined : tryParseEntry(json);
  }

  /** As `edit`, but first calls `run` with the last seen row, and writes by compare-and-set. So `run` may run twice. */
  async editOptimistically<Result>(
    address: RowAddress,
    run: (row: LockedRow) => MaybePromise<Result>,
  ): Promise<Result> {
    const name = getRowLockName("row", address);
    const expectedJson = this.#lastSeen.get(name);
    const replace = this.#adapter.replace?.bind(this.#adapter);
    if (!replace || expectedJson === undefined || this.#locks.hasLocalCaller(name)) return this.edit(address, run);
    try {
      const claim = this.#locks.createClaim(name);
      const row = new LockedRow(this.#adapter, this.#clock, address, claim, expectedJson);
      row.write = (rowWrite) => replace(address, rowWrite, { expectedJson, claim, now: createLeaseNow(this.#clock) });
      const result = await run(row);
      if (row.isWritten) {
        this.#publishChange(address, name, row);
        return result;
      }
    } catch (error) {
      if (errorCode(error) !== "PLUGIN_STATE_LEASE_LOST" && errorCode(error) !== "SESSION_CORRUPT") throw error;
    }
    return this.edit(address, run);
  }

  /** Calls `run` with the row under its lock. A corrupt row rejects with `SESSION_CORRUPT`, unless `salvage` is set. */
  async edit<Result>(
    address: RowAddress,
    run: (row: LockedRow) => MaybePromise<Result>,
    options?: { salvage: boolean },
  ): Promise<Result> {
    const isNested = this.assertOutsideUpdate(address);
    let lock: Lock;
    try {
      lock = await this.#locks.acquire(
        getRowLockName("row", address),
        isNested ? { waitMs: NESTED_LOCK_TIMEOUT_MS } : undefined,
      );
    } catch (cause) {
      if (errorCode(cause) !== "PLUGIN_STATE_LEASE_TIMEOUT") throw cause;
      throw createSessionError(
        "ACTIVE",
        `Another update of "${address.key}" is active and may be waiting for this one`,
      );
    }
    return await this.#runLocked(address, lock, run, options?.salvage);
  }

  /** As `edit`, but resolves to `undefined` if the row is locked or corrupt, so that a sweep continues with the next. */
  async tryEdit<Result>(address: RowAddress, run: (row: LockedRow) => Promise<Result>): Promise<Result | undefined> {
    const lock = await this.#locks.tryAcquire(getRowLockName("row", address));
    if (!lock) return undefined;
    return this.#runLocked(address, lock, run).catch((error: unknown) =>
      errorCode(error) === "SESSION_CORRUPT" ? undefined : Promise.reject(error),
    );
  }

  /**
   * Runs a caller's `callback` for a locked row. If it writes the same row, that call
   * throws instead of deadlocking.
   */
  async runUpdateCallback<Result>(address: RowAddress, callback: () => MaybePromise<Result>): Promise<Result> {
    const update = { name: getRowLockName("row", address), open: true };
    try {
      return await this.#updating.run([...this.#getOpenUpdates(), update], callback);
    } finally {
      update.open = false;
    }
  }

  /**
   * Throws `SESSION_ACTIVE` inside this row's `update`. Returns whether the caller is
   * inside another row's `update`.
   */
  assertOutsideUpdate(address: RowAddress): boolean {
    const updates = this.#getOpenUpdates();
    if (!updates.some(({ name }) => name === getRowLockName("row", address))) return updates.length > 0;
    throw createSessionError(
      "ACTIVE",
      `The update of "${address.key}" is still active: return the change from it instead`,
    );
  }

  #remember(name: string, json: string | undefined): void {
    if (json === undefined || json.length > MAX_CACHED_JSON_LENGTH) this.#lastSeen.delete(name);
    else this.#lastSeen.set(name, json);
  }

  #publishChange({ key }: RowAddress, name: string, row: LockedRow): void {
    this.#remember(name, row.storedJson);
    this.#onChange(toSessionChange(key, row));
  }

  #getOpenUpdates(): { name: string; open: boolean }[] {
    return this.#updating.getStore()?.filter(({ open }) => open) ?? [];
  }

  async #runLocked<Result>(
    address: RowAddress,
    lock: Lock,
    run: (row: LockedRow) => MaybePromise<Result>,
    salvage = false,
  ): Promise<Result> {
    let row: LockedRow | undefined;
    try {
      const json = await this.#adapter.get(address);
      const mustSalvage = salvage && json !== undefined && !tryParseEntry(json);
      const salvagedFields = mustSalvage ? await this.#adapter.indexedFields?.(address) : undefined;
      row = new LockedRow(this.#adapter, this.#clock, address, lock, json, salvagedFields);
      return await run(row);
    } finally {
      if (row?.isWritten) {
        lock.forget();
        this.#publishChange(address, lock.name, row);
      } else await lock.release();
    }
  }
}
