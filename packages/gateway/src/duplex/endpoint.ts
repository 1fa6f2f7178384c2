import { isUint8Array } from "node:util/types";
import { InFlight, isThenable, KeyedQueue, raceWithSignal } from "@oc/core";
import { createInvalidRequestError, createUnavailableError } from "../errors.ts";
import { createProtocolError, MessageAssembler, parseFrame, READY_FRAME, splitMessage } from "./frames.ts";

export const MAX_MESSAGE_BYTES = 100 * 1024 * 1024;
/** Bounds the messages that are too small to reach a byte limit. */
const MAX_PENDING_MESSAGES = 10_000;
/** The number of frames that are sent before waiting for the transport. */
const WINDOW_FRAMES = 16;

/** Ordered binary messages in both directions. Both methods fail once the channel is closed. */
export interface DuplexFrames {
  /** Resolves when the transport has accepted `message`, which must not be modified until then. */
  send(message: Uint8Array): Promise<void>;
  /** Sets the only listener, and returns the function that removes it. If it throws or rejects, the channel closes. */
  onMessage(listener: (message: Uint8Array) => unknown): () => void;
}

type Listener = Parameters<DuplexFrames["onMessage"]>[0];

interface EndpointOptions {
  /** Aborting it closes the endpoint, and the endpoint aborts it on a failure. */
  controller: AbortController;
  /** Resolves when the transport can accept more. */
  sendFrame(json: string): Promise<unknown>;
  /** If set, the first frame must announce readiness. */
  onReady?(): void;
  maxMessageBytes?: number;
  maxOutstandingDeliveryBytes?: number;
}

export function createClosedError(reason: string): Error {
  return createUnavailableError(`The duplex channel is closed: ${reason}`, { code: "DUPLEX_CLOSED" });
}

/** Returns a function that counts a retained message, and returns its release. It throws `DUPLEX_BUFFER_FULL`. */
function createQuota(subject: string, maxCount: number, maxBytes: number): (message: Uint8Array) => () => void {
  let messageCount = 0;
  let byteCount = 0;
  return ({ length }) => {
    if (messageCount === maxCount || byteCount + length > maxBytes) {
      const message = `The duplex messages ${subject} exceed ${maxCount} messages or ${maxBytes} bytes`;
      throw createUnavailableError(message, { code: "DUPLEX_BUFFER_FULL" });
    }
    messageCount++;
    byteCount += length;
    return () => {
      messageCount--;
      byteCount -= length;
    };
  };
}

/** One side of a duplex channel, in the gateway or on a node. Each of its buffers is bounded. */
export class DuplexEndpoint {
  readonly #options: EndpointOptions;
  readonly #signal: AbortSignal;
  readonly #maxMessageBytes: number;
  readonly #assembler: MessageAssembler;
  readonly #quotas: Record<"buffered" | "delivering" | "sending", ReturnType<typeof createQuota>>;
  readonly #buffered: { message: Uint8Array; release(): void }[] = [];
  readonly #sendQueue = new KeyedQueue();
  readonly #inFlight = new InFlight();
  #listener: Listener | undefined;
  #sentCount = 0;
  #expectsReady: boolean;

  constructor(options: EndpointOptions) {
    const { maxMessageBytes = MAX_MESSAGE_BYTES, maxOutstandingDeliveryBytes = maxMessageBytes } = options;
    this.#options = options;
    this.#signal = options.controller.signal;
    this.#maxMessageBytes = maxMessageBytes;
    this.#assembler = new MessageAssembler(maxMessageBytes);
    this.#expectsReady = options.onReady !== undefined;
    this.#quotas = {
      buffered: createQuota("that wait for a listener", 8, 1024 * 1024),
      delivering: createQuota("whose listener has not settled", MAX_PENDING_MESSAGES, maxOutstandingDeliveryBytes),
      sending: createQuota("that wait to be sent", MAX_PENDING_MESSAGES, 2 * MAX_MESSAGE_BYTES),
    };
    this.#signal.addEventListener("abort", () => {
      this.#assembler.clear();
      this.#buffered.length = 0;
    });
  }

  readonly send: DuplexFrames["send"] = async (message) => {
    this.#signal.throwIfAborted();
    if (!isUint8Array(message) || message.length > this.#maxMessageBytes)
      throw createInvalidRequestError(`message must be a Uint8Array of at most ${this.#maxMessageBytes} bytes`);
    const release = this.#closeOnError(() => this.#quotas.sending(message));
    this.#signal.throwIfAborted();
    await this.#enqueueFrames(splitMessage(message, this.#sentCount++)).finally(release);
  };

  readonly onMessage: DuplexFrames["onMessage"] = (listener) => {
    this.#signal.throwIfAborted();
    if (typeof listener !== "function" || this.#listener)
      throw createInvalidRequestError("listener must be a function, and a duplex channel can have only one");
    this.#listener = listener;
    for (const { message, release } of this.#buffered.splice(0)) {
      release();
      this.#closeOnError(() => this.#deliverMessage(message));
    }
    return () => {
      if (this.#listener === listener) this.#listener = undefined;
    };
  };

  sendReady(): void {
    this.#enqueueFrames([READY_FRAME]).catch((error: unknown) => this.#options.controller.abort(error));
  }

  /** Processes a frame from the other side. An invalid one closes the endpoint. */
  receive(json: string): void {
    this.#closeOnError(() => {
      const frame = parseFrame(json);
      if ((frame.kind === "ready") !== this.#expectsReady)
        throw createProtocolError("a node must send one ready frame, before any data frame");
      this.#expectsReady = false;
      if (frame.kind === "ready") return this.#options.onReady?.();
      const message = this.#assembler.add(frame);
      if (message) this.#deliverMessage(message);
    });
  }

  get hasIncompleteMessage(): boolean {
    return this.#assembler.hasFragments;
  }

  /** Resolves when every send and listener call has settled. Rejects if the endpoint closes first. */
  drain(): Promise<void> {
    return raceWithSignal(this.#inFlight.idle(), this.#signal);
  }

  /** Calls `action` unless the endpoint is closed. An error closes the endpoint, and is not rethrown. */
  #closeOnError<T>(action: () => T): T | undefined {
    try {
      return this.#signal.aborted ? undefined : action();
    } catch (error) {
      this.#options.controller.abort(error);
      return undefined;
    }
  }

  #deliverMessage(message: Uint8Array): void {
    const listener = this.#listener;
    if (!listener) return void this.#buffered.push({ message, release: this.#quotas.buffered(message) });
    const release = this.#quotas.delivering(message);
    const result = listener(message);
    const onError = (error: unknown): void => this.#options.controller.abort(error);
    if (isThenable(result)) void this.#inFlight.track(Promise.resolve(result).then(release, onError));
    else release();
  }

  #enqueueFrames(frames: Iterable<string>): Promise<void> {
    const sending = this.#sendQueue.run("frames", async () => {
      const window: Promise<unknown>[] = [];
      const flushWindow = () => raceWithSignal(Promise.all(window.splice(0)), this.#signal);
      for (const frame of frames) {
        if (window.length === WINDOW_FRAMES) await flushWindow();
        if (this.#signal.aborted) break;
        window.push(this.#options.sendFrame(frame));
      }
      await flushWindow();
    });
    return this.#inFlight.track(sending);
  }
}
