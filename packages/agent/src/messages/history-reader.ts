import type { Message } from "@oc/core";
import { computeTurnLimit } from "./fit-history.ts";
import type { HistoryCacheSlot, HistoryEntry, StoredCompaction, TranscriptTail } from "./history-cache.ts";
import { countOmittedImages, exceedsImageLimits, listImages, omitFirstImages } from "./image-limits.ts";
import { createSummaryMessage } from "./summary-message.ts";
import { type ReadEvents, TailReader } from "./tail-reader.ts";
import { type Budget, estimateMessageBytes } from "./token-budget.ts";
import { pairToolCalls } from "./tool-call-pairs.ts";
import { capToolResult } from "./tool-result-limits.ts";

/** Bounds the read of a transcript without user messages. The model loop adds far fewer to one turn. */
const MAX_TURN_MESSAGES = 2048;

/** The previous turns of a session. Its messages are shared with later turns, so they must not be modified. */
export interface History {
  /** The latest summary, if any, and the messages that follow it, with every tool call paired with a result. */
  messages: readonly Message[];
  /** The estimated size in a request. A turn that no request can contain counts with its shortened size. */
  bytes: number;
  /** The prompt size that the provider reported last since the latest compaction, and the size of the later messages. */
  usage?: { promptTokens: number; laterBytes: number };
  compaction?: StoredCompaction;
  /** Whether there are earlier messages that no summary replaces. */
  isPartial: boolean;
}

export const EMPTY_HISTORY: History = { messages: [], bytes: 0, isPartial: false };

function getPromptTokens(message: Message): number {
  // A plugin may have appended the message without `usage`.
  const usage = message.role === "assistant" ? message.usage : undefined;
  return usage ? (usage.input || 0) + (usage.cacheRead || 0) + (usage.cacheWrite || 0) : 0;
}

/** Releases all but the last `keptCount` images of `entry`. */
function releaseImages(entry: HistoryEntry, keptCount: number): void {
  const images = listImages(entry.message);
  if (images.length <= keptCount) return;
  for (const { data } of entry.isOutline ? [] : images.slice(0, images.length - keptCount))
    entry.retainedBytes -= data.length;
  entry.message = omitFirstImages(entry.message, images.length - keptCount);
  entry.size = estimateMessageBytes(entry.message);
}

function limitEntryImages(entries: readonly HistoryEntry[]): void {
  const imageEntries = entries.filter(({ imageSizes }) => imageSizes.length > 0);
  let remainingCount = countOmittedImages(imageEntries.map(({ imageSizes }) => imageSizes));
  for (const entry of imageEntries) {
    if (remainingCount > 0) releaseImages(entry, Math.max(0, entry.imageSizes.length - remainingCount));
    remainingCount -= entry.imageSizes.length;
  }
}

/** Reads the history of one turn, only as far back as a request needs, and only the events that are not cached. */
export class HistoryReader {
  readonly #tailReader: TailReader;
  readonly #cache: HistoryCacheSlot;
  #tail: TranscriptTail | undefined;
  /** The user message of the current turn, which is not part of its history. */
  #turn: { id: string; seq: number } | undefined;
  /** The events after this `seq` belong to the current turn. */
  #lastSeq: number | undefined;

  constructor(readEvents: ReadEvents, cache: HistoryCacheSlot) {
    this.#tailReader = new TailReader(readEvents);
    this.#cache = cache;
  }

  /** Excludes the message `id` from the history. Returns whether it is the first message of the transcript. */
  async startTurn(id: string): Promise<boolean> {
    const { entries, unreadBefore, compaction } = await this.#getTail();
    const entry = entries.findLast((candidate) => candidate.id === id);
    this.#turn = entry && { id, seq: entry.seq };
    return unreadBefore === undefined && !compaction && entries.length === (entry ? 1 : 0);
  }

  /** Returns the latest turn and excludes it from the history, if it starts with the user message `id`. */
  async resumeTurn(id: string): Promise<Message[] | undefined> {
    const tail = await this.#getTail();
    const findTurnStart = (): number => tail.entries.findLastIndex(({ message }) => message.role === "user");
    while (findTurnStart() < 0 && (await this.#tailReader.readPrevious(tail)));
    const start = findTurnStart();
    const first = tail.entries[start];
    if (first?.id !== id) return undefined;
    this.#turn = { id, seq: first.seq };
    this.#lastSeq = first.seq;
    const entries = tail.entries.slice(start);
    await this.#tailReader.loadImages(entries);
    return structuredClone(entries.map(({ message }) => message));
  }

  /** Makes the next read start from storage. Call it after a compaction. */
  invalidate(): void {
    this.#tail = undefined;
  }

  /** Returns the id of the event from which a compaction retains `message`, or without one, only the current turn. */
  findFirstKeptId(message: Message | undefined): string | undefined {
    const entry = this.#tail?.entries.find((candidate) => candidate.message === message);
    return entry && entry.seq < (this.#turn?.seq ?? Infinity) ? entry.id : this.#turn?.id;
  }

  /**
   * Returns the latest turns, up to the one with which they exceed `maxBytes`. For that limit a large turn counts only
   * with its shortened size. The oldest images are omitted.
   */
  async readHistory(budget: Budget, maxBytes = budget.maxRequestBytes): Promise<History> {
    const tail = await this.#getTail();
    const { entries, ...sizes } = await this.#selectEntries(tail, budget, maxBytes);
    const firstSeq = Math.min(entries[0]?.seq ?? Infinity, this.#turn?.seq ?? Infinity);
    const firstIndex = tail.entries.findIndex(({ seq }) => seq >= firstSeq);
    if (firstIndex > 0) Object.assign(tail, { entries: tail.entries.slice(firstIndex), unreadBefore: firstSeq });
    limitEntryImages(entries);
    await this.#tailReader.loadImages(entries);
    this.#cache.set(tail);

    const { compaction } = tail;
    const { paired: messages } = pairToolCalls(entries.map(({ message }) => message));
    if (compaction) {
      const summary = createSummaryMessage(compaction.summary, computeTurnLimit(budget.requestBytes));
      messages.unshift(summary);
      sizes.bytes += estimateMessageBytes(summary);
    }
    return { messages, ...sizes, compaction, isPartial: tail.unreadBefore !== undefined };
  }

  async #getTail(): Promise<TranscriptTail> {
    this.#tail ??= await this.#tailReader.readLatest(this.#cache.get());
    this.#lastSeq ??= this.#tail.lastSeq;
    return this.#tail;
  }

  async #selectEntries(
    tail: TranscriptTail,
    { requestBytes, maxResultLength }: Budget,
    maxBytes: number,
  ): Promise<Pick<History, "bytes" | "usage"> & { entries: HistoryEntry[] }> {
    const turnLimit = computeTurnLimit(requestBytes);
    const lastSeq = this.#lastSeq ?? Infinity;
    const newestFirst: HistoryEntry[] = [];
    const images = { count: 0, bytes: 0 };
    let usage: History["usage"];
    let bytes = 0;
    let shortenedBytes = 0;
    let turnBytes = 0;
    let turnLength = 0;
    for (let offset = 1; shortenedBytes <= maxBytes && turnLength < MAX_TURN_MESSAGES; offset++) {
      while (offset > tail.entries.length && (await this.#tailReader.readPrevious(tail)));
      const entry = tail.entries.at(-offset);
      if (!entry) break;
      if (entry.seq === this.#turn?.seq || entry.seq > lastSeq) continue;
      newestFirst.push(entry);
      if (entry.imageSizes.length > 0) {
        // `limitEntryImages` would omit these images, so their memory is released before the next page is read.
        if (exceedsImageLimits(images.count, images.bytes)) releaseImages(entry, 0);
        images.count += entry.imageSizes.length;
        for (const size of entry.imageSizes) images.bytes += size;
      }
      const { message, size } = entry;
      turnBytes += size > maxResultLength ? estimateMessageBytes(capToolResult(message, maxResultLength)) : size;
      turnLength++;
      const promptTokens = usage || entry.seq < (tail.compaction?.seq ?? 0) ? 0 : getPromptTokens(message);
      if (promptTokens > 0) usage = { promptTokens, laterBytes: bytes + turnBytes };
      if (message.role !== "user") continue;
      bytes += turnBytes > requestBytes ? turnLimit : turnBytes;
      shortenedBytes += Math.min(turnBytes, turnLimit);
      turnBytes = 0;
      turnLength = 0;
    }
    return { entries: newestFirst.reverse(), bytes: bytes + turnBytes, usage };
  }
}
