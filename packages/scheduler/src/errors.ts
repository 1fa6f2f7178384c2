import { OcError } from "@oc/core";

export type SchedulerErrorCode = "CRON_INVALID_INPUT" | "CRON_JOB_NOT_FOUND" | "CRON_JOB_CORRUPT";

/** A rejected call. It has changed nothing. */
export class SchedulerError extends OcError<SchedulerErrorCode> {
  override name = "SchedulerError";
  /** The path of the offending field, such as `schedule.tz`. */
  readonly field: string;

  constructor(code: SchedulerErrorCode, field: string, problem: string) {
    super(code, `${field}: ${problem}`);
    this.field = field;
  }
}

export function createInputError(field: string, problem: string): SchedulerError {
  return new SchedulerError("CRON_INVALID_INPUT", field, problem);
}

export function createCorruptJobError(id: string): SchedulerError {
  return new SchedulerError("CRON_JOB_CORRUPT", "id", `the stored job "${id}" is corrupt: remove it and add it again`);
}

export function createNotFoundError(id: string): SchedulerError {
  return new SchedulerError("CRON_JOB_NOT_FOUND", "id", `there is no job "${id}"`);
}
