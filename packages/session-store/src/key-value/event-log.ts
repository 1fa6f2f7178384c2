// The events of one transcript. Each has a link, its JSON, and an index record for its id and for its idempotency key.
import type { Steps } from "@oc/core";
import type { Change, Page, PageRequest, PageRow, StoredEvent } from "@oc/transcript-runtime";
import { getRecord, getRecords, type Reader, scanRecords, type Transaction, toKey, toPrefixRange } from "./records.ts";

export type StoredLink = Omit<StoredEvent, "json" | "outline">;

export const getLogKey = (logId: number, ...segments: (string | number)[]): string => toKey("log", logId, ...segments);

/** Returns the range of a log's links or JSON texts from `fromSeq` up to, but excluding, `endSeq`. */
export const getSeqRange = (logId: number, kind: "link" | "json", fromSeq: number, endSeq = Infinity) => ({
  from: getLogKey(logId, kind, fromSeq),
  to: getLogKey(logId, kind, endSeq),
});

export const isVisible = ({ active, role }: StoredLink): boolean => active && role !== null;

export function* addJson(reader: Reader, logId: number, links: StoredLink[]): Steps<(StoredLink & PageRow)[]> {
  const texts = yield* getRecords<string>(
    reader,
    links.map(({ seq }) => getLogKey(logId, "json", seq)),
  );
  return links.map((link, index) => ({ ...link, json: texts[index] as string }));
}

/** Returns the first event whose `index` value is `value` and, if it is defined, whose role is `role`. */
export function* findEvent(reader: Reader, logId: number, index: "id" | "key", value: string, role?: string) {
  const filter = (indexed: Pick<StoredLink, "seq" | "role">): boolean => role === undefined || indexed.role === role;
  const [indexed] = yield* scanRecords(reader, { ...toPrefixRange(getLogKey(logId, index, value)), limit: 1, filter });
  const link = indexed && (yield* getRecord<StoredLink>(reader, getLogKey(logId, "link", indexed.seq)));
  return link && (yield* addJson(reader, logId, [link]))[0];
}

export function* readPage(
  reader: Reader,
  logId: number,
  { view, afterSeq, limit, maxBytes }: PageRequest,
): Steps<Omit<Page, "head">> {
  const anchor = afterSeq < 0 ? undefined : yield* getRecord<StoredLink>(reader, getLogKey(logId, "link", afterSeq));
  const getTotal = (link: StoredLink | undefined): number => (view === "log" ? link?.logBytes : link?.branchBytes) ?? 0;
  const range = { ...getSeqRange(logId, "link", afterSeq + 1), limit: limit + 1 };
  const links = yield* scanRecords<StoredLink>(reader, { ...range, filter: view === "log" ? undefined : isVisible });
  const selected = links.slice(0, limit).filter((link) => getTotal(link) - getTotal(anchor) <= maxBytes);
  const endTotal = getTotal(selected.at(-1) ?? anchor);
  const next = links[selected.length];
  const rows = yield* addJson(reader, logId, selected);
  return { anchor, rows, bytes: endTotal - getTotal(anchor), nextBytes: next && getTotal(next) - endTotal };
}

/** Applies `change` to the log. The caller's read of the head makes the transaction fail if the log changes meanwhile. */
export function* writeEvents(transaction: Transaction, logId: number, { events, branch }: Change): Steps<void> {
  if (branch) {
    const { forkSeq, revived } = branch;
    const laterLinks = yield* scanRecords<StoredLink>(transaction.storage, getSeqRange(logId, "link", forkSeq + 1));
    const revivedLinks = yield* getRecords<StoredLink>(
      transaction.storage,
      revived.map((seq) => getLogKey(logId, "link", seq)),
    );
    for (const link of laterLinks)
      if (link.active) transaction.set(getLogKey(logId, "link", link.seq), { ...link, active: false });
    for (const link of revivedLinks)
      if (link) transaction.set(getLogKey(logId, "link", link.seq), { ...link, active: true });
  }
  for (const { json, outline: _, ...link } of events) {
    const { seq, id, role, idempotencyKey } = link;
    transaction.set(getLogKey(logId, "link", seq), link);
    transaction.set(getLogKey(logId, "json", seq), json);
    if (id !== null) transaction.set(getLogKey(logId, "id", id, seq), { seq, role });
    if (idempotencyKey !== null) transaction.set(getLogKey(logId, "key", idempotencyKey, seq), { seq, role });
  }
}
