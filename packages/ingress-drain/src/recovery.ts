import { type Clock, getMonotonicTime } from "@oc/core";
import type { ClaimDetails } from "@oc/ingress-queue";
import { resolveAttemptOutcome } from "./decisions.ts";
import { describeFailure, writeOutcome } from "./outcomes.ts";
import { getOwnerStatus } from "./owners.ts";
import type { DrainSettings } from "./settings.ts";

/** Called at the start of each recovery scan. The returned function computes the time since a claim's last refresh. */
export type ClaimAgeTracker = (now: number) => (claim: ClaimDetails) => number;

const trackAgeByTimestamp: ClaimAgeTracker = (now) => (claim) => now - claim.claimedAt;

/**
 * Measures on the local clock how long each claim remains unchanged, so clock skew has no effect. It needs frequent
 * scans.
 */
export function createClaimAgeTracker(clock: Clock): ClaimAgeTracker {
  let firstSeen = new Map<string, number>();
  return () => {
    const previous = firstSeen;
    firstSeen = new Map();
    return ({ token, claimedAt }) => {
      const key = `${token} ${claimedAt}`;
      const now = getMonotonicTime(clock);
      const since = previous.get(key) ?? now;
      firstSeen.set(key, since);
      return now - since;
    };
  };
}

/** Releases the claims that have no live owner, or dead-letters them if that was their last attempt. */
export async function recoverOrphans(settings: DrainSettings, trackClaimAge = trackAgeByTimestamp): Promise<number> {
  const { queue, policy, leaseMs } = settings;
  const now = settings.now();
  const getClaimAgeMs = trackClaimAge(now);
  function isOrphaned({ claim }: { claim: ClaimDetails }): boolean {
    const owner = getOwnerStatus(claim);
    // Evaluated for every claim, because the tracker drops the claims that a scan does not pass to it.
    const ageMs = getClaimAgeMs(claim);
    return owner === "dead" || (owner === "remote" && ageMs >= leaseMs);
  }
  let failedCount = 0;
  const releasedCount = await queue.recoverStaleClaims({
    staleMs: 0,
    anyAge: true,
    now,
    shouldRecoverCorrupt: isOrphaned,
    async shouldRecover(claim) {
      if (!isOrphaned(claim)) return false;
      const outcome = resolveAttemptOutcome(claim, undefined, policy, now);
      if (outcome.kind === "fail" && (await writeOutcome(settings, claim, outcome))) {
        settings.log(describeFailure(claim, outcome));
        failedCount++;
      }
      return outcome.kind === "release";
    },
  });
  return releasedCount + failedCount;
}
