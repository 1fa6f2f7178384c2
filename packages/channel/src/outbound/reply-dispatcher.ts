import {
  type Clock,
  getErrorMessage,
  isThenable,
  type Logger,
  lazy,
  type MaybePromise,
  type Observer,
  sleep,
  withTimeout,
} from "@oc/core";
import { computeHumanDelayMs } from "../config/reply.ts";
import { ChannelError } from "../errors.ts";
import { invokeCallback } from "../invoke-callback.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { withDeliveryTimeout } from "./delivery-timeout.ts";
import type {
  DispatcherOptions,
  OutboundHookFilter,
  ReplyCounts,
  ReplyDispatcher,
  ReplyKind,
  TypingDispatcher,
} from "./dispatcher-types.ts";
import { preparePayload } from "./prepare-payload.ts";

const BEFORE_DELIVER_TIMEOUT_MS = 15_000;

export interface DispatcherDeps {
  observer: Observer;
  clock: Clock;
  logger: Logger;
}

export const createEmptyCounts = (): ReplyCounts => ({ tool: 0, block: 0, final: 0 });

const createTimeoutError = (): Error =>
  new ChannelError("CHANNEL_TIMEOUT", `The channel's beforeDeliver timed out after ${BEFORE_DELIVER_TIMEOUT_MS} ms`);

/** Waits for a delivery's `finalization`, and reports its outcome. */
type Finalize = () => Promise<void>;

/** Resolves to `false` if `beforeDeliver` or a hook cancelled the payload, and to a function if it has a `finalization`. */
async function deliverPayload(
  options: DispatcherOptions,
  { observer, clock }: DispatcherDeps,
  input: ReplyPayload,
  kind: ReplyKind,
  hookFilter?: OutboundHookFilter,
): Promise<boolean | Finalize> {
  const info = { kind };
  let payload = options.beforeDeliver
    ? await withTimeout(clock, BEFORE_DELIVER_TIMEOUT_MS, options.beforeDeliver(input, info), createTimeoutError)
    : input;
  if (payload && hookFilter) payload = await hookFilter.apply(payload, info);
  if (!payload) return false;
  const deliverable = payload;
  const reportResult = (result: unknown): void => hookFilter?.reportOutcome(deliverable, { result });
  function reportError(error: unknown): never {
    hookFilter?.reportOutcome(deliverable, { error });
    throw error;
  }
  const send = async () => withDeliveryTimeout(clock, options.deliver(deliverable, info));
  const result = await observer.observe("delivery", {}, send).catch(reportError);
  const { finalization } = Object(result);
  if (!isThenable(finalization)) {
    reportResult(result);
    return true;
  }
  const finalizing = Promise.resolve(finalization);
  // It may reject before it is awaited.
  finalizing.catch(() => {});
  return () => withDeliveryTimeout(clock, finalizing).then(reportResult, reportError);
}

function createDispatcher(options: DispatcherOptions, deps: DispatcherDeps): ReplyDispatcher {
  const { clock, logger } = deps;
  const queued = createEmptyCounts();
  const failed = createEmptyCounts();
  const cancelled = createEmptyCounts();
  const { onError = (error) => logger.error(`Reply delivery failed: ${getErrorMessage(error)}`) } = options;
  let tail = Promise.resolve();
  let pendingCount = 0;
  let complete = false;
  let isSettled = false;
  const finalizations: { kind: ReplyKind; finalize: Finalize }[] = [];

  function reportFailure(kind: ReplyKind, error: unknown): Promise<unknown> {
    failed[kind]++;
    return invokeCallback(logger, () => onError(error, { kind }));
  }

  async function settleDeliveries(): Promise<void> {
    const outcomes = finalizations
      .splice(0)
      .map(({ kind, finalize }) => finalize().catch((error: unknown) => reportFailure(kind, error)));
    for (const callback of [options.onSettled, options.onFreshSettledDelivery])
      if (callback) await invokeCallback(logger, () => withDeliveryTimeout(clock, Promise.try(callback)));
    await Promise.all(outcomes);
  }

  function reportIdle(): void {
    if (complete && pendingCount === 0) void invokeCallback(logger, options.onIdle);
  }

  function enqueuePayload(kind: ReplyKind, input: ReplyPayload, hookFilter?: OutboundHookFilter): boolean {
    const payload = preparePayload(input, options);
    if (typeof payload === "string") {
      options.onSkip?.(input, { kind, reason: payload });
      return false;
    }
    const delayMs = kind === "block" && queued.block > 0 ? computeHumanDelayMs(options.humanDelay) : 0;
    queued[kind]++;
    pendingCount++;
    tail = tail.then(async () => {
      try {
        if (delayMs > 0) await sleep(clock, delayMs);
        const outcome = await deliverPayload(options, deps, payload, kind, hookFilter);
        if (!outcome) cancelled[kind]++;
        else if (outcome !== true) finalizations.push({ kind, finalize: outcome });
      } catch (error) {
        await reportFailure(kind, error);
      }
      pendingCount--;
      reportIdle();
    });
    return true;
  }

  return {
    sendToolResult: (payload) => enqueuePayload("tool", payload),
    sendBlockReply: (payload) => enqueuePayload("block", payload),
    sendFinalReply: (payload) => enqueuePayload("final", payload),
    sendFiltered: (hookFilter, kind, payload) => enqueuePayload(kind, payload, hookFilter),
    async waitForIdle() {
      while (pendingCount > 0) await tail;
      // Before the turn ends too, so that the reply's record is deleted only after a buffered reply was sent.
      if (finalizations.length === 0 && (isSettled || !complete)) return;
      isSettled = complete;
      await settleDeliveries();
    },
    markComplete() {
      if (complete) return;
      complete = true;
      reportIdle();
    },
    getQueuedCounts: () => ({ ...queued }),
    getFailedCounts: () => ({ ...failed }),
    getCancelledCounts: () => ({ ...cancelled }),
  };
}

export function createTypingDispatcher(options: DispatcherOptions, deps: DispatcherDeps): TypingDispatcher {
  const { typingCallbacks: typing } = options;
  const { onReplyStart = typing?.onReplyStart, onIdle = typing?.onIdle, onCleanup = typing?.onCleanup } = options;
  const cleanUp = lazy(() => void invokeCallback(deps.logger, onCleanup));
  return {
    dispatcher: createDispatcher({ ...options, onIdle }, deps),
    replyOptions: { onReplyStart, onTypingCleanup: cleanUp },
    markDispatchIdle: () => void invokeCallback(deps.logger, onIdle),
    markRunComplete: cleanUp,
  };
}

export interface SettleParams {
  dispatcher: ReplyDispatcher;
  onSettled?(): unknown;
}

/** Marks `dispatcher` complete, waits for its deliveries, and then calls `onSettled`. */
export async function settleReplyDispatcher({ dispatcher, onSettled }: SettleParams): Promise<void> {
  dispatcher.markComplete();
  try {
    await dispatcher.waitForIdle();
  } finally {
    await onSettled?.();
  }
}

/** Calls `run`, and then settles `dispatcher` even if `run` throws. */
export async function withReplyDispatcher<Result>(
  params: SettleParams & { run(): MaybePromise<Result> },
): Promise<Result> {
  try {
    return await params.run();
  } finally {
    await settleReplyDispatcher(params);
  }
}
