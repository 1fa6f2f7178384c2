import type { AssistantMessage } from "@oc/core";
import type { MessageStream, StreamEvent } from "@oc/model-auth";

/** A `MessageStream` that a producer writes to. */
export interface EventStream extends MessageStream {
  /** Queues `event`. `done` and `error` end the stream, and later events are discarded. */
  push(event: StreamEvent): void;
  end(message?: AssistantMessage): void;
}

export function createEventStream(): EventStream {
  const { Readable } = process.getBuiltinModule("node:stream");
  const events = new Readable({ objectMode: true, read() {} });
  const result = Promise.withResolvers<AssistantMessage>();
  // A consumer may read only the events.
  result.promise.catch(() => {});
  let hasEnded = false;

  function endStream(message?: AssistantMessage): void {
    if (hasEnded) return;
    hasEnded = true;
    events.push(null);
    if (message) result.resolve(message);
    else result.reject(new Error("the stream ended without a message"));
  }

  return {
    push(event) {
      if (hasEnded) return;
      events.push(event);
      if (event.type === "done" || event.type === "error") endStream(event.message ?? event.error);
    },
    end: endStream,
    result: () => result.promise,
    [Symbol.asyncIterator]: () => events[Symbol.asyncIterator](),
  };
}
