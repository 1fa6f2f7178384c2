// For SQL stores whose writes check a lease in the same transaction.
export { LeaseNotHeldError, requireAndReleaseLease, requireLease, withTransientLease } from "./sql/adapter.ts";
export { isLeaseFree, isLeaseHeld, schema as leaseSchema } from "./sql/queries.ts";
