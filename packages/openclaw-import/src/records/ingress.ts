import { validatePluginId } from "@oc/core";
import { type Change, createSqlIngressAdapter, type Status, type StoredEvent } from "@oc/ingress-queue";
import { SkipError } from "../errors.ts";
import type { RecordWriter } from "../record-writer.ts";
import { parseJson } from "../source/parse-json.ts";
import type { SourceDatabase } from "../source/source-database.ts";

interface IngressRow {
  event_id: string;
  channel_id: string;
  account_id: string;
  status: Status;
  lane_key: string | null;
  payload_json: string;
  metadata_json: string | null;
  received_at: number;
  updated_at: number;
  attempts: number;
  last_attempt_at: number | null;
  last_error: string | null;
  failed_reason: string | null;
  failed_at: number | null;
  completed_at: number | null;
  completed_metadata_json: string | null;
}

/** A claimed event becomes pending, because its owner has stopped. A completed one only rejects duplicates. */
function toNewEvent(row: IngressRow): StoredEvent {
  if (!["pending", "claimed", "completed", "failed"].includes(row.status))
    throw new SkipError(`The status "${row.status}" is unknown`);
  const isCompleted = row.status === "completed";
  if (!isCompleted && row.status !== "failed") parseJson(row.payload_json);
  return {
    id: row.event_id,
    status: isCompleted ? "completed" : "pending",
    payload: isCompleted ? null : row.payload_json,
    metadata: isCompleted ? row.completed_metadata_json : row.metadata_json,
    laneKey: row.lane_key,
    receivedAt: row.received_at,
    updatedAt: row.completed_at ?? row.updated_at,
    attempts: 0,
    lastAttemptAt: null,
    lastError: null,
    reason: null,
    token: null,
    ownerId: null,
    process: null,
  };
}

/** Returns the transitions that give a pending event the attempts and failure of `row`. The port inserts only new events. */
function listRemainingChanges(row: IngressRow, { status, attempts }: StoredEvent): Change[] {
  if (status !== "pending") return [];
  const lastError = row.last_error ?? undefined;
  const release: Change = {
    kind: "release",
    at: row.last_attempt_at ?? row.updated_at,
    countsAttempt: true,
    lastError,
  };
  const changes = Array.from({ length: row.attempts - attempts }, () => release);
  if (row.status !== "failed") return changes;
  // OpenClaw stores `null` for a payload that it has erased, and such an event cannot be retried.
  const erases = row.payload_json === "null";
  const at = row.failed_at ?? row.updated_at;
  return [...changes, { kind: "fail", at, reason: row.failed_reason ?? "failed", message: lastError, erases }];
}

export async function importIngressEvents(writer: RecordWriter, source: SourceDatabase): Promise<void> {
  const adapter = createSqlIngressAdapter(writer.database);
  for (const row of source.select<IngressRow>("channel_ingress_events", "ORDER BY received_at, event_id")) {
    await writer.importRecord("ingressEvents", `${row.channel_id}/${row.account_id}/${row.event_id}`, async () => {
      const queueName = JSON.stringify([validatePluginId(row.channel_id), row.account_id]);
      const event = toNewEvent(row);
      const [stored] = await adapter.read(queueName, [event.id]);
      const changes = listRemainingChanges(row, stored ?? event);
      // With another `receivedAt`, the target has received the event itself.
      if (stored && (changes.length === 0 || stored.receivedAt !== event.receivedAt)) return "existing";
      return async () => {
        if (!stored) await adapter.insert(queueName, event);
        for (const change of changes) await adapter.change(queueName, { id: event.id, status: "pending" }, change);
      };
    });
  }
}
