export type { Now, QualifiedNamespace } from "@oc/core";
export { type BlobStores, type BlobStoresDeps, createBlobStores } from "./blob-stores.ts";
export { type BlobStoreErrorCode, type BlobStoreOperation, PluginBlobStoreError } from "./errors.ts";
export type { BlobQuota, BlobStoreAdapter, NewBlob, PutOutcome, StorageUsage, StoredBlob } from "./port.ts";
export { createSqlBlobAdapter } from "./sql/adapter.ts";
export { schema as blobSchema } from "./sql/schema.ts";
export type { BlobInfo, BlobStore, BlobStoreOptions, BlobWriteOptions, PluginBlobStores } from "./types.ts";
