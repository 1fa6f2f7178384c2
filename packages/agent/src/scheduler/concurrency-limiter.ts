import { availableParallelism } from "node:os";
import type { ConfigService } from "@oc/config";
import { lazy } from "@oc/core";

const DEFAULT_SUBAGENT_CONCURRENCY = 8;

interface Lane {
  runningCount: number;
  /** The requests of turns that have started. They precede `waiters`, so that a backlog does not delay each step. */
  readonly priorityWaiters: Set<() => void>;
  readonly waiters: Set<() => void>;
}

/** A request for one permit of a lane. */
export interface PermitRequest {
  /** Resolves when the permit is granted, or the request is released. */
  readonly settled: Promise<void>;
  /** Returns the permit, or cancels the request. Call it once. */
  release(): void;
}

/** Limits the number of permits in each lane. Requests of equal priority are granted in FIFO order. */
export class ConcurrencyLimiter {
  readonly #lanes = new Map<string, Lane>();
  readonly #config: Pick<ConfigService, "current">;
  readonly #getDefaultConcurrency = lazy(() => Math.min(Math.max(availableParallelism(), 8), 16));

  constructor(config: Pick<ConfigService, "current">) {
    this.#config = config;
  }

  requestPermit(name: string, { hasPriority = false } = {}): PermitRequest {
    const lane = this.#lanes.getOrInsertComputed(name, () => ({
      runningCount: 0,
      priorityWaiters: new Set(),
      waiters: new Set(),
    }));
    const queue = hasPriority ? lane.priorityWaiters : lane.waiters;
    const { promise: settled, resolve: settle } = Promise.withResolvers<void>();
    queue.add(settle);
    this.#grantPermits(name, lane);
    const release = (): void => {
      if (queue.delete(settle)) settle();
      else lane.runningCount--;
      this.#grantPermits(name, lane);
    };
    return { settled, release };
  }

  #grantPermits(name: string, lane: Lane): void {
    for (const queue of [lane.priorityWaiters, lane.waiters]) {
      for (const grant of queue) {
        if (lane.runningCount >= this.#getLimit(name)) return;
        queue.delete(grant);
        lane.runningCount++;
        grant();
      }
    }
    if (lane.runningCount === 0) this.#lanes.delete(name);
  }

  #getLimit(lane: string): number {
    const defaults = this.#config.current().agents?.defaults;
    if (lane === "subagent") return defaults?.subagents?.maxConcurrent ?? DEFAULT_SUBAGENT_CONCURRENCY;
    return defaults?.maxConcurrent ?? this.#getDefaultConcurrency();
  }
}
