import { getProcessIdentity, isProcessAlive } from "@oc/core";
import type { ClaimDetails } from "@oc/ingress-queue";

/** `remote` is another process that is running, or whose state cannot be inspected from this one. */
export type OwnerStatus = "active" | "remote" | "dead";

/**
 * The drains of this process that own or are acquiring a claim. It is module-level state because two hosts in one
 * process may share a database, and must not recover each other's claims.
 */
export const activeDrains = new Set<{ ownsClaim(claim: ClaimDetails): boolean }>();

const getOwnerIdPrefix = (): string => `${process.pid}:${Math.round(performance.timeOrigin)}:`;

export function createOwnerId(): string {
  return getOwnerIdPrefix() + crypto.randomUUID();
}

export function getOwnerStatus(claim: ClaimDetails): OwnerStatus {
  for (const drain of activeDrains) if (drain.ownsClaim(claim)) return "active";
  // A third-party queue may not record `process`. A default `ownerId` still identifies this process's claims.
  if (!claim.process) return claim.ownerId.startsWith(getOwnerIdPrefix()) ? "dead" : "remote";
  return claim.process === getProcessIdentity() || isProcessAlive(claim.process) === false ? "dead" : "remote";
}
