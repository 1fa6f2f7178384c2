import type { InFlight } from "@oc/core";
import { ALL_CLAIMS, claimById, claimLaneHeads, claimNext, recoverStaleClaims } from "./claims.ts";
import type { Change } from "./port.ts";
import { countByListing, listRecords, type QueueContext, resolveTimestamp } from "./queue-context.ts";
import { toClaim, toEvent, toFailed } from "./records.ts";
import { complete, enqueue, prune, resubmit } from "./transitions.ts";
import type { IngressQueue, IngressRef } from "./types.ts";
import { validateErrorText, validateLimit, validateName, validateOrder, validateRef } from "./validation.ts";

function createMethods(context: QueueContext): Omit<IngressQueue, "watch"> {
  const { adapter, name, identity, order } = context;
  const claimHeads = adapter.claimHeads?.bind(adapter);

  function applyChange(ref: IngressRef, change: Change): Promise<boolean> {
    const expected = validateRef(ref);
    return order.run(() => adapter.change(name, expected, change));
  }

  return {
    enqueue: (id, payload, options) => enqueue(context, id, payload, options ?? {}),
    async listPending(options) {
      const page = { orderBy: validateOrder(options?.orderBy), limit: validateLimit("limit", options?.limit ?? 100) };
      return listRecords(context, { status: "pending", ...page }, (row) => toEvent(identity, row));
    },
    listClaims: () => listRecords(context, ALL_CLAIMS, (row) => toClaim(identity, row)),
    async listFailed(options) {
      const limit = validateLimit("limit", options?.limit ?? 100);
      return listRecords(context, { status: "failed", orderBy: "received", limit }, (row) => toFailed(identity, row));
    },
    getCounts: () => (adapter.count ? order.run(adapter.count.bind(adapter, name)) : countByListing(context)),
    claim: async (id, options) => claimById(context, id, options?.ownerId),
    claimNext: async (options) => claimNext(context, options ?? {}),
    refreshClaim: async (ref, options) =>
      validateRef(ref).status === "claimed" &&
      applyChange(ref, { kind: "refresh", at: resolveTimestamp(context, "refreshedAt", options?.refreshedAt) }),
    complete: async (ref, options) => complete(context, ref, options ?? {}),
    release: async (ref, options) =>
      applyChange(ref, {
        kind: "release",
        at: resolveTimestamp(context, "releasedAt", options?.releasedAt),
        countsAttempt: options?.recordAttempt !== false,
        lastError: validateErrorText("lastError", options?.lastError),
      }),
    fail: async (ref, options) =>
      applyChange(ref, {
        kind: "fail",
        at: resolveTimestamp(context, "failedAt", options?.failedAt),
        reason: validateName("reason", validateErrorText("reason", options?.reason), Number.POSITIVE_INFINITY),
        message: validateErrorText("message", options.message),
        erases: false,
      }),
    delete: async (ref) => applyChange(ref, { kind: "delete", at: resolveTimestamp(context, "now()") }),
    resubmit: async (id, options) => resubmit(context, id, options?.resubmittedAt),
    recoverStaleClaims: (options) => recoverStaleClaims(context, options ?? {}),
    prune: async (options) => prune(context, options ?? {}),
    ...(adapter.isEmpty && { isEmpty: adapter.isEmpty.bind(adapter, name) }),
    ...(claimHeads && { claimLaneHeads: async (options) => claimLaneHeads(context, claimHeads, options) }),
  };
}

export function createQueue(context: QueueContext, calls: InFlight): IngressQueue {
  const { adapter, name } = context;
  const methods: [string, (...args: never[]) => Promise<unknown>][] = Object.entries(createMethods(context));
  const tracked = methods.map(([key, method]) => [key, (...args: never[]) => calls.track(method(...args))]);
  return { ...Object.fromEntries(tracked), ...(adapter.watch && { watch: adapter.watch.bind(adapter, name) }) };
}
