import { Batch } from "../batch.ts";
import type { DatabaseError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import type { Connection } from "./connection.ts";
import { LockedError } from "./file.ts";

/** The maximum time that queued operations block the event loop before timers and sockets run. */
const SLICE_MS = 10;
/** Bounds the commit of a slice, which writes the pages that its operations have only changed in memory. */
const SLICE_BYTES = 1024 * 1024;

interface QueuedOperation {
  operation: Operation<unknown>;
  lane: string | undefined;
  queuedAt: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export interface CommitQueueOptions {
  connect(): Connection;
  lockTimeoutMs: number;
  createTimeoutError(): DatabaseError;
  /** If it returns a promise, further operations wait for it, unless a sync call flushes them. */
  onCommit(durationMs: number): Promise<void> | undefined;
}

/** Returns a short, randomized delay, so that contending processes do not retry in lockstep. */
export function getRetryDelayMs(waitedMs: number): number {
  return 1 + Math.random() * Math.min(waitedMs / 8, 20);
}

/** The queue of async operations. Operations that are queued together share one commit. */
export class CommitQueue {
  readonly #options: CommitQueueOptions;
  readonly #lanes = new Set<string | undefined>();
  readonly #jobs: QueuedOperation[] = [];
  /** When `#processQueue` runs next: at the end of this microtask, or from an immediate, a lock retry timer or a pause. */
  #scheduled: "microtask" | "macrotask" | undefined;
  #pause: Promise<void> | undefined;
  #lockedSince: number | undefined;
  #sliceEndsAt: number | undefined;
  #drained: PromiseWithResolvers<void> | undefined;

  constructor(options: CommitQueueOptions) {
    this.#options = options;
  }

  add<Result>(operation: Operation<Result>, lane: string | undefined): Promise<Result> {
    return new Promise((resolve, reject) => {
      const queuedAt = performance.now();
      this.#jobs.push({ operation, lane, queuedAt, resolve, reject });
      this.#lanes.add(lane);
      if (!this.#scheduled) this.#schedule(queuedAt);
    });
  }

  /** Whether an operation of `lane` may still be queued. */
  hasLane(lane: string | undefined): boolean {
    return this.#jobs.length > 0 && this.#lanes.has(lane);
  }

  /** Immediately commits the operations that are scheduled for the end of this microtask. */
  readonly flushDue = (): void => {
    if (this.#scheduled === "microtask") this.#processQueue();
  };

  /** Commits all queued operations, or throws `LockedError`. */
  flushAll(): void {
    while (this.#jobs.length > 0) this.#commitSlice();
  }

  async idle(): Promise<void> {
    if (this.#jobs.length === 0) return;
    this.#drained ??= Promise.withResolvers();
    await this.#drained.promise;
  }

  /** Returns the end time of this event loop iteration's slice, which starts at `now` unless it has started already. */
  #startSlice(now: number): number {
    if (this.#sliceEndsAt === undefined) {
      this.#sliceEndsAt = now + SLICE_MS;
      setImmediate(() => {
        this.#sliceEndsAt = undefined;
      });
    }
    return this.#sliceEndsAt;
  }

  // A caller that awaits writes in a loop runs only on microtasks, and would otherwise starve timers.
  #schedule(now: number): void {
    this.#scheduled = now < this.#startSlice(now) ? "microtask" : "macrotask";
    if (this.#scheduled === "microtask") void Promise.resolve().then(this.flushDue);
    else setImmediate(this.#processQueue);
  }

  readonly #processQueue = (): void => {
    if (this.#pause) {
      void this.#pause.then(this.#processQueue);
      this.#pause = undefined;
      this.#scheduled = "macrotask";
      return;
    }
    this.#scheduled = undefined;
    try {
      if (this.#jobs.length > 0) this.#commitSlice();
    } catch {
      this.#retryOrTimeOut();
    }
    if (this.#jobs.length > 0 && !this.#scheduled) this.#schedule(performance.now());
  };

  #retryOrTimeOut(): void {
    const now = performance.now();
    const lockedSince = this.#lockedSince ?? now;
    const firstUnexpiredIndex = this.#jobs.findIndex(
      ({ queuedAt }) => now - Math.max(queuedAt, lockedSince) < this.#options.lockTimeoutMs,
    );
    this.#lockedSince = lockedSince;
    for (const job of this.#dequeue(firstUnexpiredIndex === -1 ? this.#jobs.length : firstUnexpiredIndex))
      job.reject(this.#options.createTimeoutError());
    if (this.#jobs.length === 0) return;
    setTimeout(this.#processQueue, getRetryDelayMs(now - lockedSince));
    this.#scheduled = "macrotask";
  }

  /** Executes the oldest jobs and settles them after their commit. On `LockedError` it throws and dequeues none. */
  #commitSlice(): void {
    const settleCallbacks: (() => void)[] = [];
    const startedAt = performance.now();
    this.#startSlice(startedAt);
    try {
      this.#runSlice(this.#options.connect(), settleCallbacks);
    } catch (error) {
      if (error instanceof LockedError) throw error;
      for (const job of this.#dequeue(Math.max(settleCallbacks.length, 1))) job.reject(error);
      return;
    }
    this.#lockedSince = undefined;
    this.#dequeue(settleCallbacks.length);
    this.#pause = this.#options.onCommit(performance.now() - startedAt) ?? this.#pause;
    for (const settle of settleCallbacks) settle();
  }

  #runSlice(connection: Connection, settleCallbacks: (() => void)[]): void {
    const [first, second] = this.#jobs as [QueuedOperation, QueuedOperation?];
    // The first operation of a schema runs alone, so that its migration is committed and cached.
    if (!second || !connection.isReadyFor(first.operation)) {
      const result = connection.execute(first.operation);
      settleCallbacks.push(() => first.resolve(result));
      return;
    }
    const deadline = performance.now() + SLICE_MS;
    connection.transact(() => {
      /** The jobs before this index belong to a batch that has failed. */
      let batchableIndex = 0;
      let bytes = 0;
      for (let index = 0; index < this.#jobs.length; index = settleCallbacks.length) {
        const { operation, resolve, reject } = this.#jobs[index] as QueuedOperation;
        if (index > 0 && (!connection.isReadyFor(operation) || bytes >= SLICE_BYTES || performance.now() > deadline))
          return;
        const batch = index < batchableIndex ? undefined : this.#collectBatch(index);
        bytes += batch?.bytes ?? operation.batchMember?.bytes ?? 0;
        try {
          if (batch) {
            batchableIndex = index + batch.size;
            for (const result of connection.execute(batch.toOperation())) {
              const job = this.#jobs[settleCallbacks.length] as QueuedOperation;
              settleCallbacks.push(() => job.resolve(result));
            }
          } else {
            const result = connection.execute(operation);
            settleCallbacks.push(() => resolve(result));
          }
        } catch (error) {
          if (!batch) settleCallbacks.push(() => reject(error));
        }
      }
    });
  }

  /** Returns the batch that starts at `startIndex`, if it has several members. */
  #collectBatch(startIndex: number): Batch | undefined {
    const { operation, lane } = this.#jobs[startIndex] as QueuedOperation;
    if (!operation.batchMember) return undefined;
    const batch = new Batch(operation.batchMember);
    for (;;) {
      const next = this.#jobs[startIndex + batch.size];
      if (!next || next.lane !== lane || !batch.tryAdd(next.operation)) return batch.size > 1 ? batch : undefined;
    }
  }

  #dequeue(count: number): QueuedOperation[] {
    const dequeued = this.#jobs.splice(0, count);
    if (this.#jobs.length > 0) return dequeued;
    this.#lanes.clear();
    this.#lockedSince = undefined;
    this.#drained?.resolve();
    this.#drained = undefined;
    return dequeued;
  }
}
