// The throttled loop that sends and edits a preview message while a reply streams.
import { getErrorMessage, KeyedQueue } from "@oc/core";

interface LoopParams<Value> {
  throttleMs: number;
  isStopped(): boolean;
  /** Resolving to `false` keeps the value pending, for the next flush. */
  sendOrEditStreamMessage(value: Value): Promise<unknown>;
  emptyValue?: Value;
  isEmpty?(value: Value): boolean;
  onBackgroundFlushError?(error: unknown): void;
}

/** Sends the newest value, one request at a time, and at most one every `throttleMs` unless `flush` is called. */
export function createDraftStreamLoop<Value>(params: LoopParams<Value>) {
  const { emptyValue = "" as Value, isEmpty = (value: Value) => !String(value).trim() } = params;
  let pending = emptyValue;
  let lastSentAt = -Infinity;
  let inFlight: Promise<boolean> | undefined;
  let timer: NodeJS.Timeout | undefined;

  function takePending(): Value {
    const value = pending;
    pending = emptyValue;
    clearTimeout(timer);
    timer = undefined;
    return value;
  }

  /** Resolves to whether the value was sent. Otherwise it is pending again, unless a newer one has arrived. */
  async function sendPending(): Promise<boolean> {
    const value = takePending();
    let isSent = false;
    inFlight = Promise.try(params.sendOrEditStreamMessage, value).then((result) => result !== false);
    try {
      isSent = await inFlight;
      return isSent;
    } finally {
      inFlight = undefined;
      if (isSent) lastSentAt = performance.now();
      if (!isEmpty(pending)) scheduleSend();
      else if (!isSent && !params.isStopped()) pending = value;
    }
  }

  const canSend = (): boolean => !params.isStopped() && !isEmpty(pending);

  function scheduleSend(): void {
    if (inFlight || timer || !canSend()) return;
    const delayMs = lastSentAt + params.throttleMs - performance.now();
    if (delayMs <= 0) return void sendPending().catch((error) => params.onBackgroundFlushError?.(error));
    timer = setTimeout(() => {
      timer = undefined;
      scheduleSend();
    }, Math.ceil(delayMs));
  }

  async function waitForInFlight(): Promise<void> {
    while (inFlight) await inFlight.catch(() => {});
  }

  return {
    takePending,
    waitForInFlight,
    stop: (): void => void takePending(),
    resetPending: (): void => void takePending(),
    update(value: Value): void {
      if (params.isStopped()) return;
      pending = value;
      scheduleSend();
    },
    async flush(): Promise<void> {
      while (inFlight || canSend()) {
        if (inFlight) await waitForInFlight();
        else if (!(await sendPending())) return;
      }
    },
    resetThrottleWindow(): void {
      lastSentAt = -Infinity;
      clearTimeout(timer);
      timer = undefined;
    },
  };
}

type StateParams<Value> = Omit<LoopParams<Value>, "isStopped"> & { state: { stopped: boolean; final: boolean } };

/** Adds the ways to end a draft: `stop` sends the pending text, and `seal` and `discardPending` drop it. */
export function createFinalizableDraftStreamControlsForState<Value>({ state, ...params }: StateParams<Value>) {
  const loop = createDraftStreamLoop({ ...params, isStopped: () => state.stopped });
  async function endWithoutSend(flag: keyof typeof state): Promise<void> {
    state[flag] = true;
    loop.stop();
    await loop.waitForInFlight();
  }
  const discardPending = (): Promise<void> => endWithoutSend("stopped");
  return {
    loop,
    discardPending,
    stopForClear: discardPending,
    seal: (): Promise<void> => endWithoutSend("final"),
    update: (value: Value): void => (state.final ? undefined : loop.update(value)),
    stop(): Promise<void> {
      state.final = true;
      return loop.flush();
    },
  };
}

interface MessageIdOwner<Id> {
  readMessageId(): Id | undefined;
  clearMessageId(): void;
}

interface LifecycleParams<Id, Value> extends StateParams<Value>, MessageIdOwner<Id> {
  isValidMessageId(id: unknown): id is Id;
  /** Resolving to `false`, or rejecting, leaves the message for the next cleanup. */
  deleteMessage(id: Id): Promise<unknown>;
  onDeleteSuccess?(id: Id): void;
  warn?(message: string): void;
  warnPrefix: string;
}

/** Adds the deletion of preview messages. */
export function createFinalizableDraftLifecycle<Id, Value>(params: LifecycleParams<Id, Value>) {
  const warn = (error: unknown): void => params.warn?.(`${params.warnPrefix}: ${getErrorMessage(error)}`);
  const controls = createFinalizableDraftStreamControlsForState({ ...params, onBackgroundFlushError: warn });
  const retiredIds = new Set<Id>();
  const queue = new KeyedQueue();

  async function deleteRetired(ids: Iterable<Id> = retiredIds): Promise<void> {
    for (const id of [...ids]) {
      try {
        if (!retiredIds.has(id) || (await params.deleteMessage(id)) === false) continue;
        retiredIds.delete(id);
        params.onDeleteSuccess?.(id);
      } catch (error) {
        warn(error);
      }
    }
  }

  const clearWithStop = (stop: () => Promise<void>, owner: MessageIdOwner<Id> = params): Promise<void> =>
    queue.run("", async () => {
      await stop();
      const id = owner.readMessageId();
      owner.clearMessageId();
      if (params.isValidMessageId(id)) retiredIds.add(id);
      await deleteRetired();
    });

  return {
    ...controls,
    clearWithStop,
    clear: (): Promise<void> => clearWithStop(controls.stopForClear),
    /** It bypasses the queue, because a send that `clear` is waiting for may call it. */
    async retire(id: Id, { defer = false } = {}): Promise<void> {
      retiredIds.add(id);
      if (!defer) await deleteRetired([id]);
    },
    cleanupPending: (prepare?: () => void): Promise<void> =>
      queue.run("", () => {
        prepare?.();
        return deleteRetired();
      }),
  };
}
