import { bindOperations, type Database, type Operation, type Statements } from "@oc/db";
import type { FlowRow, TaskFlowAdapter, TaskIndex, TaskRow } from "../port.ts";
import * as queries from "./queries.ts";
import { schema } from "./schema.ts";

const extractJson = (rows: { json: string }[]): string[] => rows.map(({ json }) => json);

const getFlow = schema.read((id: string) => queries.findFlow.first({ id }));

const listFlows = schema.read(function* (value: string, limit: number) {
  return extractJson(yield* queries.listFlows.all({ value, limit }));
});

const listTasks = schema.read(function* (by: TaskIndex, value: string, limit: number) {
  return extractJson(yield* queries.listTasks[by].all({ value, limit }));
});

function* writeFlow(flow: FlowRow, version: number, task: TaskRow | undefined): Statements<boolean> {
  const values = { ...flow, version, cancelling: Number(flow.cancelling) };
  const written = (yield* (version === 0 ? queries.insertFlow : queries.updateFlow).run(values)) > 0;
  if (written && task) yield* queries.saveTask.run(task);
  return written;
}

const commit = (flow: FlowRow, version: number, task?: TaskRow): Operation<boolean> =>
  (task ? schema.transaction : schema.write)(writeFlow)(flow, version, task);

const listOverdue = schema.snapshot(function* (seenBy: number) {
  const flowIds = (yield* queries.listCancelling.all()).map(({ id }) => id);
  return { flowIds, tasks: extractJson(yield* queries.listStaleTasks.all({ seenBy })) };
});

const removeEnded = schema.transaction(function* (endedBy: number) {
  return (yield* queries.deleteEndedTasks.run({ endedBy })) + (yield* queries.deleteEndedFlows.run({ endedBy }));
});

/** Creates the `TaskFlowAdapter` for SQLite and PostgreSQL. Its callers preserve call order, so it uses no lanes. */
export function createSqlTaskFlowAdapter(db: Database): TaskFlowAdapter {
  return bindOperations(db, (_: never) => undefined, {
    getFlow,
    listFlows,
    listTasks,
    commit,
    listOverdue,
    removeEnded,
  });
}
