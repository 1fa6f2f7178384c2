import { getProcessIdentity, trimToUndefined } from "@oc/core";
import type { Change, ClaimOwner, HeadsStep, IngressAdapter, StoredEvent } from "./port.ts";
import {
  createQuarantineChange,
  listRecords,
  type QueueContext,
  resolveTimestamp,
  scanRows,
  toPrecondition,
} from "./queue-context.ts";
import { COMPARATORS, isDelayed, toClaim, toClaimDetails, toEvent } from "./records.ts";
import type { ClaimNextOptions, IngressClaim, LaneHeads, LaneHeadsOptions, RecoverOptions } from "./types.ts";
import {
  validateEventId,
  validateLaneKey,
  validateLimit,
  validateNumber,
  validateOrder,
  validateStringList,
} from "./validation.ts";

const MAX_QUARANTINED_PER_CALL = 100;
/** The size of the first page. The next event is usually among the first few rows. */
const FIRST_PAGE_SIZE = 4;
export const ALL_CLAIMS = { status: "claimed", orderBy: "received", limit: Number.MAX_SAFE_INTEGER } as const;

function createClaimOwner(ownerId: string | undefined): ClaimOwner {
  return {
    token: crypto.randomUUID(),
    ownerId: trimToUndefined(ownerId) ?? `${process.pid}`,
    process: getProcessIdentity(),
  };
}

/**
 * Resolves to `null` if another caller claimed the row first. The row is re-read, because it may have been claimed and
 * released.
 */
async function tryClaim(context: QueueContext, id: string, change: Change & ClaimOwner): Promise<IngressClaim | null> {
  const { adapter, name, identity } = context;
  const [changed, [row]] = await Promise.all([
    adapter.change(name, { id, status: "pending" }, change),
    adapter.read(name, [id]),
  ]);
  if (!changed || row?.token !== change.token) return null;
  const claimed = toClaim(identity, row);
  if (!claimed) await adapter.change(name, toPrecondition(row), createQuarantineChange(change.at));
  return claimed ?? null;
}

export function claimById(context: QueueContext, id: string, ownerId?: string): Promise<IngressClaim | null> {
  const key = validateEventId(id);
  const at = resolveTimestamp(context, "now()");
  return context.order.runExclusive(() => tryClaim(context, key, { kind: "claim", at, ...createClaimOwner(ownerId) }));
}

export function claimNext(context: QueueContext, options: ClaimNextOptions): Promise<IngressClaim | null> {
  const { adapter, name, identity } = context;
  const { ownerId, deriveLaneKey, staleMs } = options;
  const orderBy = validateOrder(options.orderBy);
  const limit = Math.min(validateLimit("scanLimit", options.scanLimit ?? FIRST_PAGE_SIZE), FIRST_PAGE_SIZE);
  const blockedLanes = validateStringList("blockedLaneKeys", options.blockedLaneKeys);
  const candidateIds =
    options.candidateIds && validateStringList("candidateIds", options.candidateIds).map((id) => id.trim());
  const at = resolveTimestamp(context, "now()");
  const cutoff = staleMs === undefined ? undefined : at - validateNumber("staleMs", staleMs, 0);
  let quarantinedCount = 0;

  function getLaneKey(row: StoredEvent): string | undefined {
    if (row.laneKey !== null) return row.laneKey;
    const event = deriveLaneKey && toEvent(identity, row);
    return event && validateLaneKey(deriveLaneKey?.(event));
  }

  async function findNextEvent(): Promise<{ id: string; laneKey: string | undefined } | undefined> {
    const candidates = candidateIds && (await adapter.read(name, candidateIds)).sort(COMPARATORS[orderBy]);
    const claimed = candidates?.filter(({ status }) => status === "claimed") ?? [];
    const blocked = new Set([...blockedLanes, ...claimed.map(getLaneKey)]);
    for await (const rows of candidates ? [candidates] : scanRows(context, { status: "pending", orderBy, limit })) {
      for (const row of rows.filter((row) => row.status === "pending" && !isDelayed(row, at))) {
        if (row.laneKey !== null && blocked.has(row.laneKey)) continue;
        if (toEvent(identity, row)) {
          const laneKey = getLaneKey(row);
          if (laneKey === undefined || !blocked.has(laneKey)) return { id: row.id, laneKey };
        } else if (quarantinedCount++ < MAX_QUARANTINED_PER_CALL)
          await adapter.change(name, toPrecondition(row), createQuarantineChange(at));
      }
    }
    return undefined;
  }

  return context.order.runExclusive(async () => {
    if (cutoff !== undefined) {
      for await (const rows of scanRows(context, ALL_CLAIMS)) await recoverRows(context, rows, at, cutoff, {});
    }
    for (let next = await findNextEvent(); next; next = await findNextEvent()) {
      const { id, laneKey } = next;
      const claimed = await tryClaim(context, id, {
        kind: "claim",
        at,
        laneKey,
        rivals: candidateIds,
        ...createClaimOwner(ownerId),
      });
      if (claimed) return claimed;
    }
    return null;
  });
}

export function claimLaneHeads(
  { adapter, name, identity, order }: QueueContext,
  claimHeads: NonNullable<IngressAdapter["claimHeads"]>,
  options: LaneHeadsOptions,
): Promise<LaneHeads> {
  function getLaneKey(row: StoredEvent): string {
    const event = toEvent(identity, row);
    return (event && validateLaneKey(options.getLaneKey(event))) ?? row.id;
  }

  // Not `runExclusive`: assigning lanes to a large backlog takes many steps, and must not block enqueues.
  return order.run(async () => {
    const claims: IngressClaim[] = [];
    for (;;) {
      const limit = options.limit - claims.length;
      const step = await claimHeads(name, {
        ...options,
        limit,
        laneOf: getLaneKey,
        ...createClaimOwner(options.ownerId),
      }).catch((error: unknown): HeadsStep => {
        // A rejection would leave the claims of earlier steps without a handler until they expire.
        if (claims.length === 0) throw error;
        return { claimed: [], waiting: [], more: false };
      });
      for (const row of step.claimed) {
        const claimed = toClaim(identity, row);
        if (claimed) claims.push(claimed);
        else await adapter.change(name, toPrecondition(row), createQuarantineChange(options.now));
        step.more ||= !claimed;
      }
      if (step.more) continue;
      return {
        claims,
        waiting: step.waiting.flatMap((row) => (isDelayed(row, options.now) ? [] : (toEvent(identity, row) ?? []))),
        nextDueAt: step.nextDueAt,
      };
    }
  });
}

async function recoverRows(
  { adapter, name, identity }: QueueContext,
  rows: StoredEvent[],
  at: number,
  cutoff: number,
  { anyAge, shouldRecover, shouldRecoverCorrupt = () => !shouldRecover }: RecoverOptions,
): Promise<number> {
  let recoveredCount = 0;
  for (const row of rows.filter(({ updatedAt }) => anyAge || updatedAt <= cutoff)) {
    const { id, laneKey } = row;
    const claimed = toClaim(identity, row);
    const isSelected = claimed
      ? !shouldRecover || shouldRecover(claimed)
      : shouldRecoverCorrupt({
          id,
          ...identity,
          ...(laneKey && { laneKey }),
          reason: "corrupt_payload",
          claim: toClaimDetails(row),
        });
    if (!(await isSelected)) continue;
    const change: Change = claimed ? { kind: "release", at, countsAttempt: true } : createQuarantineChange(at);
    const updatedBy = anyAge ? row.updatedAt : cutoff;
    if (await adapter.change(name, { ...toPrecondition(row), updatedBy }, change)) recoveredCount++;
  }
  return recoveredCount;
}

/** Only the initial read is in call order, because the callbacks may call the queue. */
export async function recoverStaleClaims(context: QueueContext, options: RecoverOptions): Promise<number> {
  const at = resolveTimestamp(context, "now", options.now);
  const cutoff = at - validateNumber("staleMs", options.staleMs ?? 0, 0);
  return recoverRows(context, await listRecords(context, ALL_CLAIMS, (row) => row), at, cutoff, options);
}
