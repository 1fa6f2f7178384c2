import { statSync } from "node:fs";
import { join } from "node:path";
import { listAgents, qualifySession } from "@oc/config";
import { errorCode, type Message, normalizeSessionKey, OcError, parseSessionKey } from "@oc/core";
import type { Storage } from "@oc/host/storage";
import { getSessionSettings } from "@oc/runtime/settings";
import { createSessions, type SessionScope, type Sessions } from "@oc/session-store";
import {
  createProgressReporter,
  formatCount,
  formatTable,
  formatTime,
  type OutputOptions,
  printError,
  printResult,
  toSingleLine,
} from "../output.ts";
import { consoleLogger, eraseDataOrWarn, resolveAgentOption, withService } from "../with-service.ts";

interface Options extends OutputOptions {
  agent?: string;
}

type LimitOptions = Options & { limit: number };

const openSessions = ({ database: db, stateDir, config }: Storage, logger = consoleLogger): Sessions =>
  createSessions({ db, stateDir, logger, ...getSessionSettings(config) });

export function listSessions(options: LimitOptions): Promise<void> {
  return withService(openSessions, async (sessions, storage) => {
    const otherAgentIds = options.agent ? [] : listAgents(storage.config.current()).map(({ id }) => id);
    const rows = await sessions.listNewest([resolveAgentOption(storage, options), ...otherAgentIds], options.limit + 1);
    const newest = rows.slice(0, options.limit);
    printResult(newest, options, () =>
      formatTable(
        ["KEY", "UPDATED", "SESSION ID", "LABEL"],
        newest.map(({ sessionKey, entry }) => [sessionKey, formatTime(entry.updatedAt), entry.sessionId, entry.label]),
        "There are no sessions.",
      ),
    );
    if (newest.length < rows.length) console.error("There are older sessions; --limit shows more.");
  });
}

function describeContent({ content }: Partial<Message>): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .map((block) =>
      block?.type === "text" ? block.text : `[${block?.type === "toolCall" ? `calls ${block.name}` : block?.type}]`,
    )
    .join("\n");
}

/** A corrupt session counts, so that it can be deleted. */
const hasSession = (sessions: Sessions, scope: SessionScope): Promise<boolean> =>
  sessions
    .get(scope)
    .then(Boolean, (error: unknown) => errorCode(error) === "SESSION_CORRUPT" || Promise.reject(error));

/** Looks up `key` as written, and then as a short key of the agent. Throws `SESSION_NOT_FOUND`. */
async function findSession(sessions: Sessions, storage: Storage, key: string, options: Options) {
  const literalScope = {
    sessionKey: normalizeSessionKey(key),
    agentId: parseSessionKey(key)?.agentId ?? resolveAgentOption(storage, options),
  };
  if (await hasSession(sessions, literalScope)) return literalScope;
  const scope = qualifySession(storage.config.current(), literalScope);
  if (await hasSession(sessions, scope)) return scope;
  throw new OcError("SESSION_NOT_FOUND", `There is no session ${scope.sessionKey}: see oc sessions list`);
}

export function deleteSession(key: string, options: Options & { archive?: boolean }): Promise<void> {
  return withService(openSessions, async (sessions, storage) => {
    const scope = await findSession(sessions, storage, key, options);
    const { sessionKey } = scope;
    const { archive = false } = options;
    await sessions.deleteSessionEntry({ ...scope, archiveTranscript: archive, eraseTranscript: !archive });
    const scheduler = (await import("@oc/scheduler")).createScheduler({ db: storage.database });
    const jobs = await scheduler.list({ ownerSessionKey: sessionKey, includeDisabled: true });
    await Promise.all(jobs.map(({ id }) => scheduler.remove(id)));
    if (!archive) {
      const { createTaskFlows } = await import("@oc/task-flow");
      await createTaskFlows({ db: storage.database }).eraseSessionText(sessionKey);
      await scheduler.deleteSessionRuns(sessionKey);
      await eraseDataOrWarn(storage.database);
    }
    printResult(
      { sessionKey, archived: archive },
      options,
      () => `${archive ? "Archived" : "Deleted"} ${toSingleLine(sessionKey)}.`,
    );
  });
}

export function showSession(key: string, options: LimitOptions): Promise<void> {
  return withService(openSessions, async (sessions, storage) => {
    const scope = await findSession(sessions, storage, key, options);
    const entry = await sessions.get(scope);
    if (!entry) throw new OcError("SESSION_NOT_FOUND", `The session ${scope.sessionKey} has just been deleted`);
    const { sessionKey } = scope;
    const { sessionId } = entry;
    const tail = await sessions.transcripts.readVisibleTail({ ...scope, sessionId, maxMessages: options.limit });
    printResult({ sessionKey, entry, messages: tail.entries }, options, () => {
      // Content is indented, so that it cannot be mistaken for another message's heading.
      const messages = tail.entries.map(
        ({ role, createdAt, message }) =>
          `${toSingleLine(role)}  ${toSingleLine(createdAt)}\n${describeContent(message).replace(/^/gm, "  ")}`,
      );
      return [toSingleLine(`${sessionKey} (${sessionId})`), ...messages].join("\n\n");
    });
    if (tail.before !== undefined) console.error("There are earlier messages; --limit shows more.");
  });
}

function createTotalsReporter(): (totals: { sessions: number; events: number }) => void {
  const reportProgress = createProgressReporter();
  return (totals) => reportProgress(describeTotals(totals));
}

const describeTotals = ({ sessions, events }: { sessions: number; events: number }): string =>
  `${formatCount(sessions, "session")} and ${formatCount(events, "event")}`;

/** The store warns of each corrupt row that it skips. The export is then incomplete, so the command exits with 1. */
const openSessionsForExport = (storage: Storage): Sessions =>
  openSessions(storage, { ...consoleLogger, warn: printError });

export function exportToDirectory(directory: string, sessionKeys: string[], options: Options): Promise<void> {
  return withService(openSessionsForExport, async (sessions, storage) => {
    const agentId =
      options.agent ?? parseSessionKey(sessionKeys[0] ?? "")?.agentId ?? resolveAgentOption(storage, options);
    const selectedKeys = sessionKeys.length > 0 ? sessionKeys : undefined;
    const { exportSessions } = await import("@oc/session-store/export");
    const report = await exportSessions(sessions, {
      folder: directory,
      agentId,
      sessionKeys: selectedKeys,
      onProgress: createTotalsReporter(),
    });
    printResult(report, options, () => `Wrote ${describeTotals(report)} to ${directory}`);
  });
}

export function importFromPath(source: string, options: Options): Promise<void> {
  const path = statSync(source, { throwIfNoEntry: false })?.isDirectory() ? join(source, "sessions.json") : source;
  return withService(openSessions, async (sessions, storage) => {
    const agentId = resolveAgentOption(storage, options);
    const { importSessions } = await import("@oc/session-store/import");
    const report = await importSessions(sessions, { path, agentId, onProgress: createTotalsReporter() });
    printResult(report, options, ({ skipped }) => {
      const rows = skipped.map(({ file, line, sessionKey, reason }) => [file, line ?? sessionKey, reason]);
      return `Imported ${describeTotals(report)}.\n${formatTable(["SKIPPED IN", "AT", "REASON"], rows, "Nothing was skipped.")}`;
    });
    if (report.skipped.length > 0) process.exitCode = 1;
  });
}
