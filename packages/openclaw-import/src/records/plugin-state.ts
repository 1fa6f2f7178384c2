import { createSqlBlobAdapter } from "@oc/blob-store";
import { type QualifiedNamespace, qualifyNamespace, validateKey } from "@oc/core";
import { createSqlKeyedAdapter, toRetainedNamespace } from "@oc/keyed-store";
import { createConflictError, SkipError } from "../errors.ts";
import { NO_LIMIT, type RecordWriter, UNLIMITED_QUOTA } from "../record-writer.ts";
import { parseJson } from "../source/parse-json.ts";
import type { SourceDatabase } from "../source/source-database.ts";

interface EntryRow {
  plugin_id: string;
  namespace: string;
  entry_key: string;
  created_at: number;
  expires_at: number | null;
}

/** The order in which both hosts evict. */
const OLDEST_FIRST = "ORDER BY created_at, entry_key";
const ENTRY_COLUMNS = "plugin_id, namespace, entry_key, created_at, expires_at";
const BY_KEY = "WHERE plugin_id = ? AND namespace = ? AND entry_key = ?";

const getEntryName = (row: EntryRow): string => `${row.plugin_id}/${row.namespace}/${row.entry_key}`;
const getTtl = (row: EntryRow): number | undefined =>
  row.expires_at === null ? undefined : row.expires_at - row.created_at;

function resolveEntry(row: EntryRow): { namespace: QualifiedNamespace; key: string } {
  if (row.plugin_id.startsWith("core:")) throw new SkipError("It is internal state of OpenClaw");
  const name = row.namespace.replace(/^@retained\./, "");
  const namespace = qualifyNamespace(row.plugin_id, name);
  return {
    namespace: name === row.namespace ? namespace : toRetainedNamespace(namespace),
    key: validateKey(row.entry_key),
  };
}

/** Imports the keyed stores' unexpired entries, with their creation and expiry times. */
export async function importPluginState(writer: RecordWriter, source: SourceDatabase): Promise<void> {
  const adapter = createSqlKeyedAdapter(writer.database);
  for (const row of source.select<EntryRow & { value_json: string }>("plugin_state_entries", OLDEST_FIRST)) {
    await writer.importRecord("pluginState", getEntryName(row), async () => {
      const { namespace, key } = resolveEntry(row);
      if ((row.expires_at ?? Infinity) <= Date.now()) throw new SkipError("It has expired");
      const json = JSON.stringify(parseJson(row.value_json));
      const [storedJson] = await adapter.read(namespace, [key], Date.now);
      if (storedJson === json) return "existing";
      if (storedJson !== undefined) throw createConflictError();
      const change = { kind: "put", json, ttlMs: getTtl(row), quota: UNLIMITED_QUOTA } as const;
      return async () => {
        if ((await adapter.write(namespace, key, change, () => row.created_at, null)) !== "changed")
          throw createConflictError();
      };
    });
  }
}

/** Imports the blobs one at a time. Expired ones are included, because their plugin's cleanup needs them. */
export async function importBlobs(writer: RecordWriter, source: SourceDatabase): Promise<void> {
  const adapter = createSqlBlobAdapter(writer.database);
  const limit = { entries: NO_LIMIT, bytes: NO_LIMIT };
  const options = { quota: { space: limit, plugin: limit, evict: false }, ifAbsent: true };
  for (const row of source.select<EntryRow>("plugin_blob_entries", OLDEST_FIRST, [], ENTRY_COLUMNS)) {
    await writer.importRecord("blobs", getEntryName(row), async () => {
      const { namespace, key } = resolveEntry(row);
      const [expired] = await adapter.listExpired(namespace, key, Date.now);
      const stored = expired ?? (await adapter.get(namespace, key, Date.now));
      if (stored?.createdAt === row.created_at) return "existing";
      if (stored) throw createConflictError();
      const primaryKey = [row.plugin_id, row.namespace, row.entry_key];
      const content = source.selectFirst("plugin_blob_entries", BY_KEY, primaryKey) as {
        blob: Uint8Array;
        metadata_json: string;
      };
      const json = JSON.stringify(parseJson(content.metadata_json));
      const blob = { key, bytes: content.blob, json, ttlMs: getTtl(row) };
      return async () => {
        if ((await adapter.put(namespace, blob, options, () => row.created_at)) !== "written")
          throw createConflictError();
      };
    });
  }
}
