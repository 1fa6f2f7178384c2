import { isPageFull } from "../page-size.ts";
import type { HeadsRequest, HeadsStep } from "../port.ts";
import { COMPARATORS } from "../records.ts";
import { claimReadyRows, listLanesOf, listWaiting } from "./claim-heads.ts";
import { applySettings, assignLaneKeys, rescheduleDueRows, resetBackoffs } from "./prepare-pass.ts";
import { type RunOperation, SchedulingState } from "./schema.ts";

/** Implements `IngressAdapter.claimHeads`. Usually it is one operation. */
export async function claimHeads(run: RunOperation, name: string, request: HeadsRequest): Promise<HeadsStep> {
  const { now, orderBy, policyKey, yieldedIds, inspectLaneKeys } = request;
  const yieldedLanes = yieldedIds.length > 0 ? await run(listLanesOf(name, yieldedIds)) : [];
  let { claimed, status } = await run(claimReadyRows(name, request, { yieldedLanes, isPrepared: false }));

  const hasOtherSettings = status?.byId !== +(orderBy === "id") || status.policy !== policyKey;
  const hasDueRow = (): boolean => (status?.dueAt ?? Infinity) <= now;
  if (claimed.length === 0 && (hasOtherSettings || status?.lacksLaneKey || hasDueRow())) {
    if (hasOtherSettings) await run(applySettings(name, request, status));
    const isIncomplete =
      (status?.lacksLaneKey && (await assignLaneKeys(run, name, request))) ||
      ((hasOtherSettings || hasDueRow()) && (await rescheduleDueRows(run, name, request)));
    if (isIncomplete) return { claimed: [], waiting: [], more: true };
    ({ claimed, status } = await run(claimReadyRows(name, request, { yieldedLanes, isPrepared: true })));
  }
  claimed.sort((a, b) => a.aside - b.aside || COMPARATORS[orderBy](a, b));

  if (isPageFull(claimed)) return { claimed, waiting: [], more: true };
  const nextDueAt = status?.dueAt ?? undefined;
  const { maxBackoffMs = Infinity, maxBlockingBackoffMs = maxBackoffMs } = request;
  const maxWaitMs = status?.dueState === SchedulingState.NONBLOCKING_BACKOFF ? maxBackoffMs : maxBlockingBackoffMs;
  // A row without attempts waits for its `notBefore`, which may be at any time.
  const clockWentBack = status?.dueAttempts !== 0 && (nextDueAt ?? -Infinity) > now + maxWaitMs;
  // A rejection from here on would lose the claims, and the next pass repeats both operations.
  const more =
    clockWentBack &&
    (await run(resetBackoffs(name)).then(
      () => true,
      () => false,
    ));
  if (inspectLaneKeys.length === 0 || more) return { claimed, waiting: [], more, nextDueAt };
  const waiting = await run(listWaiting(name, inspectLaneKeys)).catch((error: unknown) => {
    if (claimed.length === 0) throw error;
    return [];
  });
  return { claimed, waiting, more, nextDueAt };
}
