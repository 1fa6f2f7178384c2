import { type Clock, hasCredentialHint, isRecord, isThenable } from "@oc/core";
import { ChangeBuilder, createHeader, getIdempotencyKey } from "./change-builder.ts";
import { createInvalidError } from "./errors.ts";
import { toJson, validateId } from "./limits.ts";
import { type Masker, maskCredentials, maskStrings } from "./mask.ts";
import { serializePendingTurn } from "./pending-turns.ts";
import type { Address, Head, TranscriptAdapter } from "./port.ts";
import type {
  AppendOptions,
  AppendResult,
  EventJson,
  TranscriptEvent,
  TranscriptMessage,
  TurnOptions,
} from "./types.ts";
import type { Write } from "./writer.ts";

export interface AppendDeps {
  adapter: TranscriptAdapter;
  clock: Clock;
  mask: Masker | false;
  redactSecrets?(text: string): string;
}

/** The events of a write are parsed, and their ids looked up, in groups of this size. */
const MAX_PARSED_EVENTS = 1000;
const IDEMPOTENCY_LOOKUPS = new Set(["scan", "scan-assistant", "caller-checked"]);

function serializeMessage(message: unknown): string | undefined {
  if (message === undefined) return undefined;
  if (isRecord(message) && !isThenable(message)) return toJson("message", message);
  throw createInvalidError(
    "A message must be a JSON object, and prepareMessageAfterIdempotencyCheck must be synchronous",
  );
}

function toReplayResult(json: string): { result: AppendResult } {
  const { id, message } = JSON.parse(json);
  return { result: { appended: false, messageId: id, message } };
}

function maskMessage(
  { mask, redactSecrets }: AppendDeps,
  json: string,
  patterns: readonly string[],
): TranscriptMessage {
  const message: TranscriptMessage = JSON.parse(json);
  if (mask !== maskCredentials) return mask ? mask(message, patterns) : message;
  // Testing the JSON spares most messages a traversal.
  const withoutSecrets = redactSecrets && redactSecrets(json) !== json ? maskStrings(message, redactSecrets) : message;
  return patterns.length > 0 || hasCredentialHint(json) ? mask(withoutSecrets, patterns) : withoutSecrets;
}

/** Validates and copies a message synchronously, and returns the write to queue. */
export function createMessageWrite(
  deps: AppendDeps,
  address: Address,
  options: AppendOptions & TurnOptions,
  redactPatterns: readonly string[],
): Write<AppendResult | undefined> {
  const { adapter, clock } = deps;
  const { eventId, parentId, cwd, now = clock.now(), idempotencyLookup = "scan", lease, pendingTurn } = options;
  const prepare = options.prepareMessageAfterIdempotencyCheck;
  if (eventId !== undefined) validateId("eventId", eventId);
  if (parentId !== undefined && parentId !== null) validateId("parentId", parentId);
  if (!IDEMPOTENCY_LOOKUPS.has(idempotencyLookup))
    throw createInvalidError(`idempotencyLookup must be one of ${[...IDEMPOTENCY_LOOKUPS].join(", ")}`);
  const time = new Date(now);
  if (Number.isNaN(time.getTime())) throw createInvalidError("now must be a time in epoch milliseconds");
  const inputJson = serializeMessage(options.message);
  const key = idempotencyLookup === "caller-checked" ? undefined : getIdempotencyKey(options.message);
  const role = idempotencyLookup === "scan-assistant" ? "assistant" : undefined;
  let prepared: { json: string | undefined } | undefined;

  async function planWrite(head: Head | undefined): ReturnType<Write<AppendResult | undefined>["plan"]> {
    const existingJson = head && key && (await adapter.findByKey(address, key, role));
    if (existingJson) return toReplayResult(existingJson);
    prepared ??= { json: prepare && inputJson ? serializeMessage(prepare(JSON.parse(inputJson))) : inputJson };
    if (!prepared.json) return { result: undefined };

    const builder = new ChangeBuilder(adapter, address, head);
    const existing = eventId && (await builder.find(eventId));
    if (existing) return toReplayResult(existing.json);
    if (!head) builder.addHeader(createHeader(address.sessionId, now, cwd));
    const message = maskMessage(deps, prepared.json, redactPatterns);
    const id = eventId ?? crypto.randomUUID();
    const parent = parentId === undefined ? builder.leafId : parentId;
    const event = { type: "message", id, parentId: parent, timestamp: time.toISOString(), message };
    await builder.add(event, toJson("event", event));
    return { result: { appended: true, messageId: id, message }, change: builder.build(head, clock.now()) };
  }

  const pending = pendingTurn && { id: pendingTurn.id, json: serializePendingTurn(pendingTurn.data) };
  return { plan: planWrite, needsLock: prepare !== undefined, lease, pending };
}

/** Returns the JSON of `event`. Throws `TRANSCRIPT_INVALID` or `TRANSCRIPT_LIMIT_EXCEEDED` if it cannot be stored. */
export function serializeEvent(event: TranscriptEvent): EventJson {
  if (!isRecord(event) || typeof event.type !== "string")
    throw createInvalidError("An event must be an object with a type");
  if (event.type !== "session") validateId("event id", event.id);
  getIdempotencyKey(event.message);
  return toJson("event", event) as EventJson;
}

/** Adds the events whose ids are new, and returns their number. */
async function addNewEvents(builder: ChangeBuilder, jsons: readonly EventJson[]): Promise<number> {
  const events: (TranscriptEvent & { id: string })[] = jsons.map((json) => JSON.parse(json));
  await builder.prefetch(events.flatMap(({ type, id }) => (type === "session" ? [] : id)));
  let addedCount = 0;
  for (const [index, event] of events.entries()) {
    if (event.type === "session" || (await builder.find(event.id))) continue;
    await builder.add(event, jsons[index] as string);
    addedCount++;
  }
  return addedCount;
}

/** Returns a write that stores the events of `jsons` unmasked, skipping existing ids. Its result is the number written. */
export function createEventsWrite(
  { adapter, clock }: AppendDeps,
  address: Address,
  jsons: readonly EventJson[],
  mode: "append" | "replace",
): Write<number> {
  return {
    async plan(head) {
      const builder = new ChangeBuilder(adapter, address, mode === "append" ? head : undefined);
      const isNew = builder.length === 0;
      if (isNew) {
        const first: TranscriptEvent | undefined = jsons[0] && JSON.parse(jsons[0]);
        builder.addHeader(first?.type === "session" ? first : createHeader(address.sessionId, clock.now()));
      }
      let writtenCount = 0;
      for (let start = 0; start < jsons.length; start += MAX_PARSED_EVENTS)
        writtenCount += await addNewEvents(builder, jsons.slice(start, start + MAX_PARSED_EVENTS));
      return { result: writtenCount, change: isNew || writtenCount > 0 ? builder.build(head, clock.now()) : undefined };
    },
  };
}
