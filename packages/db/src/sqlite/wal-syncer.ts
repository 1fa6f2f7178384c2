import { closeSync, fdatasync, openSync, realpathSync } from "node:fs";
import { errorCode, getErrorMessage } from "@oc/core";
import { DatabaseError } from "../errors.ts";

/** The delay from a commit to its sync if no caller waits for it. It leaves a margin below the documented 100 ms. */
const SYNC_DELAY_MS = 80;
/** Node's thread pool has four threads for all file operations. */
const MAX_ACTIVE_SYNCS = 2;

/** Syncs the write-ahead log on the thread pool. All commits that precede a sync share it. */
export class WalSyncer {
  readonly #databasePath: string;
  readonly #activeSyncs = new Set<Promise<void>>();
  #descriptor: number | undefined;
  /** Set while there are commits that no started sync covers. */
  #timer: NodeJS.Timeout | undefined;
  #latestSync: Promise<void> | undefined;
  /** The sync that starts when an active one ends. */
  #queuedSync: Promise<void> | undefined;
  /** Permanent, because the kernel may discard the pages of a failed sync, and then report the next one as successful. */
  #syncError: DatabaseError | undefined;

  constructor(databasePath: string) {
    this.#databasePath = databasePath;
  }

  recordCommit(): void {
    this.#timer ??= setTimeout(this.#syncInBackground, SYNC_DELAY_MS);
  }

  /** Resolves when every recorded commit is on disk. Returns `undefined` if they already are. */
  flush(): Promise<void> | undefined {
    if (this.#syncError) return Promise.reject(this.#syncError);
    if (!this.#timer) return this.#latestSync;
    if (this.#activeSyncs.size < MAX_ACTIVE_SYNCS) return this.#startSync();
    this.#queuedSync ??= Promise.race(this.#activeSyncs)
      .finally(() => (this.#queuedSync = undefined))
      .then(() => this.flush());
    return this.#queuedSync;
  }

  /** Waits for the active syncs, and starts no other. */
  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await Promise.allSettled(this.#activeSyncs);
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }

  /** The next `flush` reports its error. */
  readonly #syncInBackground = (): void => void this.flush()?.catch(() => {});

  #startSync(): Promise<void> | undefined {
    try {
      // SQLite holds no lock on this file, so a second descriptor is safe. SQLite also syncs its directory entry.
      this.#descriptor ??= openSync(`${realpathSync(this.#databasePath)}-wal`, "r+");
    } catch (cause) {
      if (errorCode(cause) !== "ENOENT") return Promise.reject(this.#createSyncError(cause));
    }
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // The database has been deleted, or has no log because SQLite uses a rollback journal, which it syncs itself.
    if (this.#descriptor === undefined) return undefined;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    this.#activeSyncs.add(promise);
    this.#latestSync = promise;
    fdatasync(this.#descriptor, (cause) => {
      this.#activeSyncs.delete(promise);
      if (this.#latestSync === promise) this.#latestSync = undefined;
      if (cause) this.#syncError ??= this.#createSyncError(cause);
      if (this.#syncError) reject(this.#syncError);
      else resolve();
    });
    return promise;
  }

  #createSyncError(cause: unknown): DatabaseError {
    const message = `Cannot sync ${this.#databasePath}-wal: ${getErrorMessage(cause)}. Check the disk, and restart the process`;
    return new DatabaseError("DB_UNAVAILABLE", message, { cause });
  }
}
