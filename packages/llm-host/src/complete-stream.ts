import { LinkedAbort } from "@oc/core";
import type { CompleteParams, CompleteResult, CompleteStream } from "./types.ts";

/** Implements `llm.stream` on `complete`. The request starts at once, and chunks are buffered until they are read. */
export function streamCompletion(
  complete: (params: CompleteParams) => Promise<CompleteResult>,
  params: CompleteParams,
): CompleteStream {
  const { Readable } = process.getBuiltinModule("node:stream");
  const chunks = new Readable({ objectMode: true, read() {} });
  const call = new LinkedAbort(params?.signal);
  function onText(delta: string): void {
    chunks.push(delta);
    params.onText?.(delta);
  }
  function endStream(): void {
    call[Symbol.dispose]();
    chunks.push(null);
  }
  const result = complete({ ...params, signal: call.signal, onText });
  // This also handles the rejection, for a caller that only iterates.
  result.then(endStream, endStream);
  return {
    result,
    async *[Symbol.asyncIterator]() {
      try {
        yield* chunks;
        await result;
      } finally {
        call.abort();
      }
    },
  };
}
