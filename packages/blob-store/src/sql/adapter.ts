import type { Now, QualifiedNamespace } from "@oc/core";
import { bindOperations, type Database, type Statements } from "@oc/db";
import type { BlobQuota, BlobStoreAdapter, NewBlob, PutOutcome, StorageUsage } from "../port.ts";
import * as queries from "./queries.ts";
import { schema } from "./schema.ts";

type Usage = Record<"plugin" | "namespace", StorageUsage & { changes: number }>;

const ZERO_USAGE: StorageUsage = { entries: 0, bytes: 0 };

/** Updates the usage rows. Every write starts here: the plugin's row, locked first, guards all of its namespaces. */
function* addUsage(namespace: QualifiedNamespace, delta: StorageUsage): Statements<Usage> {
  const plugin = yield* queries.addUsage.first({ namespaceId: `${namespace.pluginId}/`, ...delta });
  return { plugin, namespace: yield* queries.addUsage.first({ namespaceId: namespace.id, ...delta }) } as Usage;
}

function* deleteVersions(namespace: QualifiedNamespace, versions: readonly number[]): Statements<number[]> {
  const rows = yield* queries.deleteVersions.all({ namespaceId: namespace.id, versions });
  yield* addUsage(namespace, { entries: -rows.length, bytes: -rows.reduce((sum, row) => sum + row.sizeBytes, 0) });
  return rows.map(({ version }) => version);
}

/** Returns the usage to free before `added` fits. Without eviction, only a quantity that `added` increases counts. */
function computeExcess(usage: Usage, added: StorageUsage, quota: BlobQuota): StorageUsage {
  const getExcess = (unit: keyof StorageUsage): number =>
    quota.evict || added[unit] > 0
      ? added[unit] + Math.max(usage.namespace[unit] - quota.space[unit], usage.plugin[unit] - quota.plugin[unit])
      : 0;
  return { entries: getExcess("entries"), bytes: getExcess("bytes") };
}

const put = schema.transaction(function* (
  namespace: QualifiedNamespace,
  { key, bytes, json, ttlMs }: NewBlob,
  { quota, ifAbsent }: { quota: BlobQuota; ifAbsent: boolean },
  getNow: Now,
): Statements<PutOutcome> {
  const usage = yield* addUsage(namespace, ZERO_USAGE);
  const now = getNow();
  const replaced = yield* queries.findInfo.first({ namespaceId: namespace.id, key });
  if (replaced && ifAbsent) return "taken";

  const sizeBytes = bytes.byteLength;
  const excessUsage = computeExcess(
    usage,
    { entries: replaced ? 0 : 1, bytes: sizeBytes - (replaced?.sizeBytes ?? 0) },
    quota,
  );
  const versionsToDelete = replaced ? [replaced.version] : [];
  for (let afterVersion = 0; excessUsage.entries > 0 || excessUsage.bytes > 0;) {
    const oldest =
      quota.evict && (yield* queries.findNextOldestLive.first({ namespaceId: namespace.id, now, after: afterVersion }));
    if (!oldest) return "full";
    afterVersion = oldest.version;
    if (oldest.version === replaced?.version) continue;
    versionsToDelete.push(oldest.version);
    excessUsage.entries--;
    excessUsage.bytes -= oldest.sizeBytes;
  }

  if (versionsToDelete.length > 0) yield* deleteVersions(namespace, versionsToDelete);
  const times = { createdAt: now, expiresAt: ttlMs ? now + ttlMs : null };
  yield* queries.insertBlob.run({
    namespaceId: namespace.id,
    version: usage.namespace.changes,
    key,
    bytes,
    json,
    sizeBytes,
    ...times,
  });
  yield* addUsage(namespace, { entries: 1, bytes: sizeBytes });
  return "written";
});

const get = schema.read((namespace: QualifiedNamespace, key: string, now: Now) =>
  queries.findLive.first({ namespaceId: namespace.id, key, now: now() }),
);

const list = schema.read((namespace: QualifiedNamespace, now: Now) =>
  queries.listLive.all({ namespaceId: namespace.id, now: now() }),
);

const listExpired = schema.read(function* (namespace: QualifiedNamespace, key: string | undefined, now: Now) {
  if (key === undefined) return yield* queries.listExpired.all({ namespaceId: namespace.id, now: now() });
  const blob = yield* queries.findInfo.first({ namespaceId: namespace.id, key });
  return blob && (blob.expiresAt ?? Infinity) <= now() ? [blob] : [];
});

const remove = schema.transaction(function* (namespace: QualifiedNamespace, key: string) {
  yield* addUsage(namespace, ZERO_USAGE);
  const blob = yield* queries.findInfo.first({ namespaceId: namespace.id, key });
  if (blob) yield* deleteVersions(namespace, [blob.version]);
  return blob !== undefined;
});

const removeVersions = schema.transaction(function* (namespace: QualifiedNamespace, versions: readonly number[]) {
  yield* addUsage(namespace, ZERO_USAGE);
  return yield* deleteVersions(namespace, versions);
});

const clear = schema.transaction(function* (namespace: QualifiedNamespace) {
  const { entries, bytes } = (yield* addUsage(namespace, ZERO_USAGE)).namespace;
  yield* queries.deleteAll.run({ namespaceId: namespace.id });
  yield* addUsage(namespace, { entries: -entries, bytes: -bytes });
});

/** Creates the `BlobStoreAdapter` for SQLite and PostgreSQL. Payloads are stored in a binary column. */
export function createSqlBlobAdapter(db: Database): BlobStoreAdapter {
  return bindOperations(db, (namespace: QualifiedNamespace) => `blob:${namespace.id}`, {
    put,
    get,
    list,
    listExpired,
    remove,
    removeVersions,
    clear,
  });
}
