import { expect, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

/** Returns a draft whose first send is in flight until `finishSend` is called. */
function createDraft() {
  const events = [];
  const { promise, resolve: finishSend } = Promise.withResolvers();
  let messageId = "";
  const draft = openSdk().sdk.createFinalizableDraftLifecycle({
    throttleMs: 60_000,
    state: { stopped: false, final: false },
    async sendOrEditStreamMessage(text) {
      await promise;
      messageId = "m1";
      events.push(text);
    },
    readMessageId: () => messageId,
    clearMessageId: () => {},
    isValidMessageId: Boolean,
    deleteMessage: async (id) => events.push(`delete ${id}`),
  });
  return { draft, events, finishSend };
}

test("a draft sends only its newest text, and nothing after stop", async () => {
  const { draft, events, finishSend } = createDraft();
  for (const text of ["a", "ab", "abc"]) draft.update(text);
  finishSend();
  await draft.stop();
  draft.update("late");
  await draft.loop.flush();
  expect(events).toEqual(["a", "abc"]);
});

test("clearing a draft deletes the message that was still in flight", async () => {
  const { draft, events, finishSend } = createDraft();
  for (const text of ["a", "ab"]) draft.update(text);
  const clearing = draft.clear();
  finishSend();
  await clearing;
  expect(events).toEqual(["a", "delete m1"]);
});

const rejectRequest = () => Promise.reject(new Error("HTTP 500"));

test.each([
  ["the edit succeeds", vi.fn(async () => {}), rejectRequest, "preview-finalized", 0],
  ["the edit fails", rejectRequest, vi.fn(), "normal-delivered", 1],
  ["the edit and the new message fail", rejectRequest, rejectRequest, "HTTP 500", 0],
])("delivers a final reply with a preview if %s", async (_, editFinal, deliverNormally, expected, clearCount) => {
  const draft = { id: () => "m1", flush: vi.fn(), clear: vi.fn() };
  const lifecycle = openSdk().sdk.createLivePreviewLifecycle({ draft });
  const adapter = { buildFinalEdit: ({ text }) => text, editFinal };
  const outcome = await lifecycle.deliver({ kind: "final", payload: { text: "hi" }, adapter, deliverNormally }).then(
    ({ kind }) => kind,
    ({ message }) => message,
  );
  await lifecycle.cleanup();
  expect(outcome).toBe(expected);
  expect(draft.clear).toHaveBeenCalledTimes(clearCount);
});

test("the first outcome of a batch applies to each of its ingress claims", async () => {
  const claims = [0, 1].map(() => ({ onAdopted: vi.fn(), onAbandoned: vi.fn() }));
  const batch = openSdk().sdk.fanInChannelIngressLifecycles([...claims, undefined]);
  await batch.lifecycle.onAdopted();
  await batch.abandon();
  expect(claims.map(({ onAdopted }) => onAdopted.mock.calls.length)).toEqual([1, 1]);
  expect(claims.flatMap(({ onAbandoned }) => onAbandoned.mock.calls)).toEqual([]);
});

test("a debouncer starts the next batch on adoption, and drains on completion", async () => {
  const events = [];
  const turnEnd = Promise.withResolvers();
  const debouncer = openSdk().core.channel.debounce.createInboundDebouncer({
    debounceMs: 0,
    serializeImmediate: true,
    buildKey: () => "chat",
    onFlush: ([item], createFlush) =>
      createFlush({
        async dispatch(lifecycle) {
          events.push(`start ${item}`);
          await lifecycle.onAdopted();
          await turnEnd.promise;
          events.push(`end ${item}`);
        },
      }),
  });
  await Promise.all([debouncer.enqueue("a"), debouncer.enqueue("b")]);
  setImmediate(turnEnd.resolve);
  await debouncer.drain();
  expect(events).toEqual(["start a", "start b", "end a", "end b"]);
});
