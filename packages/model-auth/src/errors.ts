import { OcError } from "@oc/core";

export type ProviderAuthErrorCode =
  | "missing-provider-auth"
  | "AUTH_INVALID_INPUT"
  | "AUTH_REFRESH_FAILED"
  | "AUTH_PREPARE_FAILED"
  | "AUTH_SYNC_UNSUPPORTED";

/** A credential is missing, invalid, or cannot be refreshed or prepared. The message contains no secret. */
export class ProviderAuthError extends OcError<ProviderAuthErrorCode> {
  override name = "ProviderAuthError";
}
