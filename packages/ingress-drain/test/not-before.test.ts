import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createFixture } from "./create-fixture.ts";

const DAY_MS = 86_400_000;
const WRAPPERS = { "by index": (queue) => queue, "by listing": ({ claimLaneHeads, ...queue }) => queue };

describeEngines((engine) => {
  test.for(Object.entries(WRAPPERS))("an event waits for notBefore without blocking its lane, %s", async ([, wrap]) => {
    const { queue, clock, enqueueAll, openDrain, handledIds } = createFixture({
      db: (await engine.create()).open(),
      wrap,
    });
    const notBefore = clock.now() + 7 * DAY_MS;
    await queue.enqueue("a1", "later", { notBefore, laneKey: "a" });
    await queue.enqueue("b1", "later", { notBefore });
    expect(await queue.claim("a1")).toBeNull();
    expect(await queue.claimNext()).toBeNull();
    await enqueueAll("a2", "b2");
    const drain = openDrain();
    await clock.advance(7 * DAY_MS - 1);
    await drain.runPass();
    await drain.runPass();
    expect(handledIds).toEqual(["a2", "b2"]);
    expect(await queue.listPending()).toMatchObject([{ notBefore }, { notBefore }]);
    await clock.advance(1);
    await drain.runPass();
    expect(handledIds).toEqual(["a2", "b2", "a1", "b1"]);
    await expect(queue.enqueue("c", "c", { notBefore: "soon" })).rejects.toMatchObject({
      code: "INGRESS_INVALID_INPUT",
    });
  });
});
