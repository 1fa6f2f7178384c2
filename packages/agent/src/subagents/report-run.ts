import type { TaskFlows } from "@oc/task-flow";
import type { AcceptedRun } from "../scheduler/background-runs.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import { findRequesterRoute, type SubagentRouteDeps } from "./resolve-delivery-route.ts";

const END_REASONS = {
  ok: "subagent-complete",
  timeout: "subagent-complete",
  error: "subagent-error",
  killed: "subagent-killed",
};

export interface ReportRunDeps extends SubagentRouteDeps {
  tasks?: Pick<TaskFlows, "recordRun" | "updateRun">;
}

export interface SpawnedRun {
  run: AcceptedRun;
  agentId: string;
  requester: SessionTarget;
  /** The task's description. */
  task: string;
}

/** Records a subagent run as a task of its requester, and fires `subagent_spawned`, `subagent_progress` and `subagent_ended`. */
export async function reportRun(
  { tasks, sessions, hooks }: ReportRunDeps,
  { run, agentId, requester, task }: SpawnedRun,
): Promise<void> {
  const { runId, sessionKey: childSessionKey } = run;
  const requesterSessionKey = requester.sessionKey;
  const context = { runId, childSessionKey, requesterSessionKey };
  void tasks?.recordRun(requesterSessionKey, { runtime: "subagent", task, runId, childSessionKey, agentId });
  void hooks.run("subagent_spawned", { runId, childSessionKey, agentId, mode: "run", threadRequested: false }, context);
  const requesterRoute = hooks.has("subagent_progress") ? await findRequesterRoute(sessions, requester) : undefined;
  const progress = { runId, childSessionKey, requester: requesterRoute };
  void hooks.run("subagent_progress", { ...progress, phase: "started" }, context);

  const { status, error, aborted, result } = await run.outcome;
  // A run that ended in a queue had no turn to update its task.
  if (!result) void tasks?.updateRun({ runId, status: aborted ? "cancelled" : "failed", error });
  const outcome = status === "error" && aborted ? "killed" : status;
  const event = { targetSessionKey: childSessionKey, reason: END_REASONS[outcome], runId, outcome, error } as const;
  void hooks.run("subagent_progress", { ...progress, phase: "ended", outcome }, context);
  await hooks.run("subagent_ended", { ...event, targetKind: "subagent" }, context);
}
