import { getErrorMessage, isRecord, trimToUndefined } from "@oc/core";
import {
  type EventJson,
  serializeEvent,
  type TranscriptEvent,
  type TranscriptId,
  type Transcripts,
} from "@oc/transcript-runtime";
import { parseJson, readLines } from "./files.ts";
import { createEventUpgrader } from "./upgrade.ts";

const BATCH_EVENTS = 500;
const BATCH_BYTES = 2 ** 20;

function parseLine(line: Buffer): Record<string, unknown> | undefined {
  const value = parseJson(line);
  if (value === undefined || isRecord(value)) return value;
  throw new Error("The line is not a JSON object");
}

/** Returns the session id from the header of `file`. */
export async function readHeaderId(file: string): Promise<string | undefined> {
  for await (const line of readLines(file)) {
    const header = parseLine(line);
    if (header) return header.type === "session" ? trimToUndefined(header.id) : undefined;
  }
  return undefined;
}

/** Streams `file` into a transcript, and returns the number of new events. */
export async function importTranscript(
  transcripts: Transcripts,
  id: TranscriptId,
  file: string,
  onSkip: (reason: string, line: number) => void,
): Promise<number> {
  const upgradeEvent = createEventUpgrader();
  const batch: EventJson[] = [];
  let lineNumber = 0;
  let batchBytes = 0;
  let addedCount = 0;

  async function flushBatch(): Promise<void> {
    batchBytes = 0;
    if (batch.length > 0) addedCount += await transcripts.appendSerializedEvents(id, batch.splice(0));
  }

  for await (const line of readLines(file)) {
    lineNumber++;
    try {
      const parsed = parseLine(line);
      if (!parsed) continue;
      batch.push(serializeEvent(upgradeEvent(parsed) as TranscriptEvent));
    } catch (error) {
      onSkip(getErrorMessage(error), lineNumber);
    }
    batchBytes += line.length;
    if (batch.length >= BATCH_EVENTS || batchBytes >= BATCH_BYTES) await flushBatch();
  }
  await flushBatch();
  return addedCount;
}
