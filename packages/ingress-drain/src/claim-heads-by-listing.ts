import type { IngressClaim, LaneHeads, LaneHeadsOptions } from "@oc/ingress-queue";
import { selectLaneHeads } from "./decisions.ts";
import type { DrainQueue } from "./types.ts";

/** The fallback for a queue without `claimLaneHeads`. It reads the whole backlog. */
export async function claimHeadsByListing(queue: DrainQueue, options: LaneHeadsOptions): Promise<LaneHeads> {
  const { ownerId, orderBy, getLaneKey, planRetry, now } = options;
  // Claims are listed before and after, so that an event which is claimed or released in between is not missed.
  const before = await queue.listClaims();
  const listed = await queue.listPending({ limit: "all", orderBy });
  const pending = listed
    .filter(({ notBefore = now }) => notBefore <= now)
    .map((event) => ({
      event,
      lane: getLaneKey(event),
    }));
  const claimed = [...before, ...(await queue.listClaims())].filter(({ id }) => !options.yieldedIds.includes(id));
  const { heads, nextDueAt } = selectLaneHeads(
    pending,
    [...options.blockedLaneKeys, ...claimed.map(getLaneKey)],
    options,
  );
  const byLane = Map.groupBy(pending, ({ lane }) => lane);

  const claims: IngressClaim[] = [];
  for (const [lane, head] of heads) {
    if (claims.length >= options.limit) break;
    // With the lane's other ids as candidates, `claimNext` returns `null` if another drain has claimed any of them.
    const ids = (byLane.get(lane) ?? []).filter(({ event }) => event === head || planRetry(event).holdsLane);
    const candidateIds = ids.map(({ event }) => event.id);
    const claim = await queue.claimNext({ ownerId, orderBy, candidateIds, deriveLaneKey: getLaneKey });
    if (claim && (planRetry(claim).dueAt ?? now) > now) await queue.release(claim, { recordAttempt: false });
    else if (claim) claims.push(claim);
  }
  const waiting = pending.filter(({ lane }) => options.inspectLaneKeys.includes(lane)).map(({ event }) => event);
  const dueAt = listed.reduce(
    (earliest, { notBefore = now }) => (notBefore > now ? Math.min(earliest, notBefore) : earliest),
    nextDueAt ?? Infinity,
  );
  return { claims, waiting, nextDueAt: dueAt === Infinity ? undefined : dueAt };
}
