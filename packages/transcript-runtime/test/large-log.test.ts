import { describeEngines } from "@oc/test-kit";
import { createTranscripts } from "@oc/transcript-runtime";
import { expect, test } from "vitest";

const id = { agentId: "main", sessionId: "s" };
const createEvent = (eventId, length) => ({ type: "custom", id: eventId, data: "x".repeat(length) });
const getIds = (events) => events.flatMap((event) => (event.type === "custom" ? event.id : []));

describeEngines((engine) => {
  test("a large log is read in pages, and a concurrent replacement does not mix two logs", async () => {
    const db = (await engine.create()).open();
    const writer = createTranscripts({ db });
    await writer.appendEvents(id, [createEvent("a", 1e6), createEvent("b", 3e6), createEvent("c", 1e6)]);
    expect(getIds(await writer.readSessionTranscriptEvents(id))).toEqual(["a", "b", "c"]);

    let replacement: Promise<number> | undefined;
    async function runAndReplace(operation, lane) {
      const result = await db.run(operation, lane);
      replacement ??= writer.replaceEvents(id, [createEvent("x", 1), createEvent("y", 1)]);
      await replacement;
      return result;
    }
    const reader = createTranscripts({ db: { ...db, run: runAndReplace } });
    expect(getIds(await reader.readSessionTranscriptEvents(id))).toEqual(["x", "y"]);
  });
});
