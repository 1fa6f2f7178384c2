export { type KeyedStoreErrorCode, type KeyedStoreOperation, PluginStateStoreError } from "./errors.ts";
export { createKeyedStores, type KeyedStores, type KeyedStoresDeps, toRetainedNamespace } from "./keyed-stores.ts";
export type {
  Change,
  KeyedStorage,
  KeyedStoreAdapter,
  KeyRange,
  Now,
  Outcome,
  QualifiedNamespace,
  Quota,
  StoredEntry,
} from "./port.ts";
export { createSqlKeyedAdapter } from "./sql/adapter.ts";
export { schema as keyedSchema } from "./sql/schema.ts";
export type {
  KeyedEntry,
  KeyedStore,
  KeyedStoreOptions,
  LookupResult,
  PluginKeyedStores,
  RetainedStoreOptions,
  StoreMethods,
  SyncKeyedStore,
  WriteOptions,
} from "./types.ts";
