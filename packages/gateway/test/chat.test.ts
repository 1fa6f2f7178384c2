import { extractText } from "@oc/core";
import { formatChatChunk, startModelServer } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { buildConnectParams, openSocket, startHost } from "./fixture.ts";

const getPayloads = ({ events }, name) => events.filter(({ event }) => event === name).map(({ payload }) => payload);
const stallResponse = (response) =>
  response.writeHead(200, { "content-type": "text/event-stream" }).write(formatChatChunk({ content: "Wait" }));

test("agent responds twice around its numbered events, and a repeated key starts nothing", async () => {
  const model = await startModelServer({ text: "Looking.", toolCalls: [{ name: "look", arguments: {} }] }, "All done.");
  const { url, connect, load } = await startHost({ config: model.config });
  await load("a", (api) =>
    api.registerTool({ name: "look", description: "", parameters: {}, execute: () => ({ content: [] }) }),
  );
  const watcher = await connect({ scopes: ["operator.read"], caps: ["tool-events"] });
  const unscopedClient = await connect();
  const { request, frames } = await openSocket(url);
  await request("connect", buildConnectParams());

  const params = { message: "Hi", idempotencyKey: "run-1" };
  const accepted = await request("agent", params, "call");
  expect(accepted.payload).toMatchObject({
    runId: "run-1",
    status: "accepted",
    sessionKey: expect.stringMatching(/^agent:main:./),
  });
  await vi.waitFor(
    () => expect(frames.at(-1).payload).toMatchObject({ status: "ok", result: { payloads: [{ text: "All done." }] } }),
    5000,
  );
  const events = frames.slice(frames.indexOf(accepted) + 1, -1);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.map(({ payload }) => payload.stream)).not.toContain("tool");

  expect((await request("agent", params)).payload).toEqual(accepted.payload);
  expect((await request("agent.wait", { runId: "run-1" })).payload).toEqual({
    runId: "run-1",
    status: "ok",
    endedAt: expect.any(Number),
  });
  expect(model.requests).toHaveLength(2);
  expect(getPayloads(watcher, "agent").map(({ stream }) => stream)).toContain("tool");
  const chat = getPayloads(watcher, "chat");
  expect(chat.map(({ deltaText }) => deltaText ?? "").join("")).toBe("Looking.All done.");
  expect(chat.filter(({ replace }) => replace)).toMatchObject([{ deltaText: expect.stringMatching(/^All/) }]);
  expect(chat.at(-1).state).toBe("final");
  expect(extractText(chat.at(-1).message.content)).toBe("All done.");
  expect(unscopedClient.events).toEqual([]);
});

test("a run can be aborted, a failure is reported, and a session can be reset and deleted", async () => {
  const model = await startModelServer(stallResponse, (response) =>
    response.writeHead(400).end('{"error":{"message":"no"}}'),
  );
  const { connect, url } = await startHost({ config: model.config });
  const client = await connect({ scopes: ["operator.admin"] });
  const getChatStates = () => getPayloads(client, "chat").map(({ state }) => state);
  const sessionKey = "agent:main:work";

  const { runId } = await client.request("chat.send", { sessionKey, message: "Hi" });
  await vi.waitFor(() => expect(getChatStates()).toEqual(["delta"]), 5000);
  expect(await client.request("agent.wait", { runId, timeoutMs: 0 })).toEqual({ runId, status: "timeout" });
  expect(await client.request("chat.abort", { sessionKey: "other" })).toEqual({ ok: true, aborted: false, runIds: [] });
  expect(await client.request("chat.abort", { sessionKey: "work" })).toEqual({
    ok: true,
    aborted: true,
    runIds: [runId],
  });

  const { request, frames } = await openSocket(url);
  await request("connect", buildConnectParams());
  await request("agent", { sessionKey, message: "Hi", idempotencyKey: "fails" }, "call");
  await vi.waitFor(() =>
    expect(frames.at(-1)).toMatchObject({ id: "call", ok: false, error: { code: "UNAVAILABLE" } }),
  );
  await vi.waitFor(() => expect(getChatStates()).toEqual(["delta", "aborted", "error"]));

  const before = await client.request("chat.history", { sessionKey, limit: 1 });
  expect(before.messages).toHaveLength(1);
  await client.request("sessions.reset", { key: sessionKey });
  const after = await client.request("chat.history", { sessionKey });
  expect(after.messages).toEqual([]);
  expect(after.sessionId === before.sessionId).toBe(false);
  expect(await client.request("sessions.delete", { key: sessionKey })).toMatchObject({ deleted: true });
  expect(await client.request("sessions.list")).toEqual({ count: 0, sessions: [] });
});

test("a plugin's call is limited by its scope and by session ownership", async () => {
  const { load } = await startHost();
  const sessionKey = "agent:main:locked";
  const { session } = (await load("owner")).api.runtime.agent;
  await session.upsertSessionEntry({
    sessionKey,
    entry: { sessionId: "s", updatedAt: 1, modelSelectionLocked: true, pluginOwnerId: "owner" },
  });
  const { request } = (await load("other", undefined, { trusted: true })).api.runtime.gateway;
  const run = (params) => request("agent", { message: "Hi", idempotencyKey: "k", ...params });

  await expect(run({ sessionKey })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
  await expect(request("chat.abort", { sessionKey })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
  await expect(run({ model: "other" })).rejects.toThrow("missing scope: operator.admin");
  await expect(run({ sessionKey: "agent:a:b", agentId: "c" })).rejects.toThrow("does not belong to the agent c");
  await expect(
    run({ attachments: [{ fileName: "a.pdf", mimeType: "application/pdf", content: "AA==" }] }),
  ).rejects.toThrow("only images");
});

test("a message that is aborted while it waits gets a last chat event too", async () => {
  const model = await startModelServer(stallResponse);
  const client = await (await startHost({ config: model.config })).connect({ scopes: ["operator.write"] });
  const send = () => client.request("chat.send", { sessionKey: "main", message: "Go" });
  await send();
  const { runId } = await send();
  await client.request("chat.abort", { sessionKey: "main", runId });
  const getChatStates = () =>
    getPayloads(client, "chat").flatMap((event) => (event.runId === runId ? event.state : []));
  await vi.waitFor(() => expect(getChatStates()).toEqual(["aborted"]));
});

test("a long reply from a fast model arrives whole, and not at the square of its size", async () => {
  const reply = Array.from({ length: 10_000 }, (_, index) => `word${index}`).join(" ");
  const model = await startModelServer(reply);
  const client = await (await startHost({ config: model.config })).connect({ scopes: ["operator.write"] });
  await client.request("agent.wait", await client.request("chat.send", { sessionKey: "main", message: "Go" }));
  const pieces = getPayloads(client, "agent").filter(({ stream }) => stream === "assistant");
  expect(pieces.map(({ data }) => data.delta).join("")).toBe(reply);
  expect(pieces.length).toBeLessThan(3000);
});

test("a client in mid-run gets its second response when the host closes", async () => {
  const model = await startModelServer(stallResponse);
  const { host, url } = await startHost({ config: model.config });
  const { request, frames, closed } = await openSocket(url);
  await request("connect", buildConnectParams());
  await request("agent", { message: "Hi", idempotencyKey: "k" }, "call");
  await Promise.all([host.close(), closed]);
  expect(frames.at(-1)).toMatchObject({ id: "call", ok: false });
});
