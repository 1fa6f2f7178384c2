export { createInputError, createNotFoundError, SchedulerError, type SchedulerErrorCode } from "./errors.ts";
export { insertImportedJob, parseImportedJob } from "./import-job.ts";
export {
  type JobChange,
  type JobRow,
  type LeadingRowsQuery,
  MAX_RUNS_PER_JOB,
  type RunQuery,
  type RunRow,
  type SchedulerAdapter,
} from "./port.ts";
export { createScheduler, type Scheduler, type SchedulerDeps, type WriteOptions } from "./scheduler.ts";
export { createSqlSchedulerAdapter } from "./sql/adapter.ts";
export { schema as schedulerSchema } from "./sql/schema.ts";
export type * from "./types.ts";
export { parseFields } from "./validation.ts";
