import type { Operation } from "@oc/db";
import { Batch, canRetryIndividually } from "@oc/db/driver";

export type Settle<Result> = (outcome: { result: Result } | { error: unknown }) => void;

export interface Job {
  operation: Operation<unknown>;
  lane: string | undefined;
  queuedAt: number;
  settle: Settle<unknown>;
}

type StartOperation = (operation: Operation<unknown>, queuedAt: number, settle: Settle<unknown>) => void;

/** Callbacks share one stack, where an inner one could wait for an outer one's lock, so only one runs at a time. */
const isInteractive = ({ operation }: Job): boolean => operation.mode === "interactive";

interface QueueNode {
  job: Job;
  next?: QueueNode;
}

/** A linked-list FIFO queue with constant-time `push` and `shift`. */
class JobQueue {
  #first: QueueNode | undefined;
  #last: QueueNode | undefined;

  get first(): Job | undefined {
    return this.#first?.job;
  }

  push(job: Job): void {
    const node = { job };
    if (this.#first && this.#last) this.#last.next = node;
    else this.#first = node;
    this.#last = node;
  }

  shift(): Job | undefined {
    const first = this.#first;
    this.#first = first?.next;
    return first?.job;
  }
}

/**
 * Runs at most one job per lane, and at most `connectionCount` jobs in total. It combines the batchable jobs that
 * are adjacent in a lane.
 * It uses callbacks, not promises, because it must make progress while a sync call blocks the event loop.
 */
export class Scheduler {
  /** For each lane with an active job, the jobs that are queued after it. */
  readonly #lanes = new Map<string, JobQueue>();
  readonly #ready = new JobQueue();
  /** While an interactive job is active, the interactive jobs that are queued after it. */
  #interactiveQueue: JobQueue | undefined;
  readonly #startOperation: StartOperation;
  #freeConnectionCount: number;
  #unfinishedCount = 0;
  #starting = false;
  #drained: PromiseWithResolvers<void> | undefined;

  constructor(connectionCount: number, startOperation: StartOperation) {
    this.#freeConnectionCount = connectionCount;
    this.#startOperation = startOperation;
  }

  /** Queues `job`. It starts in a microtask, so that the calls of one tick can be combined. */
  add(job: Job): void {
    this.#unfinishedCount++;
    const queue = job.lane === undefined ? undefined : this.#lanes.get(job.lane);
    queue?.push(job);
    if (queue) return;
    if (job.lane !== undefined) this.#lanes.set(job.lane, new JobQueue());
    this.#enqueueReady(job);
    void Promise.resolve().then(this.startReadyJobs);
  }

  async idle(): Promise<void> {
    if (this.#unfinishedCount === 0) return;
    this.#drained = Promise.withResolvers();
    await this.#drained.promise;
  }

  // A job may finish synchronously. The flag turns that unbounded recursion into iteration.
  readonly startReadyJobs = (): void => {
    if (this.#starting) return;
    this.#starting = true;
    while (this.#freeConnectionCount > 0) {
      const job = this.#ready.shift();
      if (!job) break;
      this.#freeConnectionCount--;
      this.#startJob(job);
    }
    this.#starting = false;
  };

  #enqueueReady(job: Job): void {
    const queue = isInteractive(job) ? this.#interactiveQueue : undefined;
    if (isInteractive(job)) this.#interactiveQueue ??= new JobQueue();
    (queue ?? this.#ready).push(job);
  }

  #startJob(job: Job): void {
    const jobs = [job];
    if (!job.operation.batchMember) {
      this.#runIndividually(jobs, 0);
      return;
    }
    const batch = new Batch(job.operation.batchMember);
    const queue = job.lane === undefined ? undefined : this.#lanes.get(job.lane);
    while (queue?.first && batch.tryAdd(queue.first.operation)) jobs.push(queue.shift() as Job);

    this.#startOperation(batch.toOperation(), job.queuedAt, (outcome) => {
      if ("error" in outcome && canRetryIndividually(outcome.error)) return this.#runIndividually(jobs, 0);
      for (const [index, { settle }] of jobs.entries())
        settle("error" in outcome ? outcome : { result: (outcome.result as unknown[])[index] });
      this.#finishJobs(jobs);
    });
  }

  #runIndividually(jobs: Job[], index: number): void {
    const job = jobs[index];
    if (!job) {
      this.#finishJobs(jobs);
      return;
    }
    this.#startOperation(job.operation, job.queuedAt, (outcome) => {
      job.settle(outcome);
      this.#runIndividually(jobs, index + 1);
    });
  }

  #finishJobs(jobs: Job[]): void {
    const job = jobs[0] as Job;
    if (isInteractive(job)) {
      const next = this.#interactiveQueue?.shift();
      if (next) this.#ready.push(next);
      else this.#interactiveQueue = undefined;
    }
    if (job.lane !== undefined) {
      const next = this.#lanes.get(job.lane)?.shift();
      if (next) this.#enqueueReady(next);
      else this.#lanes.delete(job.lane);
    }
    this.#freeConnectionCount++;
    this.#unfinishedCount -= jobs.length;
    if (this.#unfinishedCount === 0) this.#drained?.resolve();
    this.startReadyJobs();
  }
}
