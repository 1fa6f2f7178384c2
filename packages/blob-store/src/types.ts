import type { OverflowPolicy } from "@oc/core";

export interface BlobStoreOptions {
  /** Letters, digits, `.`, `_` and `-`; at most 128. Each plugin has its own namespaces. */
  namespace: string;
  /** At most 50,000. */
  maxEntries: number;
  /** At most 100 MiB. */
  maxBytesPerEntry: number;
  /** At most 512 MiB. Only payloads count. */
  maxBytesPerNamespace: number;
  /** What a write to a full namespace does. Default `evict-oldest`. */
  overflowPolicy?: OverflowPolicy;
  /** The TTL of blobs that are written without `ttlMs`. Default: no expiry. */
  defaultTtlMs?: number | null;
}

export interface BlobWriteOptions {
  /** The blob's TTL in milliseconds. Default: the store's `defaultTtlMs`. */
  ttlMs?: number | null;
}

export interface BlobInfo<Metadata> {
  key: string;
  metadata: Metadata;
  sizeBytes: number;
  createdAt: number;
  expiresAt?: number;
}

/**
 * Payloads with JSON metadata, by key. Metadata may name files that the plugin still has to remove, so an expired blob
 * is hidden but keeps its key and quota until it is deleted or overwritten. Methods reject with `PluginBlobStoreError`.
 */
export interface BlobStore<Metadata> {
  /** Creates or replaces the blob, expired or not. */
  register(key: string, bytes: Uint8Array, metadata: Metadata, options?: BlobWriteOptions): Promise<void>;
  /** Writes only if no blob, live or expired, has `key`. Resolves to whether it wrote. */
  registerIfAbsent(key: string, bytes: Uint8Array, metadata: Metadata, options?: BlobWriteOptions): Promise<boolean>;
  /** Resolves to the live blob with a copy of its payload, or `undefined`. */
  lookup(key: string): Promise<(BlobInfo<Metadata> & { bytes: Uint8Array }) | undefined>;
  /** Resolves to the live blobs, oldest first, without their payloads. */
  entries(): Promise<BlobInfo<Metadata>[]>;
  /** Deletes the blob, live or expired. Resolves to whether it existed. */
  delete(key: string): Promise<boolean>;
  /** Deletes the blob only if it has expired. Among concurrent callers, exactly one receives it. */
  deleteExpiredKey(key: string): Promise<BlobInfo<Metadata> | undefined>;
  /** Deletes every expired blob of the namespace, and resolves to them, oldest first. */
  deleteExpired(): Promise<BlobInfo<Metadata>[]>;
  /** Deletes every blob of the namespace, live or expired. */
  clear(): Promise<void>;
}

/** One plugin's blob stores. Opening a store does not access storage. */
export interface PluginBlobStores {
  /** Opens a namespace. Throws `PLUGIN_BLOB_INVALID_INPUT` if `options` are invalid or differ from an earlier open. */
  openBlobStore<Metadata = unknown>(options: BlobStoreOptions): BlobStore<Metadata>;
}
