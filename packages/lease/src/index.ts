export { createLeaseNow } from "./deps.ts";
export { createLeaseLostError, type LeaseErrorCode, PluginStateLeaseError } from "./errors.ts";
export { createLeases, type Leases, type LeasesDeps } from "./leases.ts";
export { encodeNameSegment } from "./names.ts";
export type { Claim, LeaseAdapter, LeaseRecord, LeaseToken, Now } from "./port.ts";
export { createSqlLeaseAdapter } from "./sql/adapter.ts";
export type { Lease, LeaseOptions, Lock, LockOptions, Locks, PluginLeases } from "./types.ts";
