// The steps that change a namespace's rows together with its usage counts. Each requires the plugin's lock.
import type { Statements } from "@oc/db";
import type { QualifiedNamespace } from "../port.ts";
import * as queries from "./queries.ts";

/** A namespace name is never empty, so no namespace has the id of the plugin's usage row. */
export const toUsageArgs = ({ id, pluginId }: QualifiedNamespace): queries.UsageArgs & { pluginId: string } => ({
  namespaceId: id,
  total: `${pluginId}/`,
  pluginId,
});

/** Locks the plugin's usage row, which guards all of its namespaces. Every write starts here. */
export function* lockPlugin(namespace: QualifiedNamespace): Statements<void> {
  const usage = toUsageArgs(namespace);
  yield* queries.insertUsage.send(usage);
  yield* queries.lockUsage.send({ namespaceId: usage.total });
}

/** Deletes one batch of expired entries, so that a large backlog does not stall one call. */
export function* purgeExpired(namespace: QualifiedNamespace, now: number): Statements<void> {
  const args = { ...toUsageArgs(namespace), now };
  yield* queries.expiredEntries.subtractUsage.send(args);
  yield* queries.expiredEntries.deleteRows.send(args);
}

/** Deletes the live entries of `keys`, and returns their keys. */
export function* removeEntries(namespace: QualifiedNamespace, keys: string[], now: number): Statements<string[]> {
  const args = { ...toUsageArgs(namespace), keys, now };
  yield* queries.liveEntries.subtractUsage.send(args);
  return (yield* queries.liveEntries.deleteRowsReturningKeys.all(args)).map(({ key }) => key);
}

/** Evicts the least recently written entries beyond `keepCount`. */
export function* evictExcess(namespace: QualifiedNamespace, keepCount: number): Statements<void> {
  const args = { ...toUsageArgs(namespace), keepCount };
  yield* queries.deleteExcess.send(args);
  yield* queries.subtractExcess.send(args);
}
