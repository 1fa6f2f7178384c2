import type { Socket } from "node:net";
import { getErrorMessage, type Logger, systemClock } from "@oc/core";
import type { WebSocket } from "ws";
import type { ErrorShape } from "../errors.ts";
import { POLICY } from "../protocol.ts";

/** The time for the client to acknowledge a close frame. */
const CLOSE_GRACE_MS = 1000;
const BATCH_BYTES = 64 * 1024;

/** Writes frames to one socket. No method throws, and a client that does not read is disconnected. */
export class FrameWriter {
  readonly #ws: WebSocket;
  readonly #socket: Socket;
  readonly #logger: Logger;
  #seq = 0;
  #batching = false;

  constructor(ws: WebSocket, socket: Socket, logger: Logger) {
    this.#ws = ws;
    this.#socket = socket;
    this.#logger = logger;
  }

  get isOpen(): boolean {
    return this.#ws.readyState === this.#ws.OPEN;
  }

  respond(id: string, ok: boolean, payload?: unknown, error?: ErrorShape): void {
    try {
      this.#writeFrame(JSON.stringify({ type: "res", id, ok, payload, error }));
    } catch (cause) {
      this.respond(id, false, undefined, {
        code: "UNAVAILABLE",
        message: `The response is not JSON: ${getErrorMessage(cause)}`,
      });
    }
  }

  readonly send = (event: string, payload: unknown, onWritten?: () => void): void =>
    this.#writeFrame(JSON.stringify({ type: "event", event, payload }), onWritten);

  /** The broadcasts of one event loop iteration share a system call. */
  readonly sendNumbered = (framePrefix: string): void => {
    if (!this.#batching) {
      this.#batching = true;
      this.#socket.cork();
      setImmediate(this.#flushBatch);
    }
    this.#writeFrame(`${framePrefix},"seq":${++this.#seq}}`);
  };

  close(code: number, reason: string): void {
    if (!this.isOpen) return;
    this.#ws.close(code, reason);
    this.#ws.once(
      "close",
      systemClock.after(CLOSE_GRACE_MS, () => this.#ws.terminate()),
    );
  }

  readonly #flushBatch = (): void => {
    if (this.#batching) this.#socket.uncork();
    this.#batching = false;
  };

  #writeFrame(frame: string, onWritten?: () => void): void {
    if (!this.isOpen) return void onWritten?.();
    this.#ws.send(frame, onWritten);
    const unsent = this.#ws.bufferedAmount;
    if (unsent > BATCH_BYTES) this.#flushBatch();
    if (unsent <= POLICY.maxBufferedBytes) return;
    this.#logger.warn(`Dropped the gateway client at ${this.#socket.remoteAddress}: it left over 50 MiB unread`);
    // A close frame would be queued behind the unread data.
    this.#ws.terminate();
  }
}
