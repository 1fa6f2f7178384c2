import { exceedsBytes, getErrorMessage, isRecord } from "@oc/core";
import { getIdError } from "@oc/transcript-runtime";
import { createSessionError } from "../errors.ts";
import type { IndexedFields } from "../port.ts";
import type { SessionEntry } from "../types.ts";
import { stripAgentPrefix } from "./address.ts";

export const MAX_LABEL_LENGTH = 512;
const MAX_ENTRY_BYTES = 16 * 2 ** 20;

const ORIGIN_FIELDS = ["createdAt", "createdVia", "createdActor", "forkSource"];
const AUTOMATED_KEY = /^(?:subagent|cron|acp|acp-bridge|hook|node):|(?:^|:)heartbeat(?::|$)/;
/** Keys and chat types of long-lived conversations, which maintenance retains unless the key is automated. */
const PROTECTED_KEY = /^(?:main|global)$|:(?:thread|topic):.|^[^:]+:(?:group|channel):./s;
const PROTECTED_CHAT_TYPES = new Set<unknown>(["group", "channel", "thread"]);

/** Returns `undefined` if `json` is corrupt. */
export function tryParseEntry(json: string): SessionEntry | undefined {
  try {
    const entry = JSON.parse(json);
    return typeof entry.sessionId === "string" ? entry : undefined;
  } catch {
    return undefined;
  }
}

export const describeCorruptRow = (key: string): string =>
  `The stored session "${key}" is corrupt. Send /new in its chat, delete it, or restore a backup`;

export function parseEntry(key: string, json: string): SessionEntry {
  const entry = tryParseEntry(json);
  if (!entry) throw createSessionError("CORRUPT", describeCorruptRow(key));
  return entry;
}

export function serializeEntry(entry: object): string {
  let json: string;
  try {
    json = JSON.stringify(entry);
  } catch (cause) {
    throw createSessionError("INVALID", `A session entry must be JSON: ${getErrorMessage(cause)}`, { cause });
  }
  if (!exceedsBytes(json, MAX_ENTRY_BYTES)) return json;
  throw createSessionError("LIMIT_EXCEEDED", `A session entry must be at most ${MAX_ENTRY_BYTES} bytes as JSON`);
}

export function copyEntry<Entry extends object>(entry: Entry): Entry {
  return JSON.parse(serializeEntry(entry));
}

/** Validates a whole entry, and fills in `updatedAt` and `delivery` if they are missing. */
export function completeEntry(input: Partial<SessionEntry>, now: number): SessionEntry {
  if (!isRecord(input)) throw createSessionError("INVALID", "A session entry must be an object, and not empty");
  const validationError = getIdError(input.sessionId);
  if (validationError) throw createSessionError("INVALID", `sessionId ${validationError}`);
  const entry = { ...input } as SessionEntry;
  if (!Number.isFinite(entry.updatedAt)) {
    entry.updatedAt = Number.isFinite(entry.sessionStartedAt) ? Number(entry.sessionStartedAt) : now;
  }
  entry.delivery ??= { kind: "none" };
  if ("sessionFile" in entry) delete entry.sessionFile;
  if ("transcriptPath" in entry) delete entry.transcriptPath;
  return entry;
}

/** Merges `patch` shallowly. The origin fields are immutable, and a new `sessionId` records the previous one. */
export function mergeEntry(base: SessionEntry, patch: Partial<SessionEntry>, updatedAt: number): Partial<SessionEntry> {
  if (!isRecord(patch))
    throw createSessionError("INVALID", "update must return an object, or null for an empty change");
  const merged = { ...base, ...patch, updatedAt } as SessionEntry;
  for (const field of ORIGIN_FIELDS) if (base[field] !== undefined) merged[field] = base[field];
  if (merged.sessionId !== base.sessionId) {
    merged.previousSessionId = base.sessionId;
    merged.sessionStartedAt = patch.sessionStartedAt ?? updatedAt;
  }
  if (merged.model !== base.model && !("modelProvider" in patch)) merged.modelProvider = undefined;
  return merged;
}

export function isTimeSet(time: unknown): boolean {
  return time !== undefined && time !== null;
}

/** Whether `key` is that of a subagent, cron, ACP, hook, node or heartbeat session. */
export const isAutomatedKey = (key: string): boolean => AUTOMATED_KEY.test(stripAgentPrefix(key));

function isPrunable(key: string, entry: SessionEntry): boolean {
  if (entry.modelSelectionLocked === true || entry.initializationPending) return false;
  if (isTimeSet(entry.archivedAt) || isTimeSet(entry.pinnedAt)) return false;
  return (
    isAutomatedKey(key) || !(PROTECTED_KEY.test(stripAgentPrefix(key)) || PROTECTED_CHAT_TYPES.has(entry.chatType))
  );
}

export function getIndexedFields(key: string, entry: SessionEntry): IndexedFields {
  const { sessionId, previousSessionId, label } = entry;
  return {
    sessionId,
    previousSessionId: getIdError(previousSessionId) ? null : (previousSessionId as string),
    label: typeof label === "string" && label.length <= MAX_LABEL_LENGTH ? label.trim() : null,
    prunable: isPrunable(key, entry),
  };
}
