import { batchable, bindOperations, type Database } from "@oc/db";
import type { Change, KeyedStoreAdapter, KeyRange, Now, Outcome, QualifiedNamespace } from "../port.ts";
import { readAll, toBatchMember, type Write } from "./batches.ts";
import * as queries from "./queries.ts";
import { schema } from "./schema.ts";
import { lockPlugin, purgeExpired, toUsageArgs } from "./usage.ts";
import { applyChange, lockKeyState } from "./write.ts";

const modify = schema.interactive(function* (
  namespace: QualifiedNamespace,
  key: string,
  decide: (json: string | undefined) => Change | undefined,
  now: Now,
) {
  const change = decide((yield* lockKeyState(namespace, key, now)).json);
  // `decide` may have written through a sync store, so the key's state is read again.
  return change
    ? yield* applyChange(namespace, key, change, yield* lockKeyState(namespace, key, now))
    : ("unchanged" as Outcome);
});

const writeOne = schema.transaction(function* ({ namespace, key, change, now, expected }: Write) {
  const keyState = yield* lockKeyState(namespace, key, now);
  if (expected !== undefined && expected !== (keyState.json ?? null)) return "unchanged" as Outcome;
  return yield* applyChange(namespace, key, change, keyState);
});

function write(namespace: QualifiedNamespace, key: string, change: Change, now: Now, expected?: string | null) {
  const item = { namespace, key, change, now, expected };
  const member = toBatchMember(item);
  return member ? batchable(member, writeOne(item)) : writeOne(item);
}

const readOne = schema.read(function* (namespace: QualifiedNamespace, key: string, now: Now) {
  return [(yield* queries.findLive.first({ namespaceId: namespace.id, key, now: now() }))?.json];
});

function read(namespace: QualifiedNamespace, keys: readonly string[], now: Now) {
  const member = { combine: readAll, item: { namespace, keys, now }, group: namespace.id, bytes: keys.length * 1024 };
  return batchable(member, keys.length === 1 ? readOne(namespace, keys[0] as string, now) : undefined);
}

const list = schema.read((namespace: QualifiedNamespace, now: Now) =>
  queries.listLive.all({ namespaceId: namespace.id, now: now() }),
);

const listRange = schema.read((namespace: QualifiedNamespace, { order, ...range }: KeyRange, now: Now) =>
  queries.listLiveRange[order].all({ ...range, namespaceId: namespace.id, now: now() }),
);

const count = schema.read(function* (namespace: QualifiedNamespace, now: Now) {
  return (yield* queries.countLive.first({ namespaceId: namespace.id, now: now() }))?.entries ?? 0;
});

const clear = schema.transaction(function* (namespace: QualifiedNamespace) {
  yield* lockPlugin(namespace);
  const removedCount = yield* queries.deleteAll.run({ namespaceId: namespace.id });
  yield* queries.addUsage.send({ ...toUsageArgs(namespace), added: -removedCount });
});

const listNamespacesWithExpired = schema.read((now: number) => queries.listNamespacesWithExpired.all({ now }));

/** Returns whether the namespace still has an expired entry. */
const purgeBatch = schema.pipeline(function* (namespace: QualifiedNamespace, now: number) {
  yield* lockPlugin(namespace);
  yield* purgeExpired(namespace, now);
  const state = yield* queries.findKeyState.first({ namespaceId: namespace.id, key: "" });
  return (state?.firstExpiry ?? Infinity) <= now;
});

/** Creates the `KeyedStoreAdapter` for SQLite and PostgreSQL. */
export function createSqlKeyedAdapter(db: Database): KeyedStoreAdapter {
  return {
    // One lane per plugin: a callback may write to any namespace of its plugin, and must run after earlier calls.
    ...bindOperations(db, (namespace: QualifiedNamespace) => namespace.pluginId, {
      read,
      write,
      modify,
      list,
      listRange,
      count,
      clear,
    }),
    ordered: true,
    async sweep(now) {
      for (const namespace of await db.run(listNamespacesWithExpired(now))) {
        while (await db.run(purgeBatch(namespace, now)));
      }
    },
  };
}
