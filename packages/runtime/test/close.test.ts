import { createRuntime } from "@oc/runtime";
import { createTempDirectory, describeEngines } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

describeEngines((engine) => {
  async function setUp() {
    const database = await engine.create();
    const [closing, next] = [0, 1].map(() =>
      createRuntime({ stateDir: createTempDirectory(), database: database.open() }),
    );
    onTestFinished(next.close);
    return { close: closing.close, before: closing.forPlugin({ id: "p" }), after: next.forPlugin({ id: "p" }) };
  }

  test("closing finishes the queue calls that were not awaited", async () => {
    const { close, before, after } = await setUp();
    const queue = before.state.openChannelIngressQueue();
    await queue.enqueue("a", 1);
    const handled = queue.claimNext().then(queue.complete);
    await Promise.all([handled, queue.listPending(), queue.enqueue("b", 1), close()]);
    const reopened = after.state.openChannelIngressQueue();
    expect([await reopened.listClaims(), await reopened.listPending()]).toMatchObject([[], [{ id: "b" }]]);
  });

  test("closing finishes a cancellation that was not awaited", async () => {
    const { close, before, after } = await setUp();
    const [flows, reopened] = [before, after].map(({ tasks }) => tasks.managedFlows.bindSession({ sessionKey: "k" }));
    const { flowId } = flows.createManaged({ controllerId: "c", goal: "g" });
    flows.runTask({ flowId, runtime: "cli", task: "t" });
    await Promise.all([flows.cancel({ flowId }), close()]);
    expect(reopened.get(flowId).status).toBe("cancelled");
  });
});
