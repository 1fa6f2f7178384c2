import { hash } from "node:crypto";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { getErrorMessage, OcError } from "@oc/core";
import type { TranscriptId, Transcripts } from "@oc/transcript-runtime";
import { createSessionError } from "../errors.ts";
import type { Sessions } from "../sessions.ts";
import type { SessionRow } from "../types.ts";
import { mapInGroups } from "./map-in-groups.ts";

export interface ExportOptions {
  /** The output directory. It is created if it is missing, and must be empty. */
  folder: string;
  agentId: string;
  /** Default: all of the agent's sessions, and its archived transcripts. */
  sessionKeys?: readonly string[];
  /** Called after each transcript, with the running totals. */
  onProgress?(report: ExportReport): void;
}

export interface ExportReport {
  sessions: number;
  /** The event count, excluding transcript headers, as in `ImportReport`. */
  events: number;
}

const CHARACTERS_PER_WRITE = 256 * 1024;

/** Returns a safe file name. A `sessionId` may be any text, and some file systems ignore case, so others are hashed. */
const getFileName = (sessionId: string): string =>
  `${/^[a-z\d_-]{1,100}$/.test(sessionId) ? sessionId : hash("sha256", sessionId)}.jsonl`;

async function* readTranscriptLines(transcripts: Transcripts, id: TranscriptId): AsyncIterable<string> {
  let cursor: string | undefined;
  let maxBytes: number | undefined;
  for (;;) {
    const page = await transcripts.readSessionTranscriptRawDelta({ ...id, cursor, maxBytes });
    if (page.kind === "missing" && cursor === undefined) return;
    if (page.kind !== "page")
      throw createSessionError("CHANGED", `The transcript "${id.sessionId}" changed during the export`);
    for (const { event } of page.events) yield `${JSON.stringify(event)}\n`;
    if (!page.hasMore) return;
    cursor = page.cursor;
    maxBytes = page.requiredBytes;
  }
}

async function findRows(sessions: Sessions, { agentId, sessionKeys }: ExportOptions): Promise<SessionRow[]> {
  if (!sessionKeys) return sessions.list({ agentId });
  return Promise.all(
    sessionKeys.map(async (sessionKey) => {
      const entry = await sessions.get({ agentId, sessionKey });
      if (entry) return { sessionKey, entry };
      throw createSessionError("EXPORT_FAILED", `The agent "${agentId}" has no session "${sessionKey}"`);
    }),
  );
}

async function writeExport(sessions: Sessions, options: ExportOptions): Promise<ExportReport> {
  const { folder: directory, agentId, sessionKeys, onProgress } = options;
  const { transcripts } = sessions;
  const rows = await findRows(sessions, options);
  const report = { sessions: rows.length, events: 0 };
  const writeNewFile = (name: string, data: string | AsyncIterable<string>): Promise<void> =>
    writeFile(join(directory, name), data, { flag: "wx", mode: 0o600 });

  async function* batchAndCount(lines: AsyncIterable<string>): AsyncIterable<string> {
    let isHeader = true;
    let text = "";
    for await (const line of lines) {
      if (!isHeader) report.events++;
      isHeader = false;
      text += line;
      if (text.length < CHARACTERS_PER_WRITE) continue;
      yield text;
      text = "";
    }
    yield text;
    onProgress?.(report);
  }

  await mkdir(directory, { recursive: true, mode: 0o700 });
  if ((await readdir(directory)).length > 0)
    throw createSessionError("EXPORT_FAILED", `${directory} is not empty. Choose another directory`);
  await mapInGroups([...new Set(rows.map(({ entry }) => entry.sessionId))], (sessionId) =>
    writeNewFile(getFileName(sessionId), batchAndCount(readTranscriptLines(transcripts, { agentId, sessionId }))),
  );
  for (const [index, archive] of (sessionKeys ? [] : await transcripts.listArchives({ agentId })).entries()) {
    await writeNewFile(
      `${getFileName(archive.sessionId)}.deleted.${index}`,
      batchAndCount(transcripts.exportArchive(archive)),
    );
  }
  // Written last, so that an interrupted export cannot be imported.
  const entries = rows.map(({ sessionKey, entry }) => [
    sessionKey,
    { ...entry, sessionFile: getFileName(entry.sessionId) },
  ]);
  await writeNewFile("sessions.json", JSON.stringify(Object.fromEntries(entries), null, 2));
  return report;
}

/**
 * Writes an agent's sessions in the format of `importSessions`: `sessions.json`, and one JSONL file per transcript.
 * Rejects with `SESSION_EXPORT_FAILED`, or with `SESSION_CHANGED` if a transcript is replaced during the export.
 */
export function exportSessions(sessions: Sessions, options: ExportOptions): Promise<ExportReport> {
  return writeExport(sessions, options).catch((cause: unknown) => {
    if (cause instanceof OcError) throw cause;
    throw createSessionError("EXPORT_FAILED", `Could not write to ${options.folder}: ${getErrorMessage(cause)}`, {
      cause,
    });
  });
}
