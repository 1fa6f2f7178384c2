import { classifyStateError, getErrorMessage, OcError, type StateErrorKind } from "@oc/core";

export type KeyedStoreErrorCode = `PLUGIN_STATE_${StateErrorKind | "SYNC_UNSUPPORTED"}`;
export type KeyedStoreOperation = "open" | "register" | "lookup" | "consume" | "delete" | "entries" | "clear";

/** An error from a keyed store. `operation` identifies the kind of call that failed. */
export class PluginStateStoreError extends OcError<KeyedStoreErrorCode> {
  override name = "PluginStateStoreError";
  readonly operation: KeyedStoreOperation;

  constructor(code: KeyedStoreErrorCode, operation: KeyedStoreOperation, message: string, options?: ErrorOptions) {
    super(code, message, options);
    this.operation = operation;
  }
}

/** Converts any thrown value to a `PluginStateStoreError`. */
export function toStoreError(error: unknown, operation: KeyedStoreOperation): PluginStateStoreError {
  if (error instanceof PluginStateStoreError) return error;
  const code =
    `PLUGIN_STATE_${classifyStateError(error, operation === "lookup" || operation === "entries" ? "read" : "write")}` as const;
  return new PluginStateStoreError(code, operation, getErrorMessage(error), { cause: error });
}
