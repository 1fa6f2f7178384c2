import type { AgentEvent } from "@oc/agent";
import { systemClock } from "@oc/core";

/** Up to this message length, each delta is a separate event. */
const MERGE_FROM_LENGTH = 4096;

/** A delta of a longer message is delayed 1 ms for each this many characters, which bounds the bytes per second. */
const LENGTH_PER_MS = 1024;

type TextUpdate = { text: string; delta: string };
type Listener = (event: AgentEvent) => void;

/** Identifies a run. Plugins choose their run ids, so `runId` alone may not be unique. */
export const getRunKey = ({ runId, sessionKey }: AgentEvent): string => `${runId} ${sessionKey}`;

/**
 * Wraps `listener` to merge more deltas as a message grows. Each event repeats the message so far, so a long message
 * from a fast model would otherwise cost the square of its length and overflow a healthy client's buffer.
 */
export function mergeLongStreams(listener: Listener): Listener {
  const delayedEvents = new Map<string, { event: AgentEvent; cancel(): void }>();

  function flushEvent(key: string): void {
    const delayed = delayedEvents.get(key);
    delayedEvents.delete(key);
    delayed?.cancel();
    if (delayed) listener(delayed.event);
  }

  return (event) => {
    const key = getRunKey(event);
    const { text, delta } = event.data as TextUpdate;
    const isLong =
      (event.stream === "assistant" || event.stream === "thinking") && text.length - delta.length >= MERGE_FROM_LENGTH;
    const previous = delayedEvents.get(key);
    if (isLong && previous?.event.stream === event.stream) {
      previous.event = { ...event, data: { text, delta: (previous.event.data as TextUpdate).delta + delta } };
      return;
    }
    flushEvent(key);
    if (!isLong) return listener(event);
    const cancel = systemClock.after(text.length / LENGTH_PER_MS, () => flushEvent(key), { background: true });
    delayedEvents.set(key, { event, cancel });
  };
}
