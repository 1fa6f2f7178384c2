import { type Clock, getMonotonicTime } from "@oc/core";
import type { HeartbeatRequest } from "./types.ts";

const RETRY_MS = 1000;
const INTENT_PRIORITIES: Record<string, number> = { scheduled: 0, task: 1, event: 1, immediate: 2, manual: 2 };

interface QueueEntry {
  key: string;
  request: HeartbeatRequest;
  dueAt: number;
}

const getPriority = ({ intent }: HeartbeatRequest): number => INTENT_PRIORITIES[intent] ?? 1;

/** Returns the request with the higher priority. The `heartbeat` delivery option of either request is retained. */
function mergeRequests(existing: HeartbeatRequest, incoming: HeartbeatRequest): HeartbeatRequest {
  const winner = getPriority(incoming) >= getPriority(existing) ? incoming : existing;
  return { ...winner, heartbeat: winner.heartbeat ?? incoming.heartbeat ?? existing.heartbeat };
}

/** Coalesces heartbeat requests by session key, and runs them one at a time. */
export class HeartbeatQueue {
  readonly #clock: Clock;
  /** Resolves to `false` if the request must be retried. It must not reject. */
  readonly #run: (request: HeartbeatRequest) => Promise<boolean>;
  readonly #pending = new Map<string, QueueEntry>();
  /** The timer of the entry that is due first. It is unset while a heartbeat runs. */
  #timer: { dueAt: number; cancel(): void } | undefined;
  #running: Promise<void> | undefined;
  #closed = false;

  constructor(clock: Clock, run: (request: HeartbeatRequest) => Promise<boolean>) {
    this.#clock = clock;
    this.#run = run;
  }

  add(key: string, request: HeartbeatRequest, delayMs: number): void {
    const existing = this.#pending.get(key);
    const dueAt = Math.min(getMonotonicTime(this.#clock) + delayMs, existing?.dueAt ?? Number.POSITIVE_INFINITY);
    this.#pending.set(key, { key, request: existing ? mergeRequests(existing.request, request) : request, dueAt });
    if (!this.#timer || dueAt < this.#timer.dueAt) this.#scheduleNext();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#timer?.cancel();
    await this.#running;
  }

  #scheduleNext(): void {
    if (this.#running || this.#closed || this.#pending.size === 0) return;
    const { key, dueAt } = this.#pending.values().reduce((first, entry) => (entry.dueAt < first.dueAt ? entry : first));
    const delayMs = Math.max(0, dueAt - getMonotonicTime(this.#clock));
    this.#timer?.cancel();
    this.#timer = { dueAt, cancel: this.#clock.after(delayMs, () => this.#runEntry(key), { background: true }) };
  }

  #runEntry(key: string): void {
    const { request } = this.#pending.get(key) as QueueEntry;
    this.#pending.delete(key);
    this.#timer = undefined;
    this.#running = this.#run(request).then((isHandled) => {
      this.#running = undefined;
      if (isHandled) return this.#scheduleNext();
      const incoming = this.#pending.get(key)?.request;
      this.add(key, incoming ? mergeRequests(request, incoming) : request, RETRY_MS);
    });
  }
}
