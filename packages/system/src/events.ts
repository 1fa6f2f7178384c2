import { type Clock, type Logger, normalizeSessionKey, trimToUndefined } from "@oc/core";
import { SystemError } from "./errors.ts";

const MAX_EVENTS = 20;

export interface DeliveryRoute {
  channel?: string;
  to?: string;
  accountId?: string;
  threadId?: string | number;
}

export interface SystemEvent {
  text: string;
  ts: number;
  contextKey: string | null;
  deliveryContext?: DeliveryRoute;
}

export interface SystemEventOptions {
  sessionKey: string;
  /** The event's topic. With one, a duplicate of any queued event is dropped; without, only a duplicate of the last. */
  contextKey?: string | null;
  deliveryContext?: DeliveryRoute;
  /** Replaces the queued events with the same `contextKey` and `deliveryContext`. Requires `contextKey`. */
  replace?: boolean;
}

/** Queues text for the session's next turn. Returns `false` for blank text or a duplicate. Throws `SYSTEM_INVALID_INPUT`. */
export interface EnqueueSystemEvent {
  (text: string, options: SystemEventOptions): boolean;
  (event: SystemEventOptions & { text: string }): boolean;
}

export interface SystemEvents {
  enqueueSystemEvent: EnqueueSystemEvent;
  /** Returns copies of the session's events, oldest first, without removing them. */
  peekSystemEventEntries(sessionKey: string): SystemEvent[];
  /** Removes and returns the session's events, oldest first. */
  takeSystemEvents(sessionKey: string): SystemEvent[];
}

function toQueueKey(sessionKey: unknown): string {
  const key = trimToUndefined(sessionKey);
  if (!key) throw new SystemError("SYSTEM_INVALID_INPUT", "A system event requires a sessionKey");
  return normalizeSessionKey(key);
}

function isSameRoute(a: DeliveryRoute | undefined, b: DeliveryRoute | undefined): boolean {
  const isSame = (first: unknown, second: unknown): boolean =>
    first === second || String(first ?? "").trim() === String(second ?? "").trim();
  return (
    isSame(a?.channel?.toLowerCase(), b?.channel?.toLowerCase()) &&
    isSame(a?.to, b?.to) &&
    isSame(a?.accountId, b?.accountId) &&
    isSame(a?.threadId, b?.threadId)
  );
}

/** Returns `queue` with `event` appended, or `undefined` if `event` is a duplicate. */
function appendEvent(
  queue: readonly SystemEvent[],
  event: SystemEvent,
  { replace }: { replace?: boolean },
): SystemEvent[] | undefined {
  const sameContextEvents = (event.contextKey ? queue : queue.slice(-1)).filter(
    (other) => other.contextKey === event.contextKey && isSameRoute(other.deliveryContext, event.deliveryContext),
  );
  const isDuplicate = sameContextEvents.some(({ text }) => text === event.text);
  if (isDuplicate && (!replace || sameContextEvents.length === 1)) return undefined;
  const retained = replace ? queue.filter((other) => !sameContextEvents.includes(other)) : queue;
  return [...retained, event];
}

export function createSystemEvents(clock: Clock, logger: Logger): SystemEvents {
  const queues = new Map<string, SystemEvent[]>();
  /** The sessions whose overflow has been logged since their events were last taken. */
  const overflowedKeys = new Set<string>();

  function enqueueSystemEvent(first: string | (SystemEventOptions & { text: string }), second?: SystemEventOptions) {
    const input = typeof first === "object" ? { ...first } : { ...second, text: first };
    const key = toQueueKey(input.sessionKey);
    const contextKey = trimToUndefined(input.contextKey)?.toLowerCase() ?? null;
    if (input.replace && !contextKey)
      throw new SystemError("SYSTEM_INVALID_INPUT", "A system event with replace requires a contextKey");
    const text = trimToUndefined(input.text);
    if (!text) return false;

    const route = input.deliveryContext && { deliveryContext: { ...input.deliveryContext } };
    const queue = appendEvent(queues.get(key) ?? [], { text, ts: clock.now(), contextKey, ...route }, input);
    if (!queue) return false;
    if (queue.length > MAX_EVENTS && !overflowedKeys.has(key)) {
      overflowedKeys.add(key);
      logger.warn(`The session "${key}" has more than ${MAX_EVENTS} queued system events, so the oldest are dropped`);
    }
    queues.set(key, queue.slice(-MAX_EVENTS));
    return true;
  }

  return {
    enqueueSystemEvent,
    peekSystemEventEntries: (sessionKey) => structuredClone(queues.get(toQueueKey(sessionKey)) ?? []),
    takeSystemEvents(sessionKey) {
      const key = toQueueKey(sessionKey);
      const events = queues.get(key) ?? [];
      queues.delete(key);
      overflowedKeys.delete(key);
      return events;
    },
  };
}

/** Formats `events` for a turn's prompt. Each is one line, so that its text cannot be mistaken for the user's. */
export function formatSystemEvents(events: readonly SystemEvent[]): string {
  const toSingleLine = (text: string): string => text.split(/[\r\n\u2028\u2029]+/).join(" ");
  return events.map(({ ts, text }) => `System: [${new Date(ts).toISOString()}] ${toSingleLine(text)}`).join("\n");
}
