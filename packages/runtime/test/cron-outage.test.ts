import { createManualClock } from "@oc/core";
import { DatabaseError } from "@oc/db";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, describeEngines, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";

describeEngines((engine) => {
  test("a one-shot job whose turn meets a database outage is retried", async () => {
    const model = await startModelServer("The tea is ready");
    const db = (await engine.create()).open();
    let isDown = true;
    const run = (operation, lane) =>
      isDown && operation.schema?.area === "lease"
        ? Promise.reject(new DatabaseError("DB_UNAVAILABLE", "The server is restarting"))
        : db.run(operation, lane);
    const clock = createManualClock();
    const stateDir = createTempDirectory({ "openclaw.json": model.config });
    await using runtime = createRuntime({ stateDir, clock, database: { ...db, run } });
    const { scheduler } = runtime.cron;
    await scheduler.add({
      name: "tea",
      schedule: { kind: "at", at: new Date(clock.now()).toJSON() },
      payload: { kind: "agentTurn", message: "Tea" },
      delivery: { mode: "none" },
    });
    runtime.cron.start();
    await scheduler.waitUntilIdle();
    expect(await scheduler.list()).toMatchObject([{ state: { lastRunStatus: "error", consecutiveErrors: 1 } }]);

    isDown = false;
    await clock.advance(30_000);
    await scheduler.waitUntilIdle();
    expect((await scheduler.listRuns()).entries[0]).toMatchObject({ status: "ok", summary: "The tea is ready" });
  });
});
