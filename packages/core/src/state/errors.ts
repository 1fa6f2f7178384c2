import { errorCode, OcError } from "../errors.ts";

/** An argument that violates a rule common to all plugin state. Each store reports it under its own code prefix. */
export class InputError extends OcError<"INVALID_INPUT" | "LIMIT_EXCEEDED"> {}

export type StateErrorKind = InputError["code"] | "OPEN_FAILED" | "READ_FAILED" | "WRITE_FAILED" | "CORRUPT";

/** Creates an `InputError` with the code `INVALID_INPUT`. */
export function createInvalidInputError(message: string): InputError {
  return new InputError("INVALID_INPUT", message);
}

/** Classifies an error that a store operation threw. The store's error code is its prefix plus the result. */
export function classifyStateError(error: unknown, access: "read" | "write"): StateErrorKind {
  if (error instanceof InputError) return error.code;
  const code = errorCode(error);
  if (code === "DB_OPEN_FAILED" || code === "DB_TOO_NEW") return "OPEN_FAILED";
  if (code === "DB_CORRUPT") return "CORRUPT";
  return access === "read" ? "READ_FAILED" : "WRITE_FAILED";
}
