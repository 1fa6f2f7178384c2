// Stores webhook events in an ingress queue before they are acknowledged, and delivers them through the host's drain.
import { InFlight, lazy, OcError, sleep, systemClock } from "@oc/core";
import type { IngressLifecycle, RunDrainOptions, RunningDrain } from "@oc/ingress-drain";
import type { PluginRuntime } from "@oc/runtime";
import { createAsyncLock } from "../util/async.ts";

type State = PluginRuntime["state"];
type Queue = ReturnType<State["openChannelIngressQueue"]>;
type Dispatch = RunDrainOptions["dispatchClaimedEvent"];
type Claim = Parameters<Dispatch>[0];
type Envelope = { version: unknown; body: unknown };
type EventKeys = { eventId: string; laneKey: string };
type Arrival = { facts: EventKeys; receivedAt: number };

type InspectionContext = { phase: "admission" } | { phase: "claim"; claimedId: string; claimedLaneKey?: string };

interface Codec {
  version: number;
  serialize(raw: unknown, arrival: Arrival): unknown;
  deserialize(body: unknown, context: { claim: Claim }): unknown;
  /** Without `encode` and `decode`, the stored payload is `{ version, rawEvent }`. */
  encode?(envelope: Envelope): unknown;
  decode?(stored: unknown, context: { claim: Claim }): Envelope;
  createClaimError(kind: "invalid-version" | "identity-mismatch", claim: Claim): Error;
}

interface MonitorOptions {
  queue: Queue | (() => Queue);
  /** Called before an event is stored, where `null` ignores it, and again before it is delivered. */
  inspect(raw: unknown, context: InspectionContext): EventKeys | null | undefined;
  /** Replaces `inspect`. */
  inspectAsync?(raw: unknown, context: InspectionContext): Promise<EventKeys | null | undefined>;
  payload: Codec;
  deliver(raw: unknown, lifecycle: IngressLifecycle, claim: Claim): ReturnType<Dispatch>;
  drain?: Partial<RunDrainOptions>;
  /** Only `completedTtlMs` applies: a dead letter is retained until an operator removes it. */
  retention?: "standard" | { completedTtlMs?: number };
  /** The delay before each attempt to store an event. Default `[0, 100, 300]`. */
  appendRetryDelaysMs?: readonly number[];
  /** Called when the first delivery starts, and when the last one ends. */
  onActivityChange?(isActive: boolean): void;
  admissionMode?: "while-running" | "durable-after-stop";
  abortSignal?: AbortSignal;
  createStoppedError?(): Error;
  onDurableAdmission?(raw: unknown, arrival: Arrival & { isNew: boolean }): unknown;
  onAdmissionFailure?(raw: unknown, error: unknown): unknown;
}

function encodePayload(codec: Codec, raw: unknown, arrival: Arrival): unknown {
  const { version } = codec;
  const body = codec.serialize(raw, arrival);
  return codec.encode?.({ version, body }) ?? { version, rawEvent: body };
}

function decodePayload(codec: Codec, claim: Claim): unknown {
  const stored = Object(claim.payload);
  const { version, body } = codec.decode?.(stored, { claim }) ?? { version: stored.version, body: stored.rawEvent };
  if (version !== codec.version) throw codec.createClaimError("invalid-version", claim);
  return codec.deserialize(body, { claim });
}

/** Calls `append` after each delay of `delaysMs` until it succeeds. Rejects with the last error. */
async function appendWithRetry<Result>(append: () => Promise<Result>, [delayMs, ...delaysMs]: readonly number[]) {
  if (delayMs) await sleep(systemClock, delayMs);
  return append().catch(
    (error: unknown): Promise<Result> =>
      delaysMs.length > 0 ? appendWithRetry(append, delaysMs) : Promise.reject(error),
  );
}

function createMonitor(state: State, options: MonitorOptions) {
  const { payload: codec, admissionMode, abortSignal, retention, appendRetryDelaysMs = [0, 100, 300] } = options;
  const queue = lazy(() => (typeof options.queue === "function" ? options.queue() : options.queue));
  const inFlight = new InFlight();
  let drain: RunningDrain | undefined;
  let stopped = false;
  let deliveryCount = 0;
  const isStopped = (): boolean => stopped || abortSignal?.aborted === true;

  const inspect = options.inspectAsync ?? options.inspect;
  const runExclusive = createAsyncLock();
  const admissions = new InFlight();

  /** Admissions run concurrently, and share a commit, unless an asynchronous inspection could reorder them. */
  async function runAdmission<Result>(task: () => Promise<Result>): Promise<Result> {
    if (options.inspectAsync) return runExclusive(task);
    const { admission } = await runExclusive(async () => ({ admission: admissions.track(task()) }));
    return admission;
  }

  /** `onDurableAdmission` may complete its event as a duplicate, so no event is claimed during an admission. */
  function getDrainQueue(): Queue {
    if (!options.onDurableAdmission) return queue();
    const { claimNext, claimLaneHeads } = queue();
    const runClaim = <Result>(claim: () => Promise<Result>) => runExclusive(() => admissions.idle().then(claim));
    return {
      ...queue(),
      claimNext: (request) => runClaim(() => claimNext(request)),
      claimLaneHeads: claimLaneHeads && ((request) => runClaim(() => claimLaneHeads(request))),
    };
  }

  async function deliverClaim(claim: Claim, lifecycle: IngressLifecycle) {
    const raw = decodePayload(codec, claim);
    const facts = await inspect(raw, { phase: "claim", claimedId: claim.id, claimedLaneKey: claim.laneKey });
    if (facts?.eventId !== claim.id) throw codec.createClaimError("identity-mismatch", claim);
    try {
      if (deliveryCount++ === 0) options.onActivityChange?.(true);
      return await options.deliver(raw, lifecycle, claim);
    } finally {
      if (--deliveryCount === 0) options.onActivityChange?.(false);
    }
  }

  async function enqueueEvent(raw: unknown, { receivedAt = Date.now(), ...arrival }: Partial<Arrival>) {
    const facts = arrival.facts ?? (await inspect(raw, { phase: "admission" }));
    if (!facts) return { kind: "ignored" };
    const row = encodePayload(codec, raw, { facts, receivedAt });
    const append = () => queue().enqueue(facts.eventId, row, { receivedAt, laneKey: facts.laneKey });
    const queueResult = await appendWithRetry(append, appendRetryDelaysMs);
    await options.onDurableAdmission?.(raw, { facts, receivedAt, isNew: !queueResult.duplicate });
    return { kind: "durable", queueResult };
  }

  async function admit(raw: unknown, arrival: Partial<Arrival> = {}) {
    if (admissionMode !== "durable-after-stop" && (isStopped() || (admissionMode === "while-running" && !drain)))
      throw (
        options.createStoppedError?.() ??
        new OcError("CHANNEL_CLOSED", "Cannot admit the event: the ingress monitor is not running")
      );
    try {
      return await inFlight.track(runAdmission(() => enqueueEvent(raw, arrival)));
    } catch (error) {
      await options.onAdmissionFailure?.(raw, error);
      throw error;
    }
  }

  const waitForIdle = (): Promise<void> => inFlight.idle();

  async function pause(): Promise<void> {
    const runningDrain = drain;
    drain = undefined;
    if (runningDrain) await inFlight.track(runningDrain.stop());
  }

  return {
    admit,
    pause,
    isStopped,
    isRunning: (): boolean => drain !== undefined && !isStopped(),
    waitForIdle,
    /** Resolves at once: Signal awaits it after each event, and a running turn must not delay the next one. */
    async waitForPumpIdle(): Promise<void> {},
    waitForDeferredClaims: waitForIdle,
    ensureQueueAvailable: (): void => void queue(),
    /** A no-op: the drain is notified of each enqueue. */
    requestDrain(): void {},
    async admitBatch(events: readonly unknown[], arrival?: Partial<Arrival>): Promise<unknown[]> {
      const results: unknown[] = [];
      for (const raw of events) results.push(await admit(raw, arrival));
      return results;
    },
    start(): void {
      if (isStopped()) return;
      drain ??= state.runChannelIngressDrain({
        completedTtlMs: typeof retention === "object" ? retention.completedTtlMs : undefined,
        ...options.drain,
        queue: getDrainQueue(),
        abortSignal,
        dispatchClaimedEvent: (claim, lifecycle) => inFlight.track(deliverClaim(claim, lifecycle)),
      });
    },
    stop(): Promise<void> {
      stopped = true;
      return pause();
    },
  };
}

type RawEventOptions = MonitorOptions & { classifyAdmissionError(error: unknown): string | undefined };

/** Adds `receive`, which resolves to `invalid` for a malformed event and rejects only for a retryable failure. */
function createRawEventMonitor(state: State, options: RawEventOptions) {
  const payload = { ...options.payload, version: 1 };
  const monitor = createMonitor(state, { ...options, payload, admissionMode: "while-running" });
  const receive = (raw: unknown) =>
    monitor.admit(raw).catch((error: unknown) => {
      const message = options.classifyAdmissionError(error);
      if (message === undefined) throw error;
      return { kind: "invalid", message };
    });
  return { ...monitor, receive };
}

export function createMonitorExports(state: State) {
  return {
    createChannelIngressMonitor: (options: MonitorOptions) => createMonitor(state, options),
    createStandardRawEventIngressMonitor: (options: RawEventOptions) => createRawEventMonitor(state, options),
  };
}
