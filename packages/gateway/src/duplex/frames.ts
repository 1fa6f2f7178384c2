import { tryParseJson } from "@oc/core";
import * as v from "valibot";
import { createUnavailableError } from "../errors.ts";

const FRAGMENT_BYTES = 8 * 1024;
const MAX_FRAME_LENGTH = 16 * 1024;

export const READY_FRAME = JSON.stringify({ v: 1, kind: "ready" });

const frameSchema = v.variant("kind", [
  v.object({ v: v.literal(1), kind: v.literal("ready") }),
  v.object({
    v: v.literal(1),
    kind: v.literal("data"),
    message: v.number(),
    index: v.number(),
    last: v.boolean(),
    data: v.string(),
  }),
]);

type Frame = v.InferOutput<typeof frameSchema>;
type DataFrame = Extract<Frame, { kind: "data" }>;

export function createProtocolError(reason: string): Error {
  return createUnavailableError(`Received invalid duplex frames: ${reason}`, { code: "DUPLEX_PROTOCOL_ERROR" });
}

/** Throws `DUPLEX_PROTOCOL_ERROR` unless `json` is a frame. */
export function parseFrame(json: string): Frame {
  const frame = json.length <= MAX_FRAME_LENGTH && tryParseJson(json);
  if (v.is(frameSchema, frame)) return frame;
  throw createProtocolError("expected a ready or data frame of version 1, and of at most 16 KiB");
}

/** Yields the serialized data frames of `bytes`. An empty message has one. */
export function* splitMessage(bytes: Uint8Array, messageIndex: number): Generator<string> {
  const frameCount = Math.max(1, Math.ceil(bytes.length / FRAGMENT_BYTES));
  for (let index = 0; index < frameCount; index++) {
    const data = bytes.subarray(index * FRAGMENT_BYTES, (index + 1) * FRAGMENT_BYTES).toBase64();
    yield JSON.stringify({ v: 1, kind: "data", message: messageIndex, index, last: index === frameCount - 1, data });
  }
}

function decodeFragment({ data, last }: DataFrame): Uint8Array {
  let fragment: Uint8Array;
  try {
    fragment = Uint8Array.fromBase64(data);
  } catch {
    throw createProtocolError("data is not base64");
  }
  if (last ? fragment.length <= FRAGMENT_BYTES : fragment.length === FRAGMENT_BYTES) return fragment;
  throw createProtocolError(`data has ${fragment.length} bytes: expected 8 KiB, or less in the last frame`);
}

/** Joins the data frames of one direction into messages. */
export class MessageAssembler {
  readonly #maxMessageBytes: number;
  #messageIndex = 0;
  #fragments: Uint8Array[] = [];

  constructor(maxMessageBytes: number) {
    this.#maxMessageBytes = maxMessageBytes;
  }

  get hasFragments(): boolean {
    return this.#fragments.length > 0;
  }

  /** Returns the message that `frame` completes, if any. Throws `DUPLEX_PROTOCOL_ERROR`. */
  add(frame: DataFrame): Uint8Array | undefined {
    if (frame.message !== this.#messageIndex || frame.index !== this.#fragments.length)
      throw createProtocolError(`expected message ${this.#messageIndex} and index ${this.#fragments.length}`);
    const fragment = decodeFragment(frame);
    const byteCount = frame.index * FRAGMENT_BYTES + fragment.length;
    if (byteCount > this.#maxMessageBytes)
      throw createProtocolError(`a message exceeds maxMessageBytes (${this.#maxMessageBytes})`);
    this.#fragments.push(fragment);
    if (!frame.last) return undefined;

    const message = new Uint8Array(byteCount);
    for (const [index, bytes] of this.#fragments.entries()) message.set(bytes, index * FRAGMENT_BYTES);
    this.#fragments = [];
    this.#messageIndex++;
    return message;
  }

  /** Releases the fragments of an incomplete message. */
  clear(): void {
    this.#fragments = [];
  }
}
