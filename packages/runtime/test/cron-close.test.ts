import { createManualClock } from "@oc/core";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, describeEngines, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";

describeEngines((engine) => {
  test("a plugin's scheduled turn that close interrupts is retried by the next host", async () => {
    const requested = Promise.withResolvers();
    const model = await startModelServer(requested.resolve, "The tea is ready");
    const database = await engine.create();
    const clock = createManualClock();
    const stateDir = createTempDirectory({ "openclaw.json": model.config });
    await using first = createRuntime({ stateDir, clock, database: database.open() });
    const { workflow } = first.cron.forPlugin({ id: "tea" });
    await workflow.scheduleSessionTurn({ sessionKey: "main", message: "Tea", delayMs: 0, deliveryMode: "none" });
    first.cron.start();
    await requested.promise;
    await first.close();

    await clock.advance(30_000);
    await using second = createRuntime({ stateDir, clock, database: database.open() });
    second.cron.start();
    await second.cron.scheduler.waitUntilIdle();
    expect((await second.gateway.call("cron.runs")).entries).toMatchObject([
      { status: "ok", summary: "The tea is ready" },
      { status: "error", error: "The run was interrupted because its host closed" },
    ]);
  });
});
