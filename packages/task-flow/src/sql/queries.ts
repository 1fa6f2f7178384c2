import { type Query, sql } from "@oc/db";
import type { FlowRow, TaskIndex, TaskRow } from "../port.ts";
import { schema } from "./schema.ts";

type Lookup = { value: string; limit: number };
type FlowValues = Omit<FlowRow, "cancelling"> & { cancelling: number; version: number };

const DELETE_BATCH_SIZE = 256;

export const findFlow = schema.query((db, { id }: { id: string }) =>
  db.selectFrom("task_flow").select(["json", "version"]).where("id", "=", id),
);

export const listFlows = schema.query((db, { value, limit }: Lookup) =>
  db
    .selectFrom("task_flow")
    .select("json")
    .where("owner_key", "=", value)
    .orderBy("created_at", "desc")
    .orderBy("seq", "desc")
    .limit(limit),
);

const createTaskQuery = (
  column: "id" | "flow_id" | "owner_key" | "run_id" | "child_key",
  { activeOnly = false } = {},
) =>
  schema.query((db, { value, limit }: Lookup) =>
    db
      .selectFrom("task")
      .select("json")
      .where(column, "=", value)
      .$if(activeOnly, (select) => select.where("ended_at", "is", null))
      .orderBy("created_at", "desc")
      .orderBy("seq", "desc")
      .limit(limit),
  );

export const listTasks: Record<TaskIndex, Query<Lookup, { json: string }>> = {
  id: createTaskQuery("id"),
  flowId: createTaskQuery("flow_id"),
  activeInFlow: createTaskQuery("flow_id", { activeOnly: true }),
  ownerKey: createTaskQuery("owner_key"),
  runId: createTaskQuery("run_id"),
  childSessionKey: createTaskQuery("child_key"),
};

export const insertFlow = schema.query((db, { id, ownerKey, cancelling, createdAt, endedAt, json }: FlowValues) =>
  db
    .insertInto("task_flow")
    .values({ id, owner_key: ownerKey, version: 1, cancelling, created_at: createdAt, ended_at: endedAt, json })
    .onConflict((conflict) => conflict.doNothing()),
);

export const updateFlow = schema.query((db, { id, version, cancelling, endedAt, json }: FlowValues) =>
  db
    .updateTable("task_flow")
    .set((row) => ({ version: row("version", "+", 1), cancelling, ended_at: endedAt, json }))
    .where("id", "=", id)
    .where("version", "=", version),
);

export const saveTask = schema.query((db, task: TaskRow) => {
  const mutableColumns = { ended_at: task.endedAt, seen_at: task.seenAt, json: task.json };
  const { id, flowId, ownerKey, runId, childSessionKey, createdAt } = task;
  return db
    .insertInto("task")
    .values({
      id,
      flow_id: flowId,
      owner_key: ownerKey,
      run_id: runId,
      child_key: childSessionKey,
      created_at: createdAt,
      ...mutableColumns,
    })
    .onConflict((conflict) => conflict.column("id").doUpdateSet(mutableColumns));
});

export const listCancelling = schema.query<void, { id: string }>((db) =>
  db.selectFrom("task_flow").select("id").where("cancelling", "=", sql.lit(1)),
);

export const listStaleTasks = schema.query((db, { seenBy }: { seenBy: number }) =>
  db.selectFrom("task").select("json").where("seen_at", "<=", seenBy),
);

export const deleteEndedTasks = schema.query((db, { endedBy }: { endedBy: number }) =>
  db
    .deleteFrom("task")
    .where(
      "seq",
      "in",
      db.selectFrom("task").select("seq").where("ended_at", "<=", endedBy).limit(sql.lit(DELETE_BATCH_SIZE)),
    ),
);

export const deleteEndedFlows = schema.query((db, { endedBy }: { endedBy: number }, { locking }) => {
  const flowsWithoutTasks = db
    .selectFrom("task_flow")
    .select("seq")
    .where("ended_at", "<=", endedBy)
    .where(sql<boolean>`not exists (select 1 from task where flow_id = task_flow.id)`)
    .limit(sql.lit(DELETE_BATCH_SIZE));
  // The row lock makes PostgreSQL re-evaluate the condition for a flow that is being resumed concurrently.
  return db.deleteFrom("task_flow").where("seq", "in", locking(flowsWithoutTasks));
});
