import { OcError } from "@oc/core";

export type ImportErrorCode =
  | "IMPORT_SOURCE_NOT_FOUND"
  | "IMPORT_SOURCE_DAMAGED"
  | "IMPORT_SOURCE_UNSUPPORTED"
  | "IMPORT_SOURCE_IN_USE"
  | "IMPORT_TARGET_IN_SOURCE";

/** The source was refused. Nothing has been written. */
export class ImportError extends OcError<ImportErrorCode> {}

/** Skips one record. The message is the reason in the report, which groups records by it. */
export class SkipError extends Error {}

/** Skips a record whose file is missing or damaged, and marks the import as incomplete. */
export class UnreadableError extends SkipError {}

export const createConflictError = (): SkipError => new SkipError("The target has a different one, which was kept");
