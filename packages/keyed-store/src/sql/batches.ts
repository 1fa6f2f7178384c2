// The calls on one namespace that share a round trip. The items of a batch have the same settings and distinct keys.
import { type BatchMember, type Statements, together } from "@oc/db";
import type { Change, Now, Outcome, QualifiedNamespace } from "../port.ts";
import * as queries from "./queries.ts";
import { schema } from "./schema.ts";
import { evictExcess, lockPlugin, purgeExpired, removeEntries, toUsageArgs } from "./usage.ts";

export interface Read {
  namespace: QualifiedNamespace;
  keys: readonly string[];
  now: Now;
}

export interface Write<Kind extends Change["kind"] = Change["kind"]> {
  namespace: QualifiedNamespace;
  key: string;
  change: Change & { kind: Kind };
  now: Now;
  expected: string | null | undefined;
}

export const readAll = schema.read(function* (reads: Read[]) {
  const { namespace, now } = reads[0] as Read;
  const keys = reads.flatMap((read) => read.keys);
  const rows = yield* queries.findManyLive.all({ namespaceId: namespace.id, keys, now: now() });
  const jsonByKey = new Map(rows.map(({ key, json }) => [key, json]));
  return reads.map((read) => read.keys.map((key) => jsonByKey.get(key)));
});

function toOutcomes(writes: Write[], changedKeys: string[]): Outcome[] {
  const changed = new Set(changedKeys);
  return writes.map(({ key }) => (changed.has(key) ? "changed" : "unchanged"));
}

const removeAll = schema.pipeline(function* (writes: Write[]) {
  const { namespace, now } = writes[0] as Write;
  yield* lockPlugin(namespace);
  const keys = writes.map(({ key }) => key);
  return toOutcomes(writes, yield* removeEntries(namespace, keys, now()));
});

const createQuotaError = (): Error => new Error("The quota must be applied to each write");

/** It fails wherever the quota needs a decision: then `putEntry` makes that for each write. */
const putAll = schema.pipeline(function* (writes: Write<"put">[]): Statements<Outcome[]> {
  const { namespace, change, expected, now: getNow } = writes[0] as Write<"put">;
  const { maxInSpace, maxInPlugin, evict } = change.quota;
  const now = getNow();
  const keys = writes.map(({ key }) => key);
  const replacesLive = expected === undefined;
  const args = { ...toUsageArgs(namespace), now, keys, keyCount: keys.length, replacesLive: +replacesLive };
  const entries = writes.map(({ key, change: { json, ttlMs } }, offset) => ({
    key,
    json,
    expiresAt: ttlMs ? now + ttlMs : null,
    offset,
  }));

  yield* lockPlugin(namespace);
  yield* purgeExpired(namespace, now);
  yield* queries.addAbsentKeys.send(args);
  // A key that an earlier write of the batch evicts would be absent for its own conditional write.
  const conditionalKeys = replacesLive ? [] : keys;
  const quota = { maxInSpace, maxInPlugin, evicts: +evict, conditionalKeys, conditionalCount: conditionalKeys.length };
  yield* queries.findIfWithinQuota.require({ ...args, ...quota }, createQuotaError);
  if (replacesLive) {
    yield* queries.upsertEntries.send(args, entries);
    yield* evictExcess(namespace, maxInSpace);
    return writes.map(() => "changed");
  }
  const excess = { ...args, keepCount: maxInSpace };
  const [written] = yield* together(
    queries.upsertEntriesReturningKeys.all(args, entries),
    queries.deleteExcess.send(excess),
    queries.subtractExcess.send(excess),
  );
  return toOutcomes(
    writes,
    written.map(({ key }) => key),
  );
});

/** Returns how `write` is combined with its neighbors, or `undefined` if it compares a value. */
export function toBatchMember(write: Write): BatchMember<Write, Outcome> | undefined {
  const { namespace, key, change, expected } = write;
  if (change.kind === "remove")
    return expected === undefined ? { combine: removeAll, item: write, group: namespace.id, key } : undefined;
  if (typeof expected === "string") return undefined;
  const { maxInSpace, maxInPlugin, evict } = change.quota;
  const group = `${namespace.id} ${maxInSpace} ${maxInPlugin} ${evict} ${expected}`;
  return { combine: putAll, item: write, group, key, bytes: change.json.length };
}
