import { createManualClock } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createSqlTaskFlowAdapter, createTaskFlows } from "@oc/task-flow";
import { testTaskFlowAdapter } from "@oc/task-flow/conformance";
import { describeEngines, findUnboundedQueryPlans, runNode } from "@oc/test-kit";
import { expect, test } from "vitest";

const sessionKey = "agent:ops:Main";
const matchError = (code, messagePart = "") =>
  expect.objectContaining({ code: `TASK_${code}`, message: expect.stringContaining(messagePart) });

function setUp(db = openSqlite(":memory:"), deps = {}) {
  const clock = createManualClock(1000);
  const taskFlows = createTaskFlows({ db, clock, ...deps });
  const [managed, flows, runs] = ["managedFlows", "flows", "runs"].map((name) =>
    taskFlows.tasks[name].bindSession({ sessionKey }),
  );
  const createFlow = (overrides?) => managed.createManaged({ controllerId: "test", goal: "ship", ...overrides });
  return { taskFlows, clock, managed, flows, runs, createFlow };
}

test("a host's own run is not lost when ten minutes pass between the steps of a sweep", async () => {
  let time = 0;
  const clock = { ...createManualClock(), now: () => (time += 600_000) };
  const { taskFlows, runs } = setUp(undefined, { clock });
  await taskFlows.recordRun(sessionKey, { runtime: "subagent", task: "own", runId: "own" });
  await taskFlows.updateRun({ runId: "own", status: "running" });
  await taskFlows.sweep();
  expect(runs.list().map(({ status }) => status)).toEqual(["running"]);
});

test("binds to a trimmed key and a normalized origin", () => {
  const { managedFlows } = setUp().taskFlows.tasks;
  const bound = managedFlows.fromToolContext({
    sessionKey: " key ",
    deliveryContext: { channel: " IRC ", to: " Ada ", threadId: 7, x: 1 },
  });
  expect(bound.createManaged({ controllerId: " c ", goal: "  g\n" })).toMatchObject({
    controllerId: "c",
    goal: "  g\n",
    ownerKey: "key",
    revision: 0,
    status: "queued",
  });
  expect(bound.findLatest().requesterOrigin).toEqual({ channel: "irc", to: "Ada", threadId: 7 });
  expect(() => managedFlows.fromToolContext({})).toThrow(matchError("INVALID_INPUT", "sessionKey"));
});

test.each([
  [{ controllerId: " " }, "INVALID_INPUT", "controllerId"],
  [{ goal: undefined }, "INVALID_INPUT", "goal"],
  [{ status: "bogus" }, "INVALID_INPUT", "status"],
  [{ createdAt: "now" }, "INVALID_INPUT", "createdAt"],
  [{ stateJson: 1n }, "INVALID_INPUT", "JSON"],
  [{ stateJson: "x".repeat(2 ** 24) }, "LIMIT_EXCEEDED", "16 MiB"],
])("rejects an invalid flow (%#)", (invalidFields, code, messagePart) => {
  const { managed } = setUp();
  expect(() => managed.tryCreateManaged({ controllerId: "c", goal: "g", ...invalidFields })).toThrow(
    matchError(code, messagePart),
  );
  expect(managed.list()).toEqual([]);
});

test("applies each mutation to a flow", () => {
  const { managed, flows, createFlow } = setUp();
  const { flowId } = createFlow({ currentStep: "plan", stateJson: { a: 1 } });
  const blocked = managed.setWaiting({
    flowId,
    expectedRevision: 0,
    blockedSummary: " review ",
    waitJson: { on: "review" },
  }).flow;
  expect(blocked).toMatchObject({ status: "blocked", revision: 1, currentStep: "plan", stateJson: { a: 1 } });
  expect(flows.resolve(sessionKey)).toMatchObject({
    id: flowId,
    wait: { on: "review" },
    blocked: { summary: "review" },
  });
  expect(managed.finish({ flowId })).toEqual({ applied: false, code: "revision_conflict", current: blocked });
  expect(managed.fail({ flowId, expectedRevision: 1, endedAt: 5 }).flow).toMatchObject({
    status: "failed",
    updatedAt: 5,
    waitJson: null,
    blockedSummary: "review",
  });
  const resumed = managed.resume({ flowId, expectedRevision: 2, currentStep: null, stateJson: null }).flow;
  expect(resumed).toMatchObject({ status: "queued", stateJson: null, updatedAt: 1000 });
  expect(resumed.currentStep).toBeUndefined();
  expect(resumed.endedAt).toBeUndefined();
  expect(resumed.blockedSummary).toBeUndefined();
  expect(managed.finish({ flowId, expectedRevision: 3 }).flow).toMatchObject({ status: "succeeded", endedAt: 1000 });
  expect(flows.list()[0]).not.toHaveProperty("revision");
});

test("records a task once per run, and does not change the flow", () => {
  const { managed, runs, createFlow } = setUp();
  const flow = createFlow();
  const params = { flowId: flow.flowId, runtime: "acp", task: "read", runId: "run", childSessionKey: "agent:child:1" };
  const { task } = managed.runTask({ ...params, status: "running", startedAt: 10, progressSummary: " a \n b " });
  expect(task).toMatchObject({ agentId: "child", createdAt: 10, progressSummary: "a b", deliveryStatus: "pending" });
  expect(managed.runTask({ ...params, task: "write", label: "L", preferMetadata: true })).toEqual({
    created: true,
    flow,
    task: { ...task, task: "write", label: "L" },
  });
  const second = managed.runTask({
    ...params,
    runtime: "cli",
    childSessionKey: undefined,
    deliveryStatus: "not_applicable",
  }).task;
  expect(second).toMatchObject({ agentId: "ops", notifyPolicy: "silent" });
  expect([task.taskId, "run", "agent:child:1", sessionKey].map((token) => runs.resolve(token).id)).toEqual(
    [task, task, task, second].map(({ taskId }) => taskId),
  );
  expect(managed.getTaskSummary(flow.flowId)).toMatchObject({
    total: 2,
    active: 2,
    failures: 0,
    byRuntime: { acp: 1, cron: 0 },
  });
  expect(() => managed.runTask({ ...params, runtime: "shell" })).toThrow(matchError("INVALID_INPUT", "runtime"));
});

test("hides flows and tasks from another session", async () => {
  const { taskFlows, managed, createFlow } = setUp();
  const { flowId } = createFlow();
  const params = { runtime: "cli", task: "t", runId: "run" };
  const { taskId } = managed.runTask({ flowId, ...params }).task;
  const [other, otherRuns] = [taskFlows.tasks.managedFlows, taskFlows.tasks.runs].map((binder) =>
    binder.bindSession({ sessionKey: sessionKey.toLowerCase() }),
  );
  expect(other.get(flowId)).toBeUndefined();
  expect(other.resolve(sessionKey)).toBeUndefined();
  expect(other.getTaskSummary(flowId)).toBeUndefined();
  expect(otherRuns.resolve("run")).toBeUndefined();
  expect(other.finish({ flowId, expectedRevision: 0 })).toEqual({ applied: false, code: "not_found" });
  expect(other.runTask({ flowId, ...params })).toMatchObject({ found: false });
  expect(await other.cancel({ flowId })).toMatchObject({ found: false });
  expect(await otherRuns.cancel({ taskId })).toMatchObject({ found: false });
});

test("works with an async-only adapter, in call order", async () => {
  const { sync, ...adapter } = createSqlTaskFlowAdapter(openSqlite(":memory:"));
  const { tasks } = createTaskFlows({ adapter });
  expect(() => tasks.flows.bindSession({ sessionKey })).toThrow(matchError("SYNC_UNSUPPORTED"));
  const managed = tasks.async.managedFlows.bindSession({ sessionKey });
  const { flowId } = await managed.createManaged({ controllerId: "c", goal: "g" });
  const stateJson = { n: 1 };
  managed.finish({ flowId, expectedRevision: 0, stateJson });
  stateJson.n = 2;
  expect(await tasks.async.flows.bindSession({ sessionKey }).get(flowId)).toMatchObject({
    status: "succeeded",
    state: { n: 1 },
  });
});

describeEngines((engine) => {
  testTaskFlowAdapter({ test, createAdapter: async () => createSqlTaskFlowAdapter((await engine.create()).open()) });

  test("cancels the stoppable tasks, and the flow when its last task ends", async () => {
    const { taskFlows, managed, runs, createFlow } = setUp((await engine.create()).open(), {
      stopRun: async ({ runId }) => runId === "known",
    });
    const { flowId } = createFlow();
    const addTask = (runtime, runId, childSessionKey?) =>
      managed.runTask({ flowId, runtime, task: "t", runId, childSessionKey });
    const { task } = addTask("cli", "shell");
    addTask("subagent", "known", "child");
    addTask("subagent", "unknown", "child");
    expect(await runs.cancel({ taskId: task.taskId })).toMatchObject({
      cancelled: true,
      task: { status: "cancelled", endedAt: 1000 },
    });
    expect(await runs.cancel({ taskId: task.taskId })).toMatchObject({ found: true, cancelled: false });
    expect(await managed.cancel({ flowId })).toMatchObject({
      cancelled: false,
      flow: { status: "queued", cancelRequestedAt: 1000 },
      tasks: [{ status: "queued" }, { status: "cancelled" }, {}],
    });
    expect(addTask("cli", "late")).toMatchObject({ created: false, found: true });
    await taskFlows.updateRun({ runId: "unknown", status: "succeeded" });
    const { revision } = managed.get(flowId);
    expect(managed.resume({ flowId, expectedRevision: revision })).toMatchObject({
      code: "cancelled",
      current: { status: "cancelled" },
    });
    expect(await managed.cancel({ flowId })).toMatchObject({ cancelled: false });
    expect(await managed.cancel(createFlow())).toMatchObject({ cancelled: true });
  });

  test("mirrors the host's runs, and marks only a dead host's tasks lost", async () => {
    const database = await engine.create();
    const deadHost = setUp(database.open());
    const { taskFlows, clock, managed, runs, createFlow } = setUp(database.open());
    for (const [host, runId] of [
      [deadHost.taskFlows, "orphan"],
      [taskFlows, "alive"],
    ]) {
      await host.recordRun(sessionKey, { runtime: "subagent", task: runId, runId });
      await host.updateRun({ runId, status: "running" });
    }
    const mirrored = managed.findLatest();
    expect(managed.finish({ flowId: mirrored.flowId, expectedRevision: mirrored.revision }).code).toBe("not_managed");
    managed.runTask({
      flowId: createFlow().flowId,
      runtime: "cron",
      task: "foreign",
      runId: "foreign",
      status: "running",
    });
    createFlow({ cancelRequestedAt: 1 });
    await clock.advance(6 * 60_000);
    await expect
      .poll(() => clock.advance(60_000).then(() => managed.list().map(({ status }) => status)))
      .toEqual(["cancelled", "queued", "running", "lost"]);
    expect(runs.list().map(({ status }) => status)).toEqual(["running", "running", "lost"]);
    await taskFlows.close();
  });

  test("reports a corrupt record and a failed write, and changes nothing else", async () => {
    const database = await engine.create();
    const db = database.open();
    const { managed, createFlow } = setUp(db);
    const good = createFlow();
    const bad = createFlow();
    await database.sql(`update task_flow set json = '{' where id = '${bad.flowId}'`);
    expect(() => managed.finish({ flowId: bad.flowId, expectedRevision: 0 })).toThrow(matchError("CORRUPT"));
    expect(managed.get(good.flowId)).toEqual(good);
    await db.close();
    expect(managed.finish({ flowId: good.flowId, expectedRevision: 0 }).code).toBe("persist_failed");
    expect(managed.tryCreateManaged({ controllerId: "c", goal: "g" })).toBeNull();
  });

  test("has one winner per key and per revision among four processes", async () => {
    const database = await engine.create();
    const { flowId } = setUp(database.open()).createFlow();
    const script = `
      import { createKeyedStores } from "@oc/keyed-store";
      import { createTaskFlows } from "@oc/task-flow";
      import { openDatabase } from "@oc/test-kit/open";
      const db = openDatabase(process.argv[1]);
      const flowId = process.argv[2];
      const flows = createTaskFlows({ db }).tasks.managedFlows.bindSession({ sessionKey: "${sessionKey}" });
      const claims = createKeyedStores({ db }).forPlugin({ id: "race" }).openKeyedStore({ namespace: "claims", maxEntries: 100 });
      await claims.update("ready", (n = 0) => n + 1);
      while ((await claims.lookup("ready")) < 4) await new Promise((resolve) => setTimeout(resolve, 1));
      for (let n = 0; n < 50; n++) {
        if (flows.resume({ flowId, expectedRevision: n }).applied) console.log("revision-" + n);
        if (await claims.registerIfAbsent("key-" + n, true)) console.log("key-" + n);
      }`;
    const results = await Promise.all(
      [1, 2, 3, 4].map(() => runNode(["--input-type=module", "-e", script, database.location, flowId])),
    );
    const wins = results.flatMap(({ stdout, stderr }) => (stdout + stderr).split("\n").filter(Boolean));
    expect(wins.toSorted()).toEqual(
      Array.from({ length: 50 }, (_, n) => [`revision-${n}`, `key-${n}`])
        .flat()
        .toSorted(),
    );
  });
});

test("deletes ended records only with retentionMs, and runs no statement whose cost grows with the table", async () => {
  const plans = await findUnboundedQueryPlans(async (db) => {
    let retentionMs: number | undefined;
    const { taskFlows, clock, managed, runs, createFlow } = setUp(db, { retentionMs: () => retentionMs });
    const { flowId } = createFlow();
    managed.runTask({ flowId, runtime: "cli", task: "t", runId: "run" });
    await managed.cancel({ flowId });
    await clock.advance(120_000);
    expect(managed.list().length).toBe(1);
    expect(runs.list().length).toBe(1);
    expect(runs.resolve("nothing")).toBeUndefined();
    retentionMs = 1;
    await expect.poll(() => clock.advance(60_000).then(managed.list)).toEqual([]);
    await taskFlows.close();
  });
  expect(plans).toEqual([]);
});

test("does not return another session's task for the same runId", () => {
  const { taskFlows, managed, createFlow } = setUp();
  const params = { runtime: "acp", runId: "run" };
  managed.runTask({ ...params, flowId: createFlow().flowId, task: "private" });
  const other = taskFlows.tasks.managedFlows.bindSession({ sessionKey: "other" });
  const { flowId } = other.createManaged({ controllerId: "c", goal: "g" });
  expect(other.runTask({ ...params, flowId, task: "own" }).task).toMatchObject({ ownerKey: "other", task: "own" });
});

test("adds no task to a flow that mirrors a host run", async () => {
  const { taskFlows, managed } = setUp();
  await taskFlows.recordRun(sessionKey, { runtime: "subagent", task: "t", runId: "run" });
  const { flowId } = managed.findLatest();
  expect(managed.runTask({ flowId, runtime: "cli", task: "t" })).toMatchObject({ created: false, found: true });
});
