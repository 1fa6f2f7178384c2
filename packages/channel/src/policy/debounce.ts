import type { Config } from "@oc/config";
import { type Clock, getMonotonicTime, getOwnProperty, InFlight } from "@oc/core";
import type { IngressLifecycle } from "@oc/ingress-drain";
import { createDebounceFlush, type DebounceFlush } from "./debounce-flush.ts";

export interface DebouncerOptions<Item> {
  /** The idle time after a key's last item at which its buffer is flushed. 0 flushes each item immediately. */
  debounceMs: number;
  /** Flushes a buffer this long after its first item, even while more keep arriving. Default: 5 times its window. */
  maxWaitMs?: number | ((firstItem: Item) => number | undefined);
  /** Returns the key of the buffer for `item`. An item without a key is flushed immediately. */
  buildKey(item: Item): string | null | undefined;
  /** Receives each batch. The batches of one key are flushed in order: after the previous promise, or `admission`. */
  onFlush(items: Item[], createFlush: typeof createDebounceFlush): Promise<void> | DebounceFlush;
  /** Return `false` to flush the `buffered` items before `item` starts a new buffer. Default `true`. */
  canAppend?(item: Item, buffered: Item[]): boolean;
  /** Return `false` to flush `item` immediately, after the key's buffered items. Default `true`. */
  shouldDebounce?(item: Item): boolean;
  /** Overrides `debounceMs` for `item`. */
  resolveDebounceMs?(item: Item, buffered?: Item[]): number | undefined;
  /** Receives the errors of `onFlush`. By default they are logged. */
  onError?(error: unknown, items: Item[]): void;
  /** Receives each batch that `cancelKey` discards. */
  onCancel?(items: Item[]): void;
  /** Also prevents the flushes of one key's immediate items from overlapping. Default `false`. */
  serializeImmediate?: boolean;
  /** Default 2,048. Beyond this count, an item with a new key is flushed immediately. */
  maxTrackedKeys?: number;
}

export interface Debouncer<Item> {
  /** Resolves immediately for a buffered item, and after the flush for an immediate one. */
  enqueue(item: Item): Promise<void>;
  /** Flushes the buffer of `key` now. */
  flushKey(key: string): Promise<void>;
  /** Discards the batches of `key` that have not started flushing. Returns whether the key had any work. */
  cancelKey(key: string): boolean;
  /** Whether `enqueue` would buffer `item`. */
  shouldBuffer(item: Item): boolean;
  /** Resolves when every flush that has started or is queued has completed. It does not flush the buffers. */
  drain(): Promise<void>;
}

interface KeyState<Item> {
  buffer?: { items: Item[]; deadline: number; cancelTimer(): void };
  /** Batches that are queued behind a running flush. */
  queuedBatches: Set<Item[]>;
  /** The number of queued batches, including the one that is flushing. */
  queuedCount: number;
  /** Settles when every flush started or queued so far has ended. */
  tail?: Promise<unknown>;
}

const DEFAULT_MAX_WINDOW_COUNT = 5;

/** Returns the lifecycle of the ingress claim that `item` carries, under one of the names that channel plugins use. */
function findIngressLifecycle(item: unknown): Partial<IngressLifecycle> | undefined {
  const { turnAdoptionLifecycle, ingressLifecycle, opts } = Object(item);
  return turnAdoptionLifecycle ?? ingressLifecycle ?? opts?.turnAdoptionLifecycle;
}

const toMilliseconds = (value: unknown): number | undefined =>
  typeof value === "number" && Number.isFinite(value) ? Math.max(0, Math.trunc(value)) : undefined;

/** Returns `overrideMs`, else `messages.inbound.byChannel.<channel>`, else `messages.inbound.debounceMs`, else 0. */
export function resolveInboundDebounceMs(params: { cfg: Config; channel: string; overrideMs?: number }): number {
  const { byChannel, debounceMs } = params.cfg.messages?.inbound ?? {};
  return (
    toMilliseconds(params.overrideMs) ??
    toMilliseconds(getOwnProperty(byChannel, params.channel)) ??
    toMilliseconds(debounceMs) ??
    0
  );
}

/** `logError` receives the errors of the callbacks in `options`, and flush errors if `onError` is not set. */
export function createDebouncer<Item>(
  options: DebouncerOptions<Item>,
  clock: Clock,
  logError: (error: unknown) => void,
): Debouncer<Item> {
  const { maxTrackedKeys = 2048, maxWaitMs, onError = logError } = options;
  const keyStates = new Map<string, KeyState<Item>>();

  const inFlight = new InFlight();

  function flushItems(items: Item[]): Promise<void> {
    const reportError = (error: unknown) => Promise.try(onError, error, items).catch(logError);
    const flushing = Promise.try(async () => options.onFlush(items, createDebounceFlush)).then(
      (flush) =>
        flush && Promise.race([flush.admission, inFlight.track(Promise.resolve(flush.completion).catch(reportError))]),
    );
    return inFlight.track(flushing.catch(reportError));
  }

  /** Returns the time for which `item` is buffered, or 0 if it is flushed immediately. */
  function getWindowMs(item: Item, key: string): number {
    const overrideMs = options.resolveDebounceMs?.(item, keyStates.get(key)?.buffer?.items);
    const windowMs = toMilliseconds(overrideMs) ?? toMilliseconds(options.debounceMs) ?? 0;
    if (windowMs === 0 || findIngressLifecycle(item)?.abortSignal?.aborted) return 0;
    return (options.shouldDebounce?.(item) ?? true) ? windowMs : 0;
  }

  function trackFlush(key: string, state: KeyState<Item>, flushing: Promise<void>): Promise<void> {
    const tail = Promise.all([state.tail, flushing]).then(() => {
      if (state.tail !== tail) return;
      state.tail = undefined;
      if (!state.buffer) keyStates.delete(key);
    });
    state.tail = tail;
    return inFlight.track(flushing);
  }

  function queueFlush(key: string, state: KeyState<Item>, items: Item[]): Promise<void> {
    state.queuedBatches.add(items);
    state.queuedCount++;
    async function runFlush(): Promise<void> {
      if (state.queuedBatches.delete(items)) await flushItems(items);
      state.queuedCount--;
    }
    return trackFlush(key, state, state.tail ? state.tail.then(runFlush) : Promise.resolve().then(runFlush));
  }

  function takeBuffer(state: KeyState<Item> | undefined): Item[] | undefined {
    if (!state?.buffer) return undefined;
    const { items, cancelTimer } = state.buffer;
    cancelTimer();
    state.buffer = undefined;
    return items;
  }

  async function flushKey(key: string): Promise<void> {
    const state = keyStates.get(key);
    const items = takeBuffer(state);
    if (state && items) await queueFlush(key, state, items);
  }

  /** Lets the drain dispatch the messages behind `item`, which its claim would block until the flush. */
  function reportBuffered(key: string, item: Item, batch: Item[]): void {
    const lifecycle = findIngressLifecycle(item);
    // A revoked event is dispatched again, and must not join the batch that contains its first copy.
    lifecycle?.abortSignal?.addEventListener("abort", () => {
      if (keyStates.get(key)?.buffer?.items === batch) void flushKey(key);
    });
    lifecycle?.onBuffered?.(batch);
  }

  return {
    async enqueue(item) {
      const key = options.buildKey(item);
      if (!key || (!keyStates.has(key) && keyStates.size >= maxTrackedKeys)) return flushItems([item]);
      const windowMs = getWindowMs(item, key);
      const state = keyStates.getOrInsertComputed(key, () => ({ queuedBatches: new Set(), queuedCount: 0 }));

      if (windowMs === 0) {
        void flushKey(key);
        return options.serializeImmediate || state.queuedCount > 0
          ? queueFlush(key, state, [item])
          : trackFlush(key, state, flushItems([item]));
      }
      if (state.buffer && options.canAppend?.(item, state.buffer.items) === false) void flushKey(key);
      const getMaxWaitMs = (): number =>
        (typeof maxWaitMs === "function" ? maxWaitMs(item) : maxWaitMs) ?? windowMs * DEFAULT_MAX_WINDOW_COUNT;
      const deadline = state.buffer?.deadline ?? getMonotonicTime(clock) + getMaxWaitMs();
      const items = takeBuffer(state) ?? [];
      items.push(item);
      const cancelTimer = clock.after(Math.min(windowMs, Math.max(0, deadline - getMonotonicTime(clock))), () =>
        flushKey(key),
      );
      state.buffer = { items, deadline, cancelTimer };
      reportBuffered(key, item, items);
    },

    flushKey,
    drain: () => inFlight.idle(),
    shouldBuffer(item) {
      const key = options.buildKey(item);
      return Boolean(key && getWindowMs(item, key));
    },

    cancelKey(key) {
      const state = keyStates.get(key);
      if (!state) return false;
      const batches = [...state.queuedBatches, takeBuffer(state)];
      state.queuedBatches.clear();
      if (!state.tail) keyStates.delete(key);
      for (const items of batches) if (items) Promise.try(() => options.onCancel?.(items)).catch(logError);
      return true;
    },
  };
}
