import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";
import { auditDeployment, filterJournal } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { startModel } from "../src/model.ts";
import { selectByRunMode } from "../src/run-mode.ts";

const STEPS = ["adoption", "model", "tool", "delivery"];
const cases = STEPS.flatMap((step) => ["restarted", "on standby"].map((successor) => ({ step, successor })));

describeEngines((engine) => {
  test.for(selectByRunMode(cases, [cases[0], cases[4]]))(
    "a turn killed at its $step is answered by a host that is $successor, and its tool runs once",
    async ({ step, successor }) => {
      const model = await startModel();
      const deployment = createDeployment({ model, location: (await engine.create()).location });
      const { journal } = deployment;
      const modelRequested = Promise.withResolvers();
      if (step === "model") model.onRequest = () => new Promise(modelRequested.resolve);
      const first = await deployment.launch({ env: { PROBE_STALL: step } }).waitFor("running");
      const id = await first.runCommand("sendMessage", "a", true);
      await (step === "model" ? modelRequested.promise : first.waitFor("stalled"));
      model.onRequest = () => {};

      const standby = successor === "on standby" ? await deployment.launch().waitFor("running") : undefined;
      expect((await first.runCommand("stored", ["a"])).chats.a[0]).toBe(`user ${id}`);
      expect(filterJournal(journal, "reply")).toEqual([]);
      await first.kill();

      const { chats } = await auditDeployment(standby ?? (await deployment.launch().waitFor("running")), journal);
      expect(chats.a.slice(0, 4)).toEqual([`user ${id}`, `call ${id}`, "result", `reply ${id}`]);
      expect(filterJournal(journal, "tool")).toHaveLength(1);
      expect(filterJournal(journal, "statusReply")).toEqual([]);
    },
  );

  test.for(["during", "after"])("a turn killed %s its summary is answered, with one stored summary", async (phase) => {
    const model = await startModel();
    model.config.agents.defaults.compaction = { keepRecentTokens: 1 };
    model.promptTokens = 3000;
    const deployment = createDeployment({ model, location: (await engine.create()).location });
    const first = await deployment.launch().waitFor("running");
    const firstId = await first.runCommand("sendMessage", "a", false);
    const stalled = Promise.withResolvers();
    const requestIds = [];
    model.onRequest = (id) => {
      if (id === "summary") requestIds.push(id);
      const isStalled = phase === "during" ? id === "summary" : requestIds.length > 0 && id !== "summary";
      return isStalled && new Promise(stalled.resolve);
    };
    const id = await first.runCommand("sendMessage", "a", false);
    await stalled.promise;
    await first.kill();
    model.promptTokens = 0;
    model.onRequest = (requestId) => requestId === "summary" && requestIds.push(requestId);

    const { chats } = await auditDeployment(await deployment.launch().waitFor("running"), deployment.journal);
    expect(chats.a.slice(0, 4)).toEqual([`user ${firstId}`, `reply ${firstId}`, `user ${id}`, `reply ${id}`]);
    expect(requestIds).toHaveLength(phase === "during" ? 2 : 1);
  });
});
