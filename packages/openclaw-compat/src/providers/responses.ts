// Reads the error details and the binary bodies of a vendor's responses.
import { OcError, trimToUndefined } from "@oc/core";
import type { ReadTimeouts } from "../http/read-body.ts";
import { readResponseWithLimit } from "../http/response-body.ts";

export const MAX_AUDIO_BYTES = 16 * 1024 * 1024;

const createMissingDataError = (label: string, kind: string): OcError =>
  new OcError("RESPONSE_MALFORMED", `${label}: the response has no ${kind} data`);

/** Rejects a textual body, because a proxy's login page also has status 200. `kind` is for the message. */
export function assertProviderBinaryResponseContent(response: Response, label: string, kind = "binary"): void {
  if (!/^text\/|json/i.test(response.headers.get("content-type") ?? "")) return;
  response.body?.cancel().catch(() => {});
  throw createMissingDataError(label, kind);
}

/** Throws `RESPONSE_MALFORMED` for an empty or textual body. */
export async function readProviderBinaryResponse(
  response: Response,
  label: string,
  kind = "binary",
  { maxBytes = MAX_AUDIO_BYTES, ...options }: ReadTimeouts & { maxBytes?: number } = {},
): Promise<Buffer> {
  assertProviderBinaryResponseContent(response, label, kind);
  const buffer = await readResponseWithLimit(response, maxBytes, options);
  if (buffer.length === 0) throw createMissingDataError(label, kind);
  return buffer;
}

/** Returns a stream that fails above `maxBytes`. `cleanup` runs once, when it ends, fails, is cancelled or is released. */
export function createBoundedProviderBinaryStream(
  source: ReadableStream<Uint8Array>,
  options: {
    maxBytes: number;
    createOverflowError(overflow: { size: number; maxBytes: number }): Error;
    createReleaseError(): Error;
    cleanup(): Promise<void>;
  },
): { stream: ReadableStream<Uint8Array>; release(): Promise<void> } {
  const { maxBytes, cleanup } = options;
  let size = 0;
  let terminate: (error: Error) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      terminate = (error) => controller.error(error);
    },
    transform(chunk, controller) {
      size += chunk.byteLength;
      if (size > maxBytes) throw options.createOverflowError({ size, maxBytes });
      controller.enqueue(chunk);
    },
  });
  const finished = source.pipeTo(writable).then(cleanup, cleanup);
  return {
    stream: readable,
    release() {
      terminate(options.createReleaseError());
      return finished;
    },
  };
}

/** Throws `RESPONSE_MALFORMED` with `message` if `text` is blank. */
export function requireTranscriptionText(text: string | undefined, message: string): string {
  const transcript = trimToUndefined(text);
  if (!transcript) throw new OcError("RESPONSE_MALFORMED", message);
  return transcript;
}
