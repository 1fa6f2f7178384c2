import { type Database, type Statements, together } from "@oc/db";
import {
  type JobChange,
  type JobRow,
  type LeadingRowsQuery,
  MAX_RUNS_PER_JOB,
  type RunQuery,
  type SchedulerAdapter,
} from "../port.ts";
import * as queries from "./queries.ts";
import { schema } from "./schema.ts";

const TOPIC = "scheduler";
const SWEEP_BATCH_SIZE = 2000;

function* applyChanges(changes: readonly JobChange[]): Statements<string[]> {
  // Hosts lock rows in the order of their ids.
  const conditional = changes.filter(({ revision }) => revision !== null).sort((a, b) => (a.id < b.id ? -1 : 1));
  const replacements = conditional.flatMap(({ id, revision, next }) => (next ? { id, revision, ...next } : []));
  const deletions = conditional.filter(({ next }) => !next);
  const [replaced, deleted] = yield* together(
    queries.replaceJobs.run({}, replacements),
    queries.deleteJobs.run({}, deletions),
  );
  const applied = [
    ...changes.filter(({ revision }) => revision === null),
    ...replacements.filter((_, index) => replaced[index]),
    ...deletions.filter((_, index) => deleted[index]),
  ];
  const appliedIds = new Set(applied.map(({ id }) => id));

  const runs = changes.flatMap(({ id, run }) => (run && appliedIds.has(id) ? { id, ...run } : []));
  yield* queries.insertRuns.send({}, runs);
  for (const { id, sequence } of runs)
    if (sequence > MAX_RUNS_PER_JOB) yield* queries.pruneRuns.send({ id, sequence: sequence - MAX_RUNS_PER_JOB });
  return [...appliedIds];
}

const applyInTransaction = schema.transaction(applyChanges);
/** Without runs to insert, no statement depends on a result. */
const applyInPipeline = schema.pipeline(applyChanges);

const insert = schema.write(function* (row: JobRow) {
  yield* queries.insertJob.run(row);
});
const get = schema.read((id: string) => queries.getJob.first({ id }));
const listOwned = schema.read((ownerKey: string) => queries.listOwnedJobs.all({ ownerKey }));
const listAfter = schema.read((afterId: string, limit: number) => queries.listJobsAfter.all({ afterId, limit }));
const count = schema.read(function* () {
  return (yield* queries.countJobs.first({}))?.total ?? 0;
});
const listEarliest = schema.read((limit: number) => queries.listEarliest.all({ limit }));
const listLeading = schema.snapshot(function* ({ limit, includeUnscheduled }: LeadingRowsQuery) {
  const [scheduled, counted] = yield* together(
    queries.listScheduled.all({ limit }),
    (includeUnscheduled ? queries.countJobs : queries.countScheduledJobs).first({}),
  );
  const remainingCount = includeUnscheduled ? limit - scheduled.length : 0;
  const unscheduled = remainingCount > 0 ? yield* queries.listUnscheduled.all({ limit: remainingCount }) : [];
  return { rows: [...scheduled, ...unscheduled], total: counted?.total ?? 0 };
});
const listRuns = schema.snapshot(function* (query: RunQuery) {
  const { jobId, runId, status } = query;
  const runsByStatus = status === undefined || status === "ok" ? queries.runsOfAllJobs : queries.unsuccessfulRuns;
  const runs = jobId === undefined ? runsByStatus : queries.runsOfJob;
  const isFiltered = runId !== undefined || (jobId !== undefined && status !== undefined);
  const [rows, counted] = yield* together(runs.list.all(query), (isFiltered ? runs.count : runs.countAll).first(query));
  // No index has the successful runs, so that recording one is fast.
  const excluded = !isFiltered && status === "ok" ? yield* queries.countUnsuccessfulRuns.first({}) : undefined;
  return { bodies: rows.map(({ body }) => body), total: (counted?.total ?? 0) - (excluded?.total ?? 0) };
});
/** Sweeps a batch of the runs whose job id follows `afterId`, and returns its last job id. */
const sweepRunBatch = schema.transaction(function* (afterId: string, endedBefore: number) {
  const lastId = (yield* queries.findLastRunJob.first({ afterId, limit: SWEEP_BATCH_SIZE }))?.lastId;
  if (lastId) yield* queries.deleteOrphanedRuns.send({ afterId, lastId, endedBefore });
  return lastId ?? undefined;
});
const deleteSessionRuns = schema.write(function* (sessionKey: string) {
  yield* queries.deleteSessionRuns.run({ sessionKey });
});

/** Creates the `SchedulerAdapter` for SQLite and PostgreSQL. */
export function createSqlSchedulerAdapter(db: Database): SchedulerAdapter {
  return {
    insert: (row) => db.run(insert(row)),
    get: (id) => db.run(get(id)),
    listOwned: (ownerKey) => db.run(listOwned(ownerKey)),
    listAfter: (afterId, limit) => db.run(listAfter(afterId, limit)),
    listLeading: (query) => db.run(listLeading(query)),
    count: () => db.run(count()),
    listEarliest: (limit) => db.run(listEarliest(limit)),
    apply: (changes) => db.run((changes.some(({ run }) => run) ? applyInTransaction : applyInPipeline)(changes)),
    listRuns: (query) => db.run(listRuns(query)),
    async deleteOrphanedRuns(endedBefore) {
      for (let afterId: string | undefined = ""; afterId !== undefined;) {
        afterId = await db.run(sweepRunBatch(afterId, endedBefore));
        await new Promise(setImmediate);
      }
    },
    deleteSessionRuns: (sessionKey) => db.run(deleteSessionRuns(sessionKey)),
    // Listening on a SQLite file costs 40 statements a second, so the scheduler's own polling serves that case.
    ...(!db.file && { notify: () => db.notify(TOPIC), watch: (wake: () => void) => db.listen(TOPIC, wake) }),
  };
}
