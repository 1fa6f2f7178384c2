import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { getErrorMessage } from "@oc/core";
import type {
  Command,
  ConnectionSettings,
  NotificationMessage,
  Outcome,
  Reply,
  Request,
  WorkerSetup,
} from "./protocol.ts";

/** The timeout for a closing worker to end its connections, after which it is terminated. */
const CLOSE_TIMEOUT_MS = 2000;

/**
 * The main thread's handle to the worker. Replies arrive through the event loop, or
 * `receiveReplySync` while it is blocked.
 */
export class Bridge {
  readonly #worker: Worker;
  readonly #port: MessagePort;
  readonly #replies = new Int32Array(new SharedArrayBuffer(4));
  readonly #replyHandlers = new Map<number, (outcome: Outcome) => void>();
  readonly #exited: Promise<unknown>;
  readonly #replyTimeoutMs: number;
  #nextId = 0;
  #isAlive = true;

  constructor(
    settings: ConnectionSettings,
    replyTimeoutMs: number,
    onNotification: (message: NotificationMessage) => void,
  ) {
    const { port1, port2 } = new MessageChannel();
    this.#replyTimeoutMs = replyTimeoutMs;
    this.#port = port1.on("message", (reply: Reply) => this.#deliverReply(reply));
    this.#worker = new Worker(new URL(import.meta.resolve("#worker")), {
      workerData: { settings, port: port2, replies: this.#replies } satisfies WorkerSetup,
      transferList: [port2],
      execArgv: [],
      // The worker's objects live for one round trip. Without a limit, V8 grows this generation to 128 MiB under load.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    }).on("error", (error) => this.#failAllCommands(getErrorMessage(error)));
    this.#worker.on("message", onNotification);
    this.#exited = new Promise((resolve) => this.#worker.once("exit", resolve));
    // Only a command in flight keeps the process alive.
    this.#worker.unref();
    this.#port.unref();
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  send(command: Command, onReply: (outcome: Outcome) => void): void {
    const id = this.#nextId++;
    this.#port.postMessage({ id, command } satisfies Request);
    this.#replyHandlers.set(id, onReply);
    this.#port.ref();
  }

  startListening(): void {
    this.#port.postMessage("listen" satisfies Request);
  }

  stopListening(): void {
    this.#port.postMessage("unlisten" satisfies Request);
  }

  /** Blocks until the next reply of any operation arrives, and delivers it. */
  receiveReplySync(): void {
    const replyCount = Atomics.load(this.#replies, 0);
    const received = receiveMessageOnPort(this.#port);
    if (received) this.#deliverReply(received.message);
    // The worker applies a timeout to every command, so no reply within `#replyTimeoutMs` means that it has died.
    else if (Atomics.wait(this.#replies, 0, replyCount, this.#replyTimeoutMs) === "timed-out")
      this.#failAllCommands("it stopped responding");
  }

  async close(): Promise<void> {
    this.#port.postMessage("close" satisfies Request);
    const terminateTimer = setTimeout(() => void this.#worker.terminate(), CLOSE_TIMEOUT_MS);
    await this.#exited;
    clearTimeout(terminateTimer);
  }

  #deliverReply({ id, outcome }: Reply): void {
    const onReply = this.#replyHandlers.get(id);
    this.#replyHandlers.delete(id);
    if (this.#replyHandlers.size === 0) this.#port.unref();
    onReply?.(outcome);
  }

  #failAllCommands(reason: string): void {
    this.#isAlive = false;
    void this.#worker.terminate();
    const failure = { during: "query", message: `the driver's worker thread failed: ${reason}` } as const;
    for (const id of this.#replyHandlers.keys()) this.#deliverReply({ id, outcome: failure });
  }
}
