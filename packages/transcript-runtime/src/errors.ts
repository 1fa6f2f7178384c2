import { OcError } from "@oc/core";

export type TranscriptErrorCode =
  | "TRANSCRIPT_INVALID"
  | "TRANSCRIPT_LIMIT_EXCEEDED"
  | "TRANSCRIPT_LOCK_RELEASED"
  | "TRANSCRIPT_SYNC_UNSUPPORTED"
  | "SESSION_AGENT_REQUIRED"
  | "SESSION_AGENT_MISMATCH";

/** An error from the transcript store. */
export class TranscriptError extends OcError<TranscriptErrorCode> {
  override name = "TranscriptError";
}

export function createInvalidError(message: string, options?: ErrorOptions): TranscriptError {
  return new TranscriptError("TRANSCRIPT_INVALID", message, options);
}

export function createLimitError(message: string): TranscriptError {
  return new TranscriptError("TRANSCRIPT_LIMIT_EXCEEDED", message);
}
