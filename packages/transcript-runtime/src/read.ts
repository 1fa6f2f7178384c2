import { trimToUndefined } from "@oc/core";
import { type Cursor, formatCursor, parseCursor } from "./cursor.ts";
import type { ResolvedTranscript } from "./identity.ts";
import { MAX_EVENTS, validateLimit } from "./limits.ts";
import type { Address, Archive, Page, PageRequest, PageRow, TranscriptAdapter } from "./port.ts";
import type { Delta, DeltaOptions, DeltaReset, TailPage, TranscriptEvent, VisibleEntry } from "./types.ts";

const MAX_PAGE_ITEMS = 10_000;
const MAX_PAGE_BYTES = 64 * 2 ** 20;
const ARCHIVE_BATCH_SIZE = 64;
/** Bounds the event loop stall of each page of `readAllEvents`. */
const LOG_PAGE_BYTES = 2 * 2 ** 20;

export function createFullPageRequest(view: PageRequest["view"]): PageRequest {
  return { view, afterSeq: -1, limit: MAX_EVENTS, maxBytes: 2 ** 52 };
}

export function parseEvents(page: Page | undefined): TranscriptEvent[] {
  return page?.rows.map(({ json }) => JSON.parse(json)) ?? [];
}

/** Reads the events that the log has when its first page is read. It restarts if the log is replaced meanwhile. */
export async function readAllEvents(adapter: TranscriptAdapter, address: Address): Promise<TranscriptEvent[]> {
  const readPage = (afterSeq: number, limit: number, minBytes = 0): Promise<Page | undefined> =>
    adapter.page(address, { view: "log", afterSeq, limit, maxBytes: Math.max(minBytes, LOG_PAGE_BYTES) });
  let page = await readPage(-1, MAX_EVENTS);
  if (!page) return [];
  const { generation, length } = page.head;
  const events = parseEvents(page);
  while (page.nextBytes !== undefined && events.length < length) {
    await new Promise(setImmediate);
    page = await readPage(events.length - 1, length - events.length, page.nextBytes);
    if (page?.head.generation !== generation) return readAllEvents(adapter, address);
    for (const event of parseEvents(page)) events.push(event);
  }
  return events;
}

export function toVisibleEntry({ json, parentId }: PageRow, seq: number): VisibleEntry {
  const { id, timestamp, message } = JSON.parse(json);
  const entry: VisibleEntry = { entryId: id, parentId, seq, role: message.role, message };
  const key = trimToUndefined(message.idempotencyKey);
  if (typeof timestamp === "string") entry.createdAt = timestamp;
  if (key) entry.idempotencyKey = key;
  return entry;
}

function getResetReason(
  cursor: Cursor | undefined,
  transcript: ResolvedTranscript,
  page: Page,
): DeltaReset["reason"] | undefined {
  if (!cursor) return "invalid_cursor";
  if (cursor.agentId !== transcript.agentId || cursor.sessionId !== transcript.sessionId) return "scope_mismatch";
  if (cursor.generation !== page.head.generation) return "generation_mismatch";
  if (cursor.view === "log") return cursor.seq < page.head.length ? undefined : "invalid_cursor";
  if (cursor.seq === -1) return undefined;
  if (!page.anchor?.active) return "anchor_missing";
  return page.anchor.position === cursor.position ? undefined : "anchor_moved";
}

export async function readDelta<Items>(
  adapter: TranscriptAdapter,
  transcript: ResolvedTranscript,
  view: PageRequest["view"],
  options: DeltaOptions & { maxEvents?: number; maxMessages?: number },
  toItems: (rows: PageRow[], firstSeq: number) => Items,
): Promise<Delta<Items>> {
  const limitName = view === "log" ? "maxEvents" : "maxMessages";
  const limit = validateLimit(limitName, options[limitName], 1000, MAX_PAGE_ITEMS);
  const maxBytes = validateLimit("maxBytes", options.maxBytes, 1_000_000, MAX_PAGE_BYTES);
  const inputCursor = options.cursor === undefined ? undefined : parseCursor(options.cursor, view);
  const { seq: afterSeq = -1, position: afterPosition = 0 } = inputCursor ?? {};
  const page = await adapter.page(transcript, { view, afterSeq, limit, maxBytes });
  if (!page) return { kind: "missing" };

  const { agentId, sessionId } = transcript;
  const createCursor = (seq: number, position: number): string =>
    formatCursor({ view, agentId, sessionId, generation: page.head.generation, seq, position });
  const reason = options.cursor === undefined ? undefined : getResetReason(inputCursor, transcript, page);
  if (reason) return { kind: "reset", cursor: createCursor(-1, 0), reason };

  const { rows, bytes, nextBytes } = page;
  const last = rows.at(-1) ?? { seq: afterSeq, position: afterPosition };
  return {
    kind: "page",
    cursor: view === "log" ? createCursor(afterSeq + rows.length, 0) : createCursor(last.seq, last.position),
    hasMore: nextBytes !== undefined,
    serializedBytes: bytes,
    ...(rows.length === 0 && nextBytes !== undefined && { requiredBytes: nextBytes }),
    ...toItems(rows, afterSeq + 1),
  };
}

export async function readTail(
  adapter: TranscriptAdapter,
  address: Address,
  options: { before?: number; maxMessages?: number },
): Promise<TailPage> {
  const limit = validateLimit("maxMessages", options.maxMessages, 100, MAX_PAGE_ITEMS);
  const newestFirst = await adapter.tail(
    address,
    validateLimit("before", options.before, MAX_EVENTS, MAX_EVENTS),
    limit + 1,
  );
  const rows = newestFirst.slice(0, limit).reverse();
  const entries = rows.map((row) => toVisibleEntry(row, row.position));
  return newestFirst.length > limit ? { entries, before: rows[0]?.seq } : { entries };
}

export async function* readArchiveLines(
  adapter: TranscriptAdapter,
  { archiveId, length }: Archive,
): AsyncIterable<string> {
  for (let seq = 0; seq < length; seq += ARCHIVE_BATCH_SIZE) {
    for (const json of await adapter.readArchive(archiveId, seq, seq + ARCHIVE_BATCH_SIZE - 1)) yield `${json}\n`;
  }
}
