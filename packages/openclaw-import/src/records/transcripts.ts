import { setImmediate } from "node:timers/promises";
import { createEventUpgrader } from "@oc/session-store/import";
import {
  type EventJson,
  serializeEvent,
  type TranscriptAdapter,
  type TranscriptEvent,
  type Transcripts,
} from "@oc/transcript-runtime";
import type { RecordWriter } from "../record-writer.ts";
import type { SourceAgent } from "../source/open-source.ts";
import { parseObject } from "../source/parse-json.ts";
import { countEventRows, decodeEvent, type EventRow, readEventRows } from "../source/read-transcript.ts";

const BATCH_EVENTS = 5000;
const BATCH_CHARACTERS = 2 * 2 ** 20;
/**
 * Event ids are random, so each commit rewrites most pages of its transcript's id index. Batches therefore grow in
 * proportion to the events before them, up to a multiple that memory allows.
 */
const EVENTS_PER_BATCH_MULTIPLE = 25_000;
const MAX_BATCH_MULTIPLE = 5;

interface SourceEvent {
  /** `undefined` for the header. */
  id: string | undefined;
  json: EventJson;
}

export interface TranscriptTarget {
  writer: RecordWriter;
  transcripts: Transcripts;
  adapter: TranscriptAdapter;
}

/** Yields the valid events of a transcript, its header included, in batches of bounded size. */
async function* readBatches(
  { reporter }: RecordWriter,
  agent: SourceAgent,
  sessionId: string,
): AsyncIterable<SourceEvent[]> {
  const upgradeEvent = createEventUpgrader();
  // A function of its own, because the suspended generator would retain the parsed event.
  function toSourceEvent(row: EventRow): SourceEvent {
    const event = upgradeEvent(parseObject(decodeEvent(row))) as TranscriptEvent;
    return { id: event.type === "session" ? undefined : event.id, json: serializeEvent(event) };
  }
  const batch: SourceEvent[] = [];
  let characterCount = 0;
  let yieldedCount = 0;
  for await (const row of readEventRows(agent, sessionId)) {
    try {
      const event = toSourceEvent(row);
      characterCount += event.json.length;
      batch.push(event);
    } catch (error) {
      reporter.skipOrRethrow("events", `${agent.id}/${sessionId}#${row.seq}`, error);
    }
    const multiple = Math.min(Math.max(yieldedCount / EVENTS_PER_BATCH_MULTIPLE, 1), MAX_BATCH_MULTIPLE);
    if (batch.length < BATCH_EVENTS * multiple && characterCount < BATCH_CHARACTERS * multiple) continue;
    yieldedCount += batch.length;
    yield batch.splice(0);
    characterCount = 0;
  }
  if (batch.length > 0) yield batch;
}

/**
 * Appends the events that follow the target's last one. If that is not in the source, the conversation has continued
 * in the target, and nothing is appended: an event with an older parent would replace the active branch.
 */
export async function importTranscript(
  { writer, transcripts, adapter }: TranscriptTarget,
  agent: SourceAgent,
  { sessionKey, sessionId }: { sessionKey: string; sessionId: string },
): Promise<void> {
  const { reporter } = writer;
  const name = `${agent.id}/${sessionId}`;
  const rowCount = countEventRows(agent, sessionId);
  if (rowCount === 0) return;
  const address = { store: transcripts.stores.resolve({ agentId: agent.id }).store, sessionId };
  const head = await adapter.head(address);
  const journaledCount = await writer.readJournal("transcripts", name);
  if (journaledCount === rowCount || (journaledCount !== undefined && !head)) {
    reporter.count("events", "existing", rowCount);
    return reporter.count("transcripts", "existing");
  }

  const [lastLink] = head ? await adapter.links(address, head.length - 1, head.length - 1) : [];
  /** Set until the source reaches the target's last event. */
  let lastStoredId = lastLink?.id ?? undefined;
  let hasAppended = false;
  for await (const batch of readBatches(writer, agent, sessionId)) {
    let storedCount = 0;
    if (lastStoredId !== undefined) {
      const index = batch.findIndex(({ id }) => id === lastStoredId);
      storedCount = index < 0 ? batch.length : index + 1;
      if (index >= 0) lastStoredId = undefined;
    }
    const jsons = batch.slice(storedCount).map(({ json }) => json);
    hasAppended ||= jsons.length > 0;
    if (jsons.length > 0 && !writer.isDryRun)
      await transcripts.appendSerializedEvents({ agentId: agent.id, sessionKey, sessionId }, jsons);
    reporter.count("events", "existing", storedCount);
    reporter.count("events", "imported", jsons.length);
    // SQLite never waits, so timers and signal handlers would not run otherwise.
    await setImmediate();
  }
  if (lastStoredId !== undefined)
    return reporter.skip("transcripts", name, "The conversation has continued in the target, so no event was added");
  await writer.writeJournal("transcripts", name, rowCount);
  reporter.count("transcripts", hasAppended ? "imported" : "existing");
}
