import { once } from "node:events";
import { createRequire } from "node:module";
import type { Worker } from "node:worker_threads";
import { getErrorMessage, type Logger } from "@oc/core";

/** The log size at which a checkpoint starts in the background. */
const CHECKPOINT_PAGES = 1500;
/** The log size at which writers wait for that checkpoint. */
const MAX_LOG_PAGES = 2500;
/** Writers wait at once after this growth between two counts, because more such commits would checkpoint on the main thread. */
const LARGE_GROWTH_PAGES = 200;
/** The log size, copied pages included, at which a checkpoint also blocks the writers of other processes. */
const BLOCKING_CHECKPOINT_PAGES = 5000;
/** How long that checkpoint waits for a writer, or for a reader such as a backup. */
const BLOCKING_TIMEOUT_MS = 50;
/** Counting the log's pages after every commit would slow small writes by a tenth. */
const WRITING_MS_PER_COUNT = 1;

/** It is a string because a bundler would not find a second entry point. */
const WORKER_SOURCE = `
  const { parentPort, workerData } = require("node:worker_threads");
  const handle = new (require(workerData.driverPath))(workerData.file, { fileMustExist: true });
  handle.pragma("synchronous = normal");
  handle.pragma("busy_timeout = ${BLOCKING_TIMEOUT_MS}");
  function runCheckpoint(mode, retryCount = 0) {
    const [{ log }] = handle.pragma("wal_checkpoint(" + mode + ")");
    // SQLite does not wait for the checkpoint of another process, and reports it as a log size of -1.
    if (mode === "restart" && log < 0 && retryCount < 100) setTimeout(runCheckpoint, 5, mode, retryCount + 1);
    else parentPort.postMessage(null);
  }
  parentPort.on("message", (request) => {
    if (request !== "close") return runCheckpoint(request);
    handle.close();
    parentPort.close();
  });`;

type CheckpointMode = "passive" | "restart";

export interface LogPageCounts {
  total: number;
  /** The pages that no checkpoint has copied. */
  pending: number;
}

/** Copies the write-ahead log to the database on a worker thread, because that waits for the disk twice. */
export class Checkpointer {
  readonly #file: string;
  readonly #countLogPages: () => LogPageCounts;
  readonly #logger: Logger;
  #worker: Worker | undefined;
  #exited: Promise<unknown> | undefined;
  #writingMs = 0;
  #lastTotal = 0;
  #checkpoint: Promise<void> | undefined;
  /** Whether a commit came during the last checkpoint. SQLite reuses the log only after one that had none. */
  #isOvertaken = false;
  #isStopped = false;
  /** It grows after each attempt, so that a long read does not delay every commit. */
  #blockingThreshold = BLOCKING_CHECKPOINT_PAGES;

  constructor(file: string, countLogPages: () => LogPageCounts, logger: Logger) {
    this.#file = file;
    this.#countLogPages = countLogPages;
    this.#logger = logger;
  }

  /**
   * Starts a checkpoint if one is due after a commit that took `durationMs`. Writers should wait for the result, which
   * never rejects. They wait only for a second checkpoint, of the few pages that they wrote during the first.
   */
  startIfDue(durationMs: number): Promise<void> | undefined {
    if (this.#isStopped) return undefined;
    if (this.#checkpoint) this.#isOvertaken = true;
    else if (this.#isOvertaken) return this.#startCheckpoint("passive");
    this.#writingMs += durationMs;
    if (this.#writingMs < WRITING_MS_PER_COUNT) return undefined;
    this.#writingMs = 0;
    const { total, pending } = this.#countLogPages();
    const growth = total - this.#lastTotal;
    this.#lastTotal = total;
    if (total < BLOCKING_CHECKPOINT_PAGES) this.#blockingThreshold = BLOCKING_CHECKPOINT_PAGES;
    if (total >= this.#blockingThreshold && !this.#checkpoint) {
      this.#blockingThreshold = total + CHECKPOINT_PAGES;
      return this.#startCheckpoint("restart");
    }
    if (pending >= CHECKPOINT_PAGES && !this.#checkpoint) void this.#startCheckpoint("passive");
    return pending >= MAX_LOG_PAGES || growth >= LARGE_GROWTH_PAGES ? this.#checkpoint : undefined;
  }

  /** Waits for a running checkpoint, and closes the worker's connection. */
  async close(): Promise<void> {
    this.#isStopped = true;
    await this.#checkpoint;
    this.#worker?.ref();
    this.#worker?.postMessage("close");
    await this.#exited;
  }

  #startCheckpoint(mode: CheckpointMode): Promise<void> | undefined {
    this.#isOvertaken = false;
    this.#worker ??= this.#startWorker();
    this.#checkpoint = this.#worker && this.#runCheckpoint(this.#worker, mode);
    return this.#checkpoint;
  }

  async #runCheckpoint(worker: Worker, mode: CheckpointMode): Promise<void> {
    worker.ref();
    worker.postMessage(mode);
    // The worker's own listener handles an error.
    await once(worker, "message").catch(() => {});
    if (!this.#isStopped) worker.unref();
    this.#checkpoint = undefined;
    if (!this.#isOvertaken) this.#lastTotal = 0;
  }

  /** SQLite's automatic checkpoints on the main thread remain, and the commits report any I/O error. */
  readonly #stopAfterError = (error: unknown): void => {
    this.#isStopped = true;
    this.#logger.warn(
      `The checkpoint thread of ${this.#file} failed, so checkpoints now block the event loop: ${getErrorMessage(error)}`,
    );
  };

  #startWorker(): Worker | undefined {
    try {
      const { Worker } = process.getBuiltinModule("node:worker_threads");
      const workerData = { file: this.#file, driverPath: createRequire(import.meta.url).resolve("better-sqlite3") };
      const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], workerData });
      worker.on("error", this.#stopAfterError).unref();
      this.#exited = new Promise((resolve) => worker.once("exit", resolve));
      return worker;
    } catch (error) {
      this.#stopAfterError(error);
      return undefined;
    }
  }
}
