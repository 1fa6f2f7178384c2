import { openSqlite } from "@oc/db";
import { describeEngines, findUnboundedQueryPlans } from "@oc/test-kit";
import { createSqlTranscriptAdapter, createTranscripts } from "@oc/transcript-runtime";
import { testTranscriptAdapter } from "@oc/transcript-runtime/conformance";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const id = { sessionKey: "Agent:Main:X", sessionId: "s" };
const user = { role: "user" };
const createEvent = (id, overrides = {}) => ({ type: "message", id, message: user, ...overrides });

function setUp(settings = {}, db = openSqlite(":memory:")) {
  const host = createTranscripts({ db, ...settings });
  return {
    host,
    appendMessage: (message, overrides = {}) =>
      host.appendSessionTranscriptMessageByIdentity({ ...id, message, ...overrides }),
  };
}

test("masks only unmistakable credentials", async () => {
  const key = `sk-${"a1".repeat(12)}`;
  const unmaskedFields = {
    code: "const token = getToken(); MAX_TOKEN=4096",
    key: "color",
    idempotencyKey: key,
    textSignature: key,
  };
  const image = { type: "image", data: `AIza${"A".repeat(35)}` };
  const createPem = (body) => `-----BEGIN PRIVATE KEY-----${body}-----END PRIVATE KEY-----`;
  const input = {
    ...unmaskedFields,
    image,
    a: `use\n${key} or Bearer abc123abc123abc123.`,
    b: createPem("\nAA\n"),
    c: { apiKey: "x" },
    d: "pin 12",
  };
  const { message } = await setUp({ redactPatterns: () => ["(?<=pin )\\d+"] }).appendMessage(input);
  expect(message).toEqual({
    ...unmaskedFields,
    image,
    a: "use\n*** or Bearer ***.",
    b: createPem("***"),
    c: { apiKey: "***" },
    d: "pin ***",
  });
  expect((await setUp().appendMessage({ text: key })).message).toEqual({ text: "***" });
  expect((await setUp({ mask: false }).appendMessage(input)).message).toEqual(input);
});

test("writes nothing for invalid input, or if prepareMessageAfterIdempotencyCheck returns undefined", async () => {
  const { host, appendMessage } = setUp();
  expect(await appendMessage(user, { prepareMessageAfterIdempotencyCheck: () => undefined })).toBeUndefined();
  await expect(appendMessage(user, { sessionId: "" })).rejects.toMatchObject({ code: "TRANSCRIPT_INVALID" });
  await expect(appendMessage({ n: 1n })).rejects.toMatchObject({ code: "TRANSCRIPT_INVALID" });
  await expect(host.readSessionTranscriptRawDelta({ ...id, maxEvents: 10_001 })).rejects.toThrow(RangeError);
  expect(await host.readSessionTranscriptEvents(id)).toEqual([]);
});

test.each([
  [
    "ab",
    [
      createEvent("a"),
      createEvent("x", { appendMode: "side" }),
      createEvent("y", { type: "new" }),
      createEvent("b", { parentId: "unknown" }),
    ],
  ],
  [
    "ac",
    [createEvent("a"), createEvent("b"), { type: "leaf", id: "l", targetId: "a" }, createEvent("c", { parentId: "l" })],
  ],
  ["abc", [createEvent("a"), createEvent("b"), { type: "reset", id: "r" }, createEvent("c", { parentId: "a" })]],
  ["", [createEvent("a"), { type: "leaf", id: "l", targetId: null }]],
])("projects the host's events as %j", async (expected, events) => {
  const { host } = setUp();
  await host.appendEvents(id, events);
  expect((await host.readVisibleSessionTranscriptMessageEntries(id)).map(({ entryId }) => entryId).join("")).toBe(
    expected,
  );
});

test("reports the reason for a cursor reset, and pages a long log", async () => {
  const { host, appendMessage } = setUp();
  await host.appendEvents(
    id,
    Array.from({ length: 1200 }, (_, n) => createEvent(`${n}`)),
  );
  await appendMessage(user, { sessionId: "other" });
  const { cursor, events } = await host.readSessionTranscriptRawDelta(id);
  expect(events.at(-1)).toMatchObject({ seq: 999, event: { id: "998" } });
  expect(await host.readVisibleSessionTranscriptMessageEntries(id)).toHaveLength(1200);
  const getResetReason = async (overrides) =>
    (await host.readSessionTranscriptRawDelta({ ...id, cursor, ...overrides })).reason;
  expect(await getResetReason({ cursor: "" })).toBe("invalid_cursor");
  expect(await getResetReason({ sessionId: "other" })).toBe("scope_mismatch");
  expect((await host.readSessionTranscriptVisibleMessageDelta({ ...id, cursor })).reason).toBe("invalid_cursor");
  await host.replaceEvents(id, []);
  expect(await getResetReason({})).toBe("generation_mismatch");
});

test("the write lock is re-entrant, publishes after release, and ends with its callback", async () => {
  const { host, appendMessage } = setUp();
  const receivedUpdates = [];
  host.onSessionTranscriptUpdate((update) => receivedUpdates.push(update));
  const locked = await host.withSessionTranscriptWriteLock(id, async (locked) => {
    await appendMessage(user);
    await host.withSessionTranscriptWriteLock(id, (inner) => inner.publishUpdate({ messageId: " m ", messageSeq: 0 }));
    expect(receivedUpdates.length).toBe(0);
    expect((await locked.readEvents()).length).toBe(2);
    return locked;
  });
  const publishAndReject = ({ publishUpdate }) => publishUpdate().then(() => Promise.reject("no"));
  await expect(host.withSessionTranscriptWriteLock(id, publishAndReject)).rejects.toBe("no");
  const target = { agentId: "main", sessionKey: "agent:main:x", sessionId: "s" };
  expect(receivedUpdates).toEqual([{ ...target, target, messageId: "m" }]);
  await expect(locked.appendMessage({ message: user })).rejects.toMatchObject({ code: "TRANSCRIPT_LOCK_RELEASED" });
});

test("runs no statement whose cost grows with the log", async () => {
  async function runQueries(db) {
    const { host, appendMessage } = setUp({}, db);
    for (const eventId of "abc") await appendMessage({ ...user, idempotencyKey: eventId }, { eventId, parentId: "a" });
    await host.readSessionTranscriptRawDelta(id);
    await host.readSessionTranscriptVisibleMessageDelta(id);
    await host.readVisibleTail(id);
    await host.readActiveEvents({ ...id, after: 0, limit: 8 });
  }
  expect(await findUnboundedQueryPlans(runQueries)).toEqual([]);
});

const stepArbitrary = fc.record({
  kind: fc.constantFrom("append", "append", "branch", "batch", "read", "read", "replace"),
  picks: fc.array(fc.nat(30), { minLength: 1, maxLength: 4 }),
  maxMessages: fc.integer({ min: 1, max: 4 }),
  maxBytes: fc.integer({ min: 1, max: 600 }),
});

describeEngines((engine) => {
  testTranscriptAdapter({
    test,
    createAdapter: async () => createSqlTranscriptAdapter((await engine.create()).open()),
  });

  test("a reader that follows cursors ends with exactly the visible history", { timeout: 60_000 }, async () => {
    const { host, appendMessage } = setUp({}, (await engine.create()).open());
    let runIndex = 0;
    const property = fc.asyncProperty(fc.array(stepArbitrary, { minLength: 20, maxLength: 40 }), async (steps) => {
      const scope = { ...id, sessionId: `run-${runIndex++}` };
      let chains = [[]];
      let readIds = [];
      let cursor: string | undefined;
      function extendBranch(pick = chains.length - 1) {
        const chain = chains[pick % chains.length];
        chains.push([...chain, `e${chains.length}`]);
        return createEvent(`e${chains.length - 1}`, { parentId: chain.at(-1) ?? null });
      }
      async function readNextPage(limits) {
        const delta = await host.readSessionTranscriptVisibleMessageDelta({ ...scope, cursor, ...limits });
        readIds =
          delta.kind === "page" ? [...readIds, ...delta.entries.map(({ entryId, seq }) => `${seq}${entryId}`)] : [];
        cursor = delta.cursor;
        return delta.hasMore || delta.kind === "reset";
      }
      for (const { kind, picks, ...limits } of steps) {
        if (kind === "replace") chains = [[]];
        if (kind === "read") await readNextPage(limits);
        else if (kind === "append") await appendMessage(user, { ...scope, eventId: extendBranch().id });
        else if (kind === "branch")
          await appendMessage(user, {
            ...scope,
            ...(({ id, parentId }) => ({ eventId: id, parentId }))(extendBranch(picks[0])),
          });
        else
          await host[kind === "batch" ? "appendEvents" : "replaceEvents"](
            scope,
            picks.map((pick) => extendBranch(pick)),
          );
      }
      while (await readNextPage({ maxMessages: 2 }));
      expect(readIds).toEqual(chains.at(-1).map((eventId, index) => `${index + 1}${eventId}`));
    });
    await fc.assert(property, { seed: 1, numRuns: engine.name === "sqlite" ? 100 : 10 });
  });
});

test("publishUpdate rejects after the write lock is released", async () => {
  const locked = await setUp().host.withSessionTranscriptWriteLock(id, (transcript) => transcript);
  await expect(locked.publishUpdate()).rejects.toMatchObject({ code: "TRANSCRIPT_LOCK_RELEASED" });
});

test("masks the redactPatterns of the call's config in addition to the host's", async () => {
  const config = { logging: { redactPatterns: ["two"] } };
  const { message } = await setUp({ redactPatterns: () => ["one"] }).appendMessage(
    { text: "one two three" },
    { config },
  );
  expect(message).toEqual({ text: "*** *** three" });
});
