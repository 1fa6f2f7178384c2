import { BoundedMap, type Clock, InFlight, withTimeout } from "@oc/core";
import type { RunEventEmitter } from "./run-event-emitter.ts";

const MAX_UNSTARTED_RUNS = 1000;
const MAX_ENDED_RUNS = 10_000;
const HANDLER_TIMEOUT_MS = 5000;

/** The state that plugins store for one run. */
export interface RunState {
  /** Absent for a run that has not started in this process. */
  events?: Pick<RunEventEmitter, "emit" | "isEnded">;
  /** The number of events that plugins have emitted while `events` was absent. */
  eventCount: number;
  /** Serialized run context, by plugin id and then namespace. */
  contexts?: Map<string, Map<string, string>>;
  /** The calls of event subscriptions that are in progress. */
  handlers?: InFlight;
}

/** Keeps each run's `RunState` from its first use until its subscriptions have handled its last event. */
export class RunStates {
  readonly #clock: Clock;
  readonly #active = new Map<string, RunState>();
  readonly #unstarted = new BoundedMap<string, RunState>(MAX_UNSTARTED_RUNS);
  readonly #ended = new BoundedMap<string, true>(MAX_ENDED_RUNS);

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  find(runId: string): RunState | undefined {
    return this.#active.get(runId) ?? this.#unstarted.get(runId);
  }

  /** Returns the state of `runId`, which is created if necessary, or `undefined` if the run has ended. */
  open(runId: string): RunState | undefined {
    const existing = this.find(runId);
    if (existing || this.#ended.has(runId)) return existing;
    return this.#unstarted.getOrInsert(runId, { eventCount: 0 });
  }

  /** Delays the removal of the state of `runId` until `handling` settles, by at most 5 s. */
  retainDuring(runId: string, handling: Promise<unknown>): void {
    const state = this.#active.get(runId);
    if (!state) return;
    state.handlers ??= new InFlight();
    void state.handlers.track(handling.catch(() => {}));
  }

  /** Makes `runId` active while `runTurn` runs. */
  async track<Result>(runId: string, events: RunState["events"], runTurn: () => Promise<Result>): Promise<Result> {
    const state: RunState = { eventCount: 0, contexts: this.#unstarted.get(runId)?.contexts, events };
    this.#unstarted.delete(runId);
    this.#active.set(runId, state);
    const removeState = (): void => {
      if (this.#active.get(runId) !== state) return;
      this.#active.delete(runId);
      this.#ended.set(runId, true);
    };
    try {
      return await runTurn();
    } finally {
      const handled = state.handlers?.idle();
      if (!handled) removeState();
      else
        withTimeout(this.#clock, HANDLER_TIMEOUT_MS, handled, Error, { background: true }).then(
          removeState,
          removeState,
        );
    }
  }
}
