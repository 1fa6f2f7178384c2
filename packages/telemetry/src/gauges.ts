import { monitorEventLoopDelay } from "node:perf_hooks";
import type { BatchObservableCallback, Meter } from "@opentelemetry/api";

/** What the gauges report. It is read at each export or scrape. */
export interface HostState {
  queues: {
    channelId: string;
    accountId: string;
    pending: number;
    claimed: number;
    failed: number;
    oldestPendingAgeMs: number;
  }[];
  /** The replies and turns that are dead letters. */
  failedReplyCount: number;
  runningTurnCount: number;
}

/** Adds the gauges to `meter`, and returns the function that removes them. */
export function addGauges(meter: Meter, readState: () => Promise<HostState | undefined>): () => void {
  const createGauge = (name: string, description: string, unit?: string) =>
    meter.createObservableGauge(name, { description, unit });
  const gauges = {
    events: createGauge("oc.ingress.events", "Ingress events of all hosts, by state. The failed ones are dead letters"),
    age: createGauge("oc.ingress.oldest_pending.age", "Age of a queue's oldest pending event", "s"),
    failedReplies: createGauge("oc.replies.failed", "Replies and turns of all hosts that are dead letters"),
    turns: createGauge("oc.turns.running", "Turns that are running on this host"),
    p99Delay: createGauge(
      "nodejs.eventloop.delay.p99",
      "99th percentile of the event loop's delay since the last collection",
      "s",
    ),
    maxDelay: createGauge(
      "nodejs.eventloop.delay.max",
      "Maximum of the event loop's delay since the last collection",
      "s",
    ),
  };
  const delays = monitorEventLoopDelay();
  delays.enable();

  const observeGauges: BatchObservableCallback = async (result) => {
    result.observe(gauges.p99Delay, delays.percentile(99) / 1e9);
    result.observe(gauges.maxDelay, delays.max / 1e9);
    delays.reset();
    const state = await readState();
    if (!state) return;
    result.observe(gauges.failedReplies, state.failedReplyCount);
    result.observe(gauges.turns, state.runningTurnCount);
    for (const queue of state.queues) {
      const attributes = { "messaging.destination.name": queue.channelId, "oc.account.id": queue.accountId };
      result.observe(gauges.age, queue.oldestPendingAgeMs / 1000, attributes);
      for (const status of ["pending", "claimed", "failed"] as const)
        result.observe(gauges.events, queue[status], { ...attributes, "oc.state": status });
    }
  };
  meter.addBatchObservableCallback(observeGauges, Object.values(gauges));
  return () => {
    delays.disable();
    meter.removeBatchObservableCallback(observeGauges, Object.values(gauges));
  };
}
