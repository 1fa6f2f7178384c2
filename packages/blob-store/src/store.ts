import {
  type Clock,
  createInvalidInputError,
  InputError,
  type KeyedQueue,
  type QualifiedNamespace,
  stringifyStrict,
  validateKey,
  validateTtl,
} from "@oc/core";
import { type BlobStoreOperation, PluginBlobStoreError, toBlobError } from "./errors.ts";
import type { BlobQuota, BlobStoreAdapter, NewBlob, StoredBlob } from "./port.ts";
import type { BlobInfo, BlobStore, BlobWriteOptions } from "./types.ts";

export interface StoreSettings {
  namespace: QualifiedNamespace;
  quota: BlobQuota;
  maxBytesPerEntry: number;
  defaultTtlMs: number | undefined;
}

export interface StoreDeps {
  adapter: BlobStoreAdapter;
  clock: Clock;
  /** Serializes the calls on each namespace. */
  queue: KeyedQueue;
}

export function createStore<Metadata>(
  { adapter, clock, queue }: StoreDeps,
  settings: StoreSettings,
): BlobStore<Metadata> {
  const { namespace, quota, maxBytesPerEntry, defaultTtlMs } = settings;
  const getNow = (): number => clock.now();

  /** Validates and copies the arguments synchronously, then queues `work` on the namespace. */
  async function enqueueCall<Input, Result>(
    operation: BlobStoreOperation,
    validateInput: () => Input,
    work: (input: Input) => Promise<Result>,
  ): Promise<Result> {
    try {
      const input = validateInput();
      return await queue.run(namespace.id, () => work(input));
    } catch (error) {
      throw toBlobError(error, operation);
    }
  }

  function validateBlob(key: string, bytes: Uint8Array, metadata: Metadata, options?: BlobWriteOptions): NewBlob {
    if (!(bytes instanceof Uint8Array)) throw createInvalidInputError("bytes must be a Uint8Array or a Buffer");
    if (bytes.byteLength > maxBytesPerEntry) {
      throw new InputError(
        "LIMIT_EXCEEDED",
        `The blob has ${bytes.byteLength} bytes, and maxBytesPerEntry is ${maxBytesPerEntry}`,
      );
    }
    return {
      key: validateKey(key),
      json: stringifyStrict("metadata", metadata),
      ttlMs: validateTtl("ttlMs", options?.ttlMs, getNow()) ?? defaultTtlMs,
      bytes: new Uint8Array(bytes),
    };
  }

  async function putBlob(blob: NewBlob, { ifAbsent }: { ifAbsent: boolean }): Promise<boolean> {
    const outcome = await adapter.put(namespace, blob, { quota, ifAbsent }, getNow);
    if (outcome !== "full") return outcome === "written";
    throw new InputError(
      "LIMIT_EXCEEDED",
      `The namespace ${namespace.id} is full: the limits are ${quota.space.entries} blobs and ${quota.space.bytes} bytes in the namespace, ` +
        `and ${quota.plugin.entries} and ${quota.plugin.bytes} in the plugin. Expired blobs count until deleteExpired() removes them`,
    );
  }

  function toInfo(
    { key, json, sizeBytes, createdAt, expiresAt }: StoredBlob,
    operation: BlobStoreOperation,
  ): BlobInfo<Metadata> {
    try {
      return { key, metadata: JSON.parse(json), sizeBytes, createdAt, ...(expiresAt !== null && { expiresAt }) };
    } catch {
      const message = `The metadata of "${key}" in ${namespace.id} is not valid JSON. Overwrite or delete that blob`;
      throw new PluginBlobStoreError("PLUGIN_BLOB_CORRUPT", operation, message);
    }
  }

  /** Parses the metadata before removing, so that no blob is removed unless the caller receives its metadata. */
  async function removeExpired(key: string | undefined): Promise<BlobInfo<Metadata>[]> {
    const expired = (await adapter.listExpired(namespace, key, getNow)).sort((a, b) => a.version - b.version);
    if (expired.length === 0) return [];
    const infos = new Map(expired.map((blob) => [blob.version, toInfo(blob, "delete")]));
    const removed = new Set(await adapter.removeVersions(namespace, [...infos.keys()]));
    return [...infos].filter(([version]) => removed.has(version)).map(([, info]) => info);
  }

  async function lookupBlob(key: string): ReturnType<BlobStore<Metadata>["lookup"]> {
    const blob = await adapter.get(namespace, key, getNow);
    if (!blob) return undefined;
    // A driver may return a view of a pooled buffer, whose other data `bytes.buffer` would expose.
    const { buffer } = blob.bytes;
    const bytes = buffer.byteLength === blob.sizeBytes ? new Uint8Array(buffer) : new Uint8Array(blob.bytes);
    return { ...toInfo(blob, "lookup"), bytes };
  }

  const skipValidation = (): undefined => undefined;
  return {
    register: (...args) =>
      enqueueCall(
        "register",
        () => validateBlob(...args),
        async (blob) => {
          await putBlob(blob, { ifAbsent: false });
        },
      ),
    registerIfAbsent: (...args) =>
      enqueueCall(
        "register",
        () => validateBlob(...args),
        (blob) => putBlob(blob, { ifAbsent: true }),
      ),
    lookup: (key) => enqueueCall("lookup", () => validateKey(key), lookupBlob),
    entries: () =>
      enqueueCall("entries", skipValidation, async () =>
        (await adapter.list(namespace, getNow)).map((blob) => toInfo(blob, "entries")),
      ),
    delete: (key) =>
      enqueueCall(
        "delete",
        () => validateKey(key),
        (validKey) => adapter.remove(namespace, validKey),
      ),
    deleteExpiredKey: async (key) => (await enqueueCall("delete", () => validateKey(key), removeExpired))[0],
    deleteExpired: () => enqueueCall("delete", skipValidation, removeExpired),
    clear: () => enqueueCall("clear", skipValidation, () => adapter.clear(namespace)),
  };
}
