import { OcError } from "@oc/core";

type Kind =
  | "AGENT_MISMATCH"
  | "NOT_OWNER"
  | "KEY_RESERVED"
  | "KEY_NAMESPACE"
  | "DELEGATE_MISMATCH"
  | "INVALID"
  | "LIMIT_EXCEEDED"
  | "EXISTS"
  | "RECOVERY"
  | "ACTIVE"
  | "CHANGED"
  | "INITIALIZING"
  | "ARCHIVED"
  | "LOCKED"
  | "CORRUPT"
  | "SYNC_UNSUPPORTED"
  | "IMPORT_FAILED"
  | "EXPORT_FAILED";

export type SessionErrorCode = `SESSION_${Kind}`;

/**
 * An error from the session store. Older plugins match on message text, so each message
 * contains its code's keyword.
 */
export class SessionError extends OcError<SessionErrorCode> {
  override name = "SessionError";
}

export function createSessionError(kind: Kind, message: string, options?: ErrorOptions): SessionError {
  return new SessionError(`SESSION_${kind}`, message, options);
}
