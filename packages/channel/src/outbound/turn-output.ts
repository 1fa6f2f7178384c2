import type { ReplyPayload } from "../model/reply-payload.ts";
import type {
  DispatchResult,
  OutboundHookFilter,
  ReplyCounts,
  ReplyDispatcher,
  ReplyKind,
} from "./dispatcher-types.ts";
import { createEmptyCounts } from "./reply-dispatcher.ts";

const SEND_METHODS = { tool: "sendToolResult", block: "sendBlockReply", final: "sendFinalReply" } as const;

const sumCounts = ({ tool, block, final }: ReplyCounts): number => tool + block + final;

/** Builds a result from the `queued` counts minus each of the `excluded` counts. */
export function buildDispatchResult(queued: ReplyCounts, ...excluded: (ReplyCounts | undefined)[]): DispatchResult {
  const countDelivered = (kind: ReplyKind): number =>
    excluded.reduce((count, other) => count - (other?.[kind] ?? 0), queued[kind]);
  const counts = { tool: countDelivered("tool"), block: countDelivered("block"), final: countDelivered("final") };
  return { queuedFinal: counts.final > 0, counts };
}

export const createEmptyResult = (): DispatchResult => buildDispatchResult(createEmptyCounts());

/** Queues one turn's payloads on a dispatcher, through the outbound hooks. Without `hookFilter` it sends nothing. */
export class TurnOutput {
  readonly #dispatcher: ReplyDispatcher;
  readonly #hookFilter: OutboundHookFilter | undefined;
  #hasQueuedReply = false;
  /** Preserves order for a dispatcher without `sendFiltered`, whose payloads are filtered before they are queued. */
  #filterTail: Promise<unknown> | undefined;

  constructor(dispatcher: ReplyDispatcher, hookFilter: OutboundHookFilter | undefined) {
    this.#dispatcher = dispatcher;
    this.#hookFilter = hookFilter;
  }

  get isMuted(): boolean {
    return !this.#hookFilter;
  }

  /** Whether a block or a final payload was queued. */
  get hasQueuedReply(): boolean {
    return this.#hasQueuedReply;
  }

  /** Returns `false` if the output is muted, or `payload` has no visible content. */
  send(kind: ReplyKind, payload: ReplyPayload): boolean {
    const hookFilter = this.#hookFilter;
    if (!hookFilter || payload.isReasoning) return false;
    const queued = this.#dispatcher.sendFiltered?.(hookFilter, kind, payload);
    this.#hasQueuedReply ||= queued !== false && kind !== "tool";
    if (queued !== undefined) return queued;
    this.#filterTail = Promise.resolve(this.#filterTail).then(async () => {
      const filtered = await hookFilter.apply(payload, { kind });
      if (filtered) this.#dispatcher[SEND_METHODS[kind]](filtered);
    });
    return true;
  }

  getQueuedCounts(): ReplyCounts {
    return this.#dispatcher.getQueuedCounts();
  }

  /** Waits for the last delivery, and returns the counts. */
  async flush(): Promise<DispatchResult> {
    const dispatcher = this.#dispatcher;
    await this.#filterTail;
    await dispatcher.waitForIdle();
    const failedCounts = dispatcher.getFailedCounts?.();
    const result = buildDispatchResult(dispatcher.getQueuedCounts(), failedCounts, dispatcher.getCancelledCounts?.());
    return failedCounts && sumCounts(failedCounts) > 0 ? { ...result, failedCounts } : result;
  }
}
