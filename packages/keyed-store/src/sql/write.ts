import { type Statements, together } from "@oc/db";
import type { Change, Now, Outcome, QualifiedNamespace } from "../port.ts";
import * as queries from "./queries.ts";
import { evictExcess, purgeExpired, toUsageArgs } from "./usage.ts";

/** The state of one key and its namespace under the plugin's lock. The counts include expired entries. */
export interface KeyState {
  now: number;
  namespaceCount: number;
  pluginCount: number;
  hasExpired: boolean;
  /** The key's row, live or expired. */
  id: number | null;
  /** The key's value, if it is live. */
  json: string | undefined;
}

export function* lockKeyState(namespace: QualifiedNamespace, key: string, getNow: Now): Statements<KeyState> {
  for (;;) {
    const [pluginUsage, row] = yield* together(
      queries.lockUsage.first({ namespaceId: toUsageArgs(namespace).total }),
      queries.findKeyState.first({ namespaceId: namespace.id, key }),
    );
    if (pluginUsage && row) {
      const now = getNow();
      const json = (row.expiresAt ?? Infinity) > now ? (row.json ?? undefined) : undefined;
      const hasExpired = (row.firstExpiry ?? Infinity) <= now;
      return { now, namespaceCount: row.entries, pluginCount: pluginUsage.entries, hasExpired, id: row.id, json };
    }
    yield* queries.insertUsage.send(toUsageArgs(namespace));
  }
}

export function* applyChange(
  namespace: QualifiedNamespace,
  key: string,
  change: Change,
  initialState: KeyState,
): Statements<Outcome> {
  if (change.kind === "put") return yield* putEntry(namespace, key, change, initialState);
  if (initialState.id === null || initialState.json === undefined) return "unchanged";
  yield* queries.deleteEntry.send({ id: initialState.id });
  yield* queries.addUsage.send({ ...toUsageArgs(namespace), added: -1 });
  return "changed";
}

function* putEntry(
  namespace: QualifiedNamespace,
  key: string,
  change: Change & { kind: "put" },
  initialState: KeyState,
): Statements<Outcome> {
  const { json, ttlMs, quota } = change;
  const { now } = initialState;
  let state = initialState;
  const getAddedCount = (): number => (state.id === null ? 1 : 0);
  const getPluginExcess = (): number => state.pluginCount + getAddedCount() - quota.maxInPlugin;
  const getExcess = (): number =>
    Math.max(0, state.namespaceCount + getAddedCount() - quota.maxInSpace, getPluginExcess());

  // Expired entries use no quota. Each write purges one batch, and more only while the limit is still exceeded.
  do {
    const namespaceToPurge = state.hasExpired
      ? namespace
      : getPluginExcess() > 0 && (yield* queries.findSiblingWithExpired.first({ pluginId: namespace.pluginId, now }));
    if (!namespaceToPurge) break;
    yield* purgeExpired(namespaceToPurge, now);
    state = yield* lockKeyState(namespace, key, () => now);
  } while (getExcess() > 0);

  const evictionCount = quota.evict ? getExcess() : 0;
  const otherEntryCount = state.namespaceCount + getAddedCount() - 1;
  if (quota.evict ? evictionCount > otherEntryCount : getExcess() > 0 && state.json === undefined) return "full";

  const namespaceId = namespace.id;
  const expiresAt = ttlMs ? now + ttlMs : null;
  const countDelta = getAddedCount() - evictionCount;
  if (countDelta > 0) {
    yield* queries.upsertEntries.send({ namespaceId, now, replacesLive: 1 }, [{ key, json, expiresAt, offset: 0 }]);
    yield* queries.addUsage.send({ ...toUsageArgs(namespace), added: 1 });
  } else {
    // Overwriting a row that must be evicted changes fewer pages than a delete and an insert.
    yield* queries.overwriteEntry.send({ namespaceId, id: state.id, key, json, now, expiresAt });
    if (countDelta < 0) yield* evictExcess(namespace, state.namespaceCount + countDelta);
  }
  return "changed";
}
