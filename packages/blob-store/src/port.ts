import type { Now, QualifiedNamespace } from "@oc/core";

/** A blob is live if `expiresAt` is null or later than now. */
export interface StoredBlob {
  key: string;
  /** The metadata. */
  json: string;
  sizeBytes: number;
  createdAt: number;
  expiresAt: number | null;
  /** Increases with each write to the namespace, and is never reused. */
  version: number;
}

/** A blob to write. Its `createdAt` is now, and it expires after `ttlMs` if that is defined. */
export interface NewBlob {
  key: string;
  bytes: Uint8Array;
  json: string;
  ttlMs: number | undefined;
}

export interface StorageUsage {
  entries: number;
  bytes: number;
}

/** Limits on all stored blobs, including expired ones, which a write must enforce atomically. */
export interface BlobQuota {
  /** The limit for the namespace. */
  space: StorageUsage;
  /** The limit for all namespaces of the plugin. */
  plugin: StorageUsage;
  /** Whether a write past a limit evicts the fewest of the namespace's oldest live blobs that let it fit. */
  evict: boolean;
}

/** `taken`: `ifAbsent` was set and the key exists. `full`: the quota rejected the write. Neither changes anything. */
export type PutOutcome = "written" | "taken" | "full";

/**
 * The storage port of blob stores. Each method is atomic, its arguments are already validated, and the store
 * serializes the calls on a namespace. `@oc/blob-store/conformance` tests an implementation.
 */
export interface BlobStoreAdapter {
  /** Writes `blob`. Past a limit, a replacement is still written if it does not increase the exceeded quantity. */
  put(
    namespace: QualifiedNamespace,
    blob: NewBlob,
    options: { quota: BlobQuota; ifAbsent: boolean },
    now: Now,
  ): Promise<PutOutcome>;
  /** Returns the live blob, with a copy of its payload. */
  get(namespace: QualifiedNamespace, key: string, now: Now): Promise<(StoredBlob & { bytes: Uint8Array }) | undefined>;
  /** Returns the live blobs in ascending `version`. */
  list(namespace: QualifiedNamespace, now: Now): Promise<StoredBlob[]>;
  /** Returns the expired blobs in any order. With `key`, it returns at most that blob. */
  listExpired(namespace: QualifiedNamespace, key: string | undefined, now: Now): Promise<StoredBlob[]>;
  /** Removes the blob, live or expired. Returns whether it existed. */
  remove(namespace: QualifiedNamespace, key: string): Promise<boolean>;
  /** Removes the blobs with these versions. Returns the versions that existed. */
  removeVersions(namespace: QualifiedNamespace, versions: readonly number[]): Promise<number[]>;
  /** Removes every blob of `namespace`, live or expired. */
  clear(namespace: QualifiedNamespace): Promise<void>;
}
