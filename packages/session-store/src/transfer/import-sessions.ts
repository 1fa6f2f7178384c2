import { readFile } from "node:fs/promises";
import { basename, dirname, resolve, win32 } from "node:path";
import { errorCode, getErrorMessage, isRecord, normalizeSessionKey, trimToUndefined } from "@oc/core";
import type { StoreScope } from "@oc/transcript-runtime";
import { createSessionError } from "../errors.ts";
import type { Sessions } from "../sessions.ts";
import type { SessionEntry } from "../types.ts";
import { isSqliteFile, listTranscriptFiles, parseJson } from "./files.ts";
import { importTranscript, readHeaderId } from "./import-transcript.ts";
import { mapInGroups } from "./map-in-groups.ts";
import { upgradeEntry } from "./upgrade.ts";

export { splitLines } from "./files.ts";
export { createEventUpgrader, upgradeEntry } from "./upgrade.ts";

export interface ImportOptions {
  /** The path of a `sessions.json`. */
  path: string;
  /** The agent that owns the sessions. */
  agentId: string;
  /** The store to import into. Default: the agent's own. */
  storePath?: string;
  /** Called after each transcript and each row, with the running totals. */
  onProgress?(report: ImportReport): void;
}

export interface ImportReport {
  /** The number of rows written. A stored row that is at least as new as the file's is not overwritten. */
  sessions: number;
  /** The number of events that were not already stored. */
  events: number;
  skipped: { file: string; line?: number; sessionKey?: string; reason: string }[];
}

interface ImportJob extends Pick<ImportOptions, "onProgress"> {
  sessions: Sessions;
  scope: StoreScope;
  path: string;
  report: ImportReport;
}

const ARCHIVE_FILE_NAME = /\.jsonl\.(?:deleted|reset|bak)\./;

type SkippedInput = ImportReport["skipped"][number];

/** Rethrows a storage error, which ends the import. Describes any other error for `report.skipped`. */
function describeOrRethrow(location: Omit<SkippedInput, "reason">, error: unknown): SkippedInput {
  if (/^(?:DB|PLUGIN_STATE)_/.test(errorCode(error) ?? "")) throw error;
  return { ...location, reason: getErrorMessage(error) };
}

function reportSkipped({ report }: ImportJob, lists: SkippedInput[][]): void {
  for (const skipped of lists.flat()) report.skipped.push(skipped);
}

async function readEntries({ path: file, report }: ImportJob): Promise<Map<string, SessionEntry>> {
  if (await isSqliteFile(file)) {
    const message = `${file} is a SQLite database, not a sessions.json. To import OpenClaw's databases, run: oc import openclaw <its state directory>`;
    throw createSessionError("IMPORT_FAILED", message);
  }
  let parsed: unknown;
  try {
    parsed = parseJson(await readFile(file)) ?? {};
  } catch (cause) {
    const reason =
      errorCode(cause) === "ENOENT"
        ? "there is no such file. A current OpenClaw stores sessions in SQLite, which oc import openclaw reads"
        : getErrorMessage(cause);
    throw createSessionError("IMPORT_FAILED", `Could not read ${file}: ${reason}`, { cause });
  }
  if (!isRecord(parsed))
    throw createSessionError("IMPORT_FAILED", `${file} must contain one object of sessions by key`);
  const entries = new Map<string, SessionEntry>();
  for (const [sessionKey, value] of Object.entries(parsed)) {
    if (!isRecord(value) || !trimToUndefined(value.sessionId)) {
      report.skipped.push({ file, sessionKey, reason: "The entry has no sessionId" });
      continue;
    }
    const key = normalizeSessionKey(sessionKey);
    const entry = upgradeEntry(value) as SessionEntry;
    const existingEntry = entries.get(key);
    if (existingEntry)
      report.skipped.push({ file, sessionKey, reason: "Two keys differ only in case; the newer entry is kept" });
    if (!existingEntry || (entry.updatedAt ?? 0) > (existingEntry.updatedAt ?? 0)) entries.set(key, entry);
  }
  return entries;
}

async function importTranscripts(job: ImportJob, entries: SessionEntry[]): Promise<void> {
  const { scope, report } = job;
  const { transcripts } = job.sessions;
  // A `sessionFile` may be a path on another machine, so files are matched by base name.
  const getFileName = ({ sessionFile, sessionId }: SessionEntry) =>
    win32.basename(trimToUndefined(sessionFile) ?? `${sessionId}.jsonl`);
  const sessionIdsByFileName = new Map(entries.map((entry) => [getFileName(entry), entry.sessionId]));
  const getImportOrder = (file: string): number => (ARCHIVE_FILE_NAME.test(file) ? 1 : 0);
  const paths = entries.flatMap(({ sessionFile }) => trimToUndefined(sessionFile) ?? []);
  const files = (await listTranscriptFiles(dirname(job.path), paths)).sort(
    (a, b) => getImportOrder(a) - getImportOrder(b),
  );
  const archivedIds = new Set((await transcripts.listArchives(scope)).map(({ sessionId }) => sessionId));
  const currentIds = new Set(entries.map(({ sessionId }) => sessionId));
  const importedIds = new Set<string>();

  async function importFile(file: string): Promise<SkippedInput[]> {
    const skipped: SkippedInput[] = [];
    try {
      const sessionId = sessionIdsByFileName.get(basename(file)) ?? (await readHeaderId(file));
      if (!sessionId) throw new Error("No session names this file, and it has no header");
      if (importedIds.has(sessionId)) throw new Error(`Another file contains the transcript "${sessionId}"`);
      importedIds.add(sessionId);
      const isArchive = ARCHIVE_FILE_NAME.test(basename(file)) && !currentIds.has(sessionId);
      if (isArchive && archivedIds.has(sessionId)) return skipped;
      const id = { ...scope, sessionId };
      const onSkip = (reason: string, line: number): void => {
        skipped.push({ file, line, reason });
      };
      const addedCount = await importTranscript(transcripts, id, file, onSkip);
      report.events += addedCount;
      if (isArchive) await transcripts.archive(id);
      job.onProgress?.(report);
    } catch (error) {
      skipped.push(describeOrRethrow({ file }, error));
    }
    return skipped;
  }

  // The other files are read in order, because the first with a header's id is the one that is imported.
  const isNamed = (file: string): boolean => sessionIdsByFileName.has(basename(file));
  reportSkipped(job, await mapInGroups(files.filter(isNamed), importFile));
  for (const file of files) if (!isNamed(file)) reportSkipped(job, [await importFile(file)]);
  for (const entry of entries) {
    if (!importedIds.has(entry.sessionId))
      report.skipped.push({ file: getFileName(entry), reason: "The transcript file is missing" });
  }
}

async function importRow(job: ImportJob, sessionKey: string, entry: SessionEntry): Promise<SkippedInput[]> {
  const update = (_: SessionEntry, { existingEntry }: { existingEntry?: SessionEntry }): SessionEntry | null =>
    !existingEntry || entry.updatedAt > existingEntry.updatedAt ? entry : null;
  try {
    const scope = { ...job.scope, sessionKey };
    if (!update(entry, { existingEntry: await job.sessions.get(scope) })) return [];
    const options = { fallbackEntry: entry, replaceEntry: true, skipMaintenance: true };
    await job.sessions.patchSessionEntry({ ...scope, ...options, update });
    job.report.sessions++;
    job.onProgress?.(job.report);
    return [];
  } catch (error) {
    return [describeOrRethrow({ file: job.path, sessionKey }, error)];
  }
}

/**
 * Imports a `sessions.json` and the transcripts in its directory. It changes no file, and is idempotent.
 * Rejects with `SESSION_IMPORT_FAILED` if `path` cannot be read. Other invalid input is listed in `skipped`.
 */
export async function importSessions(
  sessions: Sessions,
  { path, agentId, storePath, onProgress }: ImportOptions,
): Promise<ImportReport> {
  const report = { sessions: 0, events: 0, skipped: [] };
  const job: ImportJob = { sessions, scope: { agentId, storePath }, path: resolve(path), report, onProgress };
  const entries = await readEntries(job);
  // Transcripts are imported first, so that no row is visible without its history.
  await importTranscripts(job, [...entries.values()]);
  reportSkipped(job, await mapInGroups([...entries], ([sessionKey, entry]) => importRow(job, sessionKey, entry)));
  return report;
}
