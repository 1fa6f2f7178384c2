import { omitUndefined } from "@oc/core";
import { createSqlTaskFlowAdapter, type Flow, type Task, toFlowRow, toTaskRow } from "@oc/task-flow";
import { SkipError } from "../errors.ts";
import type { RecordWriter } from "../record-writer.ts";
import { parseJson } from "../source/parse-json.ts";
import type { SourceDatabase } from "../source/source-database.ts";

type Row = Record<string, string | number | null>;

/** The columns of `task_runs` that are read by name. */
export interface TaskRow extends Row {
  task_id: string;
  status: string;
  run_id: string | null;
  child_session_key: string | null;
  created_at: number;
  started_at: number | null;
  ended_at: number | null;
  error: string | null;
  terminal_summary: string | null;
  detail_json: string | null;
}

const FLOW_FIELDS = `flowId syncMode ownerKey controllerId revision status notifyPolicy goal currentStep blockedTaskId
  blockedSummary cancelRequestedAt createdAt updatedAt endedAt`.split(/\s+/);
const TASK_FIELDS = `taskId runtime task ownerKey requesterSessionKey status deliveryStatus notifyPolicy parentFlowId
  parentTaskId childSessionKey sourceId agentId runId label createdAt startedAt endedAt lastEventAt error
  progressSummary`.split(/\s+/);

/** Reads each field from the column with its name in snake case. `NULL` is an absent field. */
function readFields(row: Row, fields: string[]): object {
  const toColumnName = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(fields.map((field) => [field, row[toColumnName(field)] ?? undefined]));
}

function toFlow(row: Row): Flow {
  const parseColumn = (name: string): unknown => (row[name] == null ? undefined : parseJson(String(row[name])));
  return omitUndefined({
    ...readFields(row, FLOW_FIELDS),
    requesterOrigin: parseColumn("requester_origin_json"),
    stateJson: parseColumn("state_json"),
    waitJson: parseColumn("wait_json"),
  }) as Flow;
}

function toTask(row: TaskRow): Task {
  const task = readFields(row, TASK_FIELDS) as Task;
  return omitUndefined({
    ...task,
    scopeKind: "session",
    requesterSessionKey: task.requesterSessionKey ?? task.ownerKey,
    progressSummary: row.terminal_summary ?? task.progressSummary,
    lastEventAt: task.lastEventAt ?? task.createdAt,
    // A run of OpenClaw's own does not continue here, so the host must mark an active one as lost.
    watched: task.runtime === "cli" ? undefined : true,
  });
}

/** Imports the flows with their revisions, and then their tasks. The history of cron jobs is imported with those. */
export async function importFlows(writer: RecordWriter, source: SourceDatabase): Promise<void> {
  const adapter = createSqlTaskFlowAdapter(writer.database);
  const plannedFlowIds = new Set<string>();
  for (const row of source.select<Row>("flow_runs", "ORDER BY created_at")) {
    await writer.importRecord("flows", String(row.flow_id), async () => {
      const flowRow = toFlowRow(toFlow(row));
      if (await adapter.getFlow(flowRow.id)) return "existing";
      plannedFlowIds.add(flowRow.id);
      return () => adapter.commit(flowRow, 0);
    });
  }

  const clauses = "WHERE runtime != 'cron' OR parent_flow_id IS NOT NULL ORDER BY created_at";
  for (const row of source.select<TaskRow>("task_runs", clauses)) {
    await writer.importRecord("tasks", row.task_id, async () => {
      const taskRow = toTaskRow(toTask(row));
      const { id, flowId } = taskRow;
      if ((await adapter.listTasks("id", id, 1)).length > 0) return "existing";
      if (!flowId || !(plannedFlowIds.has(flowId) || (await adapter.getFlow(flowId))))
        throw new SkipError("It belongs to no flow");
      return async () => {
        for (let flow = await adapter.getFlow(flowId); flow; flow = await adapter.getFlow(flowId))
          if (await adapter.commit(toFlowRow(JSON.parse(flow.json)), flow.version, taskRow)) return;
      };
    });
  }
}
