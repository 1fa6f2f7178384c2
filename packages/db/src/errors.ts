import { OcError } from "@oc/core";

export type DatabaseErrorCode =
  | "DB_OPEN_FAILED"
  | "DB_UNAVAILABLE"
  | "DB_BUSY"
  | "DB_CORRUPT"
  | "DB_FULL"
  | "DB_TOO_NEW"
  | "DB_CLOSED"
  | "DB_QUERY_FAILED";

/** A failure of the database or its connection. */
export class DatabaseError extends OcError<DatabaseErrorCode> {
  override name = "DatabaseError";
}

/** Creates the `DB_CLOSED` error for an operation that starts after `close()`. */
export function createClosedError(): DatabaseError {
  return new DatabaseError("DB_CLOSED", "The database is closed");
}
