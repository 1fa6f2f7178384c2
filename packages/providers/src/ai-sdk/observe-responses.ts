export interface ResponseObserver {
  fetch: typeof globalThis.fetch;
  /** Calls `listener` whenever bytes arrive for a request with `signal`. */
  observe(signal: AbortSignal, listener: () => void): void;
}

/** A response body that reports the arrival of bytes itself, which saves a second stream around it. */
export class ObservableBody extends ReadableStream<Uint8Array> {
  onData: (() => void) | undefined;
}

function observeBody(body: ReadableStream<Uint8Array>, listener: () => void): ReadableStream<Uint8Array> {
  if (body instanceof ObservableBody) return Object.assign(body, { onData: listener });
  const reader = body.getReader();
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await reader.read();
        listener();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
}

/** Wraps `baseFetch` to report keepalives, such as SSE comments and pings, which the SDK's parsers discard. */
export function createResponseObserver(baseFetch?: typeof globalThis.fetch): ResponseObserver {
  const listeners = new WeakMap<AbortSignal, () => void>();
  return {
    observe: (signal, listener) => void listeners.set(signal, listener),
    async fetch(url, init) {
      const response = await (baseFetch ?? fetch)(url, init);
      const listener = init?.signal && listeners.get(init.signal);
      if (!listener || !response.ok || !response.body) return response;
      listener();
      const body = observeBody(response.body, listener);
      // The SDK reads a stream only through `body`. A second `Response` would copy the headers for every request.
      return Object.defineProperty(response, "body", { value: body });
    },
  };
}
