import { type ConfigService, qualifySession } from "@oc/config";
import { type Clock, getErrorMessage, type Json, type Logger, omitUndefined, trimToUndefined } from "@oc/core";
import type { SessionEntry, Sessions } from "@oc/session-store";
import { isPromptInjectionDenied } from "../hooks/permissions.ts";
import type { QueuedInjection } from "../hooks/types.ts";
import type { SessionTarget } from "../settings/run-session.ts";

const MAX_TEXT_LENGTH = 32_768;
const MAX_PENDING_PER_PLUGIN = 32;
const PLACEMENTS = ["prepend_context", "append_context"];

export interface InjectionRequest {
  sessionKey: string;
  /** At most 32,768 characters. */
  text: string;
  /** The request is rejected while this plugin has a pending record with the same key in the session. */
  idempotencyKey?: string;
  /** Default `prepend_context`. */
  placement?: QueuedInjection["placement"];
  /** The record is dropped if no turn starts within this time. */
  ttlMs?: number;
  metadata?: Json;
}

export interface InjectionResult {
  enqueued: boolean;
  id: string;
  sessionKey: string;
}

export interface InjectionsDeps {
  sessions: Pick<Sessions, "patchSessionEntry">;
  config: Pick<ConfigService, "current">;
  clock: Clock;
  logger: Logger;
}

/** The records are in the session entry, so that a turn without any needs no storage call. */
function listPending({ queuedInjections }: SessionEntry, now: number): QueuedInjection[] {
  const records: QueuedInjection[] = Array.isArray(queuedInjections) ? queuedInjections : [];
  return records.filter(({ createdAt, ttlMs = Infinity }) => now - createdAt <= ttlMs);
}

/** Stores text for the session's next turn. It never rejects. */
export async function enqueueInjection(
  { sessions, config, clock, logger }: InjectionsDeps,
  pluginId: string,
  request: InjectionRequest,
): Promise<InjectionResult> {
  const { placement = "prepend_context", ttlMs, metadata, ...fields } = { ...request };
  const [sessionKey = "", text = "", idempotencyKey] = [fields.sessionKey, fields.text, fields.idempotencyKey].map(
    trimToUndefined,
  );
  const notEnqueued = { enqueued: false, id: "", sessionKey };
  const isValid =
    sessionKey &&
    text &&
    text.length <= MAX_TEXT_LENGTH &&
    PLACEMENTS.includes(placement) &&
    (ttlMs === undefined || (Number.isFinite(ttlMs) && ttlMs >= 0));
  if (!isValid || isPromptInjectionDenied(config.current(), pluginId)) return notEnqueued;
  const record = omitUndefined({
    id: crypto.randomUUID(),
    pluginId,
    text,
    placement,
    createdAt: clock.now(),
    idempotencyKey,
    ttlMs,
    metadata,
  });
  let result = notEnqueued;
  try {
    await sessions.patchSessionEntry({
      ...qualifySession(config.current(), { sessionKey }),
      preserveActivity: true,
      update(entry) {
        const pending = listPending(entry, record.createdAt);
        const pluginRecords = pending.filter((other) => other.pluginId === pluginId);
        const duplicate = pluginRecords.find((other) => idempotencyKey && other.idempotencyKey === idempotencyKey);
        const enqueued = !duplicate && pluginRecords.length < MAX_PENDING_PER_PLUGIN;
        result = { enqueued, id: enqueued ? record.id : (duplicate?.id ?? ""), sessionKey };
        return enqueued ? { queuedInjections: [...pending, record] } : null;
      },
    });
    return result;
  } catch (error) {
    logger.warn(`enqueueNextTurnInjection of the plugin ${pluginId} failed: ${getErrorMessage(error)}`);
    return notEnqueued;
  }
}

/** Removes and returns the pending records of the session, oldest first. `entry` is its entry at the turn's start. */
export async function takeInjections(
  { sessions, config, clock }: Omit<InjectionsDeps, "logger">,
  target: SessionTarget,
  entry: SessionEntry,
): Promise<QueuedInjection[]> {
  let dequeuedRecords: QueuedInjection[] = [];
  if (!entry.queuedInjections) return dequeuedRecords;
  await sessions.patchSessionEntry({
    ...target,
    preserveActivity: true,
    update(current) {
      dequeuedRecords = listPending(current, clock.now());
      return { queuedInjections: undefined };
    },
  });
  return dequeuedRecords.filter(({ pluginId }) => !isPromptInjectionDenied(config.current(), pluginId));
}
