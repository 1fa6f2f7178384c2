import { classifyStateError, getErrorMessage, OcError, type StateErrorKind } from "@oc/core";

export type BlobStoreErrorCode = `PLUGIN_BLOB_${StateErrorKind}`;
export type BlobStoreOperation = "open" | "register" | "lookup" | "entries" | "delete" | "clear";

/** An error from a blob store. `operation` identifies the kind of call that failed. */
export class PluginBlobStoreError extends OcError<BlobStoreErrorCode> {
  override name = "PluginBlobStoreError";
  readonly operation: BlobStoreOperation;

  constructor(code: BlobStoreErrorCode, operation: BlobStoreOperation, message: string, options?: ErrorOptions) {
    super(code, message, options);
    this.operation = operation;
  }
}

/** Converts any thrown value to a `PluginBlobStoreError`. */
export function toBlobError(error: unknown, operation: BlobStoreOperation): PluginBlobStoreError {
  if (error instanceof PluginBlobStoreError) return error;
  const kind = classifyStateError(error, operation === "lookup" || operation === "entries" ? "read" : "write");
  return new PluginBlobStoreError(`PLUGIN_BLOB_${kind}`, operation, getErrorMessage(error), { cause: error });
}
