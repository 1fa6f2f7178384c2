/** Returns the time for expiry checks, when the operation runs. `undefined` selects the storage's clock. */
export type Now = () => number | undefined;

/** Identifies one acquisition of a lease. A write that carries it can verify that the lease is still held. */
export interface LeaseToken {
  readonly name: string;
  readonly token: string;
}

export interface Claim extends LeaseToken {
  leaseMs: number;
  /** The opaque identity of the holder's process, used to detect that it has died. */
  process: string;
}

export interface LeaseRecord extends LeaseToken {
  process: string;
}

/** The storage port of leases. Each method is atomic. A lease is live while its expiry is later than now. */
export interface LeaseAdapter {
  /** Acquires the lease unless it is live or has another token's live reservation. Success clears the reservation. */
  claim(claim: Claim, now: Now): Promise<boolean>;
  /**
   * Reserves the lease for the token for `forMs`, unless a live reservation has waited longer than `waitedMs`.
   * It does nothing for a name that is neither held nor reserved.
   */
  reserve(lease: LeaseToken, waitedMs: number, forMs: number, now: Now): Promise<void>;
  /** Extends a live lease of this token to now + `leaseMs`. */
  renew(claim: Claim, now: Now): Promise<boolean>;
  /** Removes this token's lease or reservation. Returns whether the token was the last holder, expired or not. */
  release(lease: LeaseToken): Promise<boolean>;
  /** Returns the live lease with this `name`. */
  find(name: string, now: Now): Promise<LeaseRecord | undefined>;
  /** Returns the live leases whose names start with `prefix`, which ends in "/". */
  list(prefix: string, now: Now): Promise<LeaseRecord[]>;
  /** Without it, `assertOwned` throws `PLUGIN_STATE_LEASE_SYNC_UNSUPPORTED`. */
  sync?: { find(name: string, now: Now): LeaseRecord | undefined };
}
