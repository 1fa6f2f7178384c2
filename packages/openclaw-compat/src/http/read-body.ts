import { OcError, readBytesUpTo, systemClock } from "@oc/core";

export interface ReadTimeouts {
  signal?: AbortSignal;
  /** For the whole body. A function is called when the read starts. */
  timeoutMs?: number | (() => number);
  onTimeout?(params: { timeoutMs: number }): Error;
  /** The longest wait for the next chunk. */
  chunkTimeoutMs?: number;
  onIdleTimeout?(params: { chunkTimeoutMs: number }): Error;
}

/** Like `readBytesUpTo`. After a timeout it cancels `body`, and rejects with the caller's error, else with `TIMEOUT`. */
export async function readBody(
  body: ReadableStream<Uint8Array> | null,
  maxBytes: number,
  { signal, chunkTimeoutMs = 0, onTimeout, onIdleTimeout, ...options }: ReadTimeouts = {},
): Promise<Buffer> {
  const timeoutMs = (typeof options.timeoutMs === "function" ? options.timeoutMs() : options.timeoutMs) ?? 0;
  if (!body || !(signal || timeoutMs > 0 || chunkTimeoutMs > 0)) return readBytesUpTo(body, maxBytes);
  const controller = new AbortController();
  function startTimer(delayMs: number, createError: () => Error | undefined) {
    const abortRead = () =>
      controller.abort(createError() ?? new OcError("TIMEOUT", `Reading the response timed out after ${delayMs} ms`));
    return delayMs > 0 ? systemClock.after(delayMs, abortRead) : undefined;
  }
  const startIdleTimer = () => startTimer(chunkTimeoutMs, () => onIdleTimeout?.({ chunkTimeoutMs }));
  const cancelTimer = startTimer(timeoutMs, () => onTimeout?.({ timeoutMs }));
  let cancelIdleTimer = startIdleTimer();
  const watchdog = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      cancelIdleTimer?.();
      cancelIdleTimer = startIdleTimer();
      output.enqueue(chunk);
    },
  });
  try {
    const watched = body.pipeThrough(watchdog, { signal: AbortSignal.any([controller.signal, signal ?? []].flat()) });
    return await readBytesUpTo(watched, maxBytes);
  } finally {
    cancelTimer?.();
    cancelIdleTimer?.();
  }
}
