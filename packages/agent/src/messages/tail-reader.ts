import { isRecord, trimToUndefined } from "@oc/core";
import type { ActiveEventsPage, ActiveEventsRange } from "@oc/transcript-runtime";
import type { HistoryEntry, StoredCompaction, TranscriptTail } from "./history-cache.ts";
import { listImageSizes, listImages, MAX_IMAGE_LENGTH, omitFirstImages } from "./image-limits.ts";
import { toModelMessage } from "./stored-message.ts";
import { estimateMessageBytes } from "./token-budget.ts";

/** The first page is small, because a few large tool results can fill the context window. */
const FIRST_PAGE_SIZE = 8;
const MAX_PAGE_SIZE = 512;
/** A page is in memory whole, so its size follows the size of the events that were read last. */
const TARGET_PAGE_BYTES = 2 * 1024 * 1024;
/** The most events since a session's previous turn for which its cached tail is extended. */
const MAX_NEW_EVENTS = 128;

export type ReadEvents = (range: ActiveEventsRange) => Promise<ActiveEventsPage>;
type PageEvent = ActiveEventsPage["events"][number];

function toEntry({ seq, event, jsonLength, isOutline }: PageEvent): HistoryEntry | undefined {
  const message = event.type === "message" ? toModelMessage(event.message) : undefined;
  if (!message) return undefined;
  const size = estimateMessageBytes(message);
  const imageSizes = isOutline
    ? listImages(message).map(({ data }) => Math.min(Number(data), MAX_IMAGE_LENGTH))
    : listImageSizes(message);
  return { id: event.id ?? "", seq, message, size, retainedBytes: jsonLength, isOutline, imageSizes };
}

function toCompaction({ seq, event }: PageEvent): StoredCompaction | undefined {
  const summary = event.type === "compaction" && trimToUndefined(event.summary);
  const count = (isRecord(event.details) && Number(event.details.compactionCount)) || 0;
  return summary ? { seq, summary, firstKeptEntryId: event.firstKeptEntryId, count } : undefined;
}

/** Reads a transcript backwards, page by page, at most to the first message that its latest compaction retained. */
export class TailReader {
  readonly #readEvents: ReadEvents;
  #pageSize = FIRST_PAGE_SIZE;

  constructor(readEvents: ReadEvents) {
    this.#readEvents = (range) => readEvents({ prefersOutline: true, ...range });
  }

  /** Reads the data of the images that `entries` have not omitted. An event that no longer exists loses its images. */
  async loadImages(entries: readonly HistoryEntry[]): Promise<void> {
    const loadEntry = async (entry: HistoryEntry): Promise<void> => {
      const { seq, imageSizes } = entry;
      const { events } = await this.#readEvents({ after: seq - 1, before: seq + 1, limit: 1, prefersOutline: false });
      const stored = events[0]?.event.id === entry.id ? toEntry(events[0]) : undefined;
      const omittedCount = imageSizes.length - (stored ? listImages(entry.message).length : 0);
      entry.message = omitFirstImages(stored?.message ?? entry.message, omittedCount);
      entry.isOutline = false;
      for (const { data } of listImages(entry.message)) entry.retainedBytes += data.length;
    };
    await Promise.all(
      entries.filter(({ isOutline, message }) => isOutline && listImages(message).length > 0).map(loadEntry),
    );
  }

  /** Returns the current tail. If `cached` is still valid, one read adds the later events to a copy of it. */
  async readLatest(cached: TranscriptTail | undefined): Promise<TranscriptTail> {
    let page = cached && (await this.#readEvents({ after: cached.lastSeq, limit: MAX_NEW_EVENTS }));
    if (!page?.events.length) page = await this.#readEvents({ limit: FIRST_PAGE_SIZE });
    const { generation, previousSeq, events } = page;
    const lastSeq = events.at(-1)?.seq;
    // An event is immutable within a generation, and the ancestors of an active event are active.
    const isContinuation = cached && generation === cached.generation && previousSeq === cached.lastSeq;
    if (isContinuation && !events.some(toCompaction))
      return { ...cached, lastSeq, entries: cached.entries.concat(events.flatMap((event) => toEntry(event) ?? [])) };
    const tail = { generation, lastSeq, entries: [] };
    this.#prependPage(tail, page);
    return tail;
  }

  /** Prepends the previous page to `tail.entries`. Returns `false` if there is none. */
  async readPrevious(tail: TranscriptTail): Promise<boolean> {
    if (tail.unreadBefore === undefined) return false;
    const page = await this.#readEvents({ before: tail.unreadBefore, limit: this.#pageSize });
    // After a rewrite, the same `seq` values belong to other events.
    if (page.generation === tail.generation) this.#prependPage(tail, page);
    else tail.unreadBefore = undefined;
    return true;
  }

  #prependPage(tail: TranscriptTail, { events, previousSeq }: ActiveEventsPage): void {
    const newestFirst: HistoryEntry[] = [];
    tail.unreadBefore = previousSeq === undefined ? undefined : events[0]?.seq;
    for (const event of events.toReversed()) {
      tail.compaction ??= toCompaction(event);
      const entry = toEntry(event);
      if (entry) newestFirst.push(entry);
      if (tail.compaction && event.event.id === tail.compaction.firstKeptEntryId) {
        tail.unreadBefore = undefined;
        break;
      }
    }
    tail.entries = newestFirst.reverse().concat(tail.entries);
    const meanBytes = events.reduce((total, { jsonLength }) => total + jsonLength, 1) / (events.length || 1);
    this.#pageSize = Math.min(this.#pageSize * 4, MAX_PAGE_SIZE, Math.ceil(TARGET_PAGE_BYTES / meanBytes) + 1);
  }
}
