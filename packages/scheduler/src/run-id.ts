/** Creates an id that starts with `jobId`, so that finding its run requires no index of its own. */
export const createRunId = (jobId: string): string => `${jobId}.${crypto.randomUUID().slice(-12)}`;

/** Returns the `jobId` in `runId`. The id of an imported run has none. */
export const extractJobId = (runId: string): string | undefined => /^(.+)\.[\da-f]{12}$/s.exec(runId)?.[1];
