import { getErrorMessage, OcError } from "@oc/core";

type Kind = "INVALID_INPUT" | "TIMEOUT" | "ABORTED" | "LOST" | "STORAGE_FAILED" | "SYNC_UNSUPPORTED";

export type LeaseErrorCode = `PLUGIN_STATE_LEASE_${Kind}`;

/** An error from `withLease` or from a lock. */
export class PluginStateLeaseError extends OcError<LeaseErrorCode> {
  override name = "PluginStateLeaseError";
}

export function createLeaseError(kind: Kind, message: string, options?: ErrorOptions): PluginStateLeaseError {
  return new PluginStateLeaseError(`PLUGIN_STATE_LEASE_${kind}`, message, options);
}

/** Creates the `PLUGIN_STATE_LEASE_LOST` error for the lease `name`. */
export function createLeaseLostError(name: string): PluginStateLeaseError {
  return createLeaseError("LOST", `The lease "${name}" has expired or was released: stop the work that it guarded`);
}

export function createAbortedError(name: string, signal: AbortSignal): PluginStateLeaseError {
  return createLeaseError("ABORTED", `The signal aborted the call for the lease "${name}"`, { cause: signal.reason });
}

export function toStorageError(name: string, cause: unknown): PluginStateLeaseError {
  if (cause instanceof PluginStateLeaseError) return cause;
  return createLeaseError(
    "STORAGE_FAILED",
    `A storage call failed for the lease "${name}": ${getErrorMessage(cause)}`,
    { cause },
  );
}
