import { trimToUndefined } from "@oc/core";
import { createSessions, createSqlSessionAdapter, type SessionEntry, type Sessions } from "@oc/session-store";
import { upgradeEntry } from "@oc/session-store/import";
import { SkipError } from "../errors.ts";
import type { RecordWriter } from "../record-writer.ts";
import type { SourceAgent } from "../source/open-source.ts";
import { parseObject } from "../source/parse-json.ts";
import { importTranscript, type TranscriptTarget } from "./transcripts.ts";

/** Marks a row that links an earlier transcript to its key, and that the real entry is about to replace. */
const PLACEHOLDER_FIELD = "importPending";

interface SessionTarget extends TranscriptTarget {
  sessions: Sessions;
}

interface SessionRow {
  session_key: string;
  entry_json: string;
}

interface WindowRow {
  session_key: string;
  session_id: string;
}

function parseEntry(json: string): SessionEntry {
  const entry = parseObject(json);
  if (!trimToUndefined(entry.sessionId))
    throw new SkipError("The entry has no sessionId, so it and its transcripts were skipped");
  return upgradeEntry(entry) as SessionEntry;
}

/** Stores each of `entries` in turn. The store records the replaced ids, so deleting the session deletes them all. */
async function writeEntries(
  sessions: Sessions,
  scope: { agentId: string; sessionKey: string },
  entries: SessionEntry[],
): Promise<void> {
  for (const entry of entries) {
    await sessions.patchSessionEntry({
      ...scope,
      fallbackEntry: entry,
      replaceEntry: true,
      skipMaintenance: true,
      update: (_, { existingEntry }) => (!existingEntry || existingEntry[PLACEHOLDER_FIELD] ? entry : null),
    });
  }
}

async function importSession(
  target: SessionTarget,
  agent: SourceAgent,
  row: SessionRow,
  windowIds: string[],
): Promise<void> {
  const { writer, sessions } = target;
  const { session_key: sessionKey } = row;
  const name = `${agent.id}/${sessionKey}`;
  const scope = { agentId: agent.id, sessionKey };
  const entry = parseEntry(row.entry_json);
  const pastIds = windowIds.filter((id) => id !== entry.sessionId);
  const stored = await sessions.get(scope);
  const isStored = stored !== undefined && !stored[PLACEHOLDER_FIELD];
  const wasImported = (await writer.readJournal("sessions", name)) !== undefined;
  const isSameSession = stored?.sessionId === entry.sessionId;
  if (isStored && !isSameSession) {
    const wasResetInTarget = wasImported && (await writer.readJournal("transcripts", `${agent.id}/${entry.sessionId}`));
    if (!wasResetInTarget) throw new SkipError("The target has another conversation with this key, which was kept");
  }

  // Transcripts come first, so that no row is visible without its history. A deleted session gets no new ones.
  if (stored || !wasImported)
    for (const sessionId of [...pastIds, entry.sessionId])
      await importTranscript(target, agent, { sessionKey, sessionId });
  const placeholders = pastIds.map((sessionId) => ({
    sessionId,
    updatedAt: entry.updatedAt,
    [PLACEHOLDER_FIELD]: true,
  }));
  await writer.importRecord("sessions", name, async () =>
    isStored ? "existing" : () => writeEntries(sessions, scope, [...placeholders, entry]),
  );
}

/** Imports an agent's session entries, each with its current and earlier transcripts. */
export async function importSessions(writer: RecordWriter, agent: SourceAgent): Promise<void> {
  const { reporter } = writer;
  const { database } = agent;
  const adapter = createSqlSessionAdapter(writer.database);
  await using stack = new AsyncDisposableStack();
  const sessions = stack.adopt(createSessions({ adapter }), (created) => created.close());
  const target = { writer, sessions, transcripts: sessions.transcripts, adapter: adapter.transcripts };
  const windowsByKey = Map.groupBy(
    database.select<WindowRow>("session_windows", "ORDER BY created_at", [], "session_key, session_id"),
    (window) => window.session_key,
  );

  for (const row of database.select<SessionRow>("session_nodes", "ORDER BY session_key")) {
    const windowIds = windowsByKey.get(row.session_key)?.map((window) => window.session_id) ?? [];
    windowsByKey.delete(row.session_key);
    await importSession(target, agent, row, windowIds).catch((error) =>
      reporter.skipOrRethrow("sessions", `${agent.id}/${row.session_key}`, error),
    );
  }
  for (const { session_id } of [...windowsByKey.values()].flat())
    reporter.skip("transcripts", `${agent.id}/${session_id}`, "It belongs to no session");
  for (const { session_id } of database.select<WindowRow>("session_transcript_archives", "", [], "session_id"))
    reporter.skip(
      "transcripts",
      `${agent.id}/${session_id}`,
      "OpenClaw archived it when its session was deleted or reset",
    );
}
