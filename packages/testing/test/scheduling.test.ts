import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryParseJson } from "@oc/core";
import { createTempDirectory, repositoryRoot, writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

const MINUTE_MS = 60_000;
const sessionKey = "agent:main:main";
const AGENT_HOOKS = [
  "before_model_resolve",
  "agent_turn_prepare",
  "before_prompt_build",
  "llm_input",
  "llm_output",
  "before_tool_call",
  "after_tool_call",
  "agent_end",
];
const OWNER = { context: { OwnerAllowFrom: ["user"] } };
const schedule = { kind: "every", everyMs: MINUTE_MS };
const payload = { kind: "agentTurn", message: "Report" };
const createInput = (fields?) => ({ name: "report", schedule, payload, ...fields });

/** Starts a host with a plugin that exposes its `api` and hook calls, and a main session whose last route is `user`. */
async function setUp({ trusted = false, ...options } = {}) {
  const kit = await createTestHost({ ...options, config: { session: { dmScope: "main" }, ...options.config } });
  onTestFinished(kit.close);
  const source = `export default (api) => {
    const probe = { api, calls: [] };
    for (const hook of ${JSON.stringify(["cron_changed", "cron_reconciled", ...AGENT_HOOKS])})
      api.on(hook, (event, context) => void probe.calls.push({ hook, event, context }));
    api.registerService({ id: "probe", start: ({ getCron }) => (probe.cron = getCron()) });
    api.registerMemoryCapability(probe);
  };`;
  await kit.load(writePlugin("probe", source), { trusted });
  kit.model.reply("hello");
  await kit.channel.send("hi");
  const probe = kit.host.memory.get("probe");
  const callMethod = (method, params?) => kit.host.runtime.gateway.call(method, params);
  const listCalls = (hook) => kit.host.memory.get("probe").calls.filter((call) => call.hook === hook);
  async function callTool(args) {
    kit.model.reply({ toolCalls: [{ name: "cron", arguments: args }] }, "done");
    await kit.channel.send("schedule it", OWNER);
    return kit.model.requests.at(-1).text;
  }
  return { kit, ...kit, ...probe, workflow: probe.api.session.workflow, callMethod, listCalls, callTool };
}

test("the notes example's /remind survives a restart and fires once", async () => {
  await using kit = await createTestHost({ plugins: [join(repositoryRoot, "examples/notes")] });
  expect(await kit.channel.send("/remind 10 stretch")).toMatchObject([{ text: "I will remind you in 10 min." }]);
  await kit.restart();
  kit.model.reply("Time to stretch");
  await kit.clock.advance(10 * MINUTE_MS - 1);
  expect(kit.model.requests).toEqual([]);
  await kit.clock.advance(60 * MINUTE_MS);
  expect(kit.model.requests).toMatchObject([{ text: expect.stringContaining("stretch") }]);
  expect(kit.channel.sent.at(-1)).toEqual({ to: "user", text: "Time to stretch" });
});

test("a scheduled turn has the session's history, and reports to the hooks", async () => {
  const { workflow, model, clock, listCalls } = await setUp();
  const handle = await workflow.scheduleSessionTurn({
    sessionKey,
    message: "Check",
    delayMs: 1000,
    name: "n",
    tag: "t",
  });
  expect(handle).toEqual({ id: expect.any(String), pluginId: "probe", sessionKey, kind: "session-turn" });
  model.reply("checked");
  await clock.advance(1000);
  expect(model.requests.at(-1).messages).toHaveLength(3);
  expect(model.requests.at(-1).text).toContain(`[cron:${handle.id} plugin:probe:tag:t:${sessionKey}:n] Check`);
  expect(listCalls("agent_turn_prepare").at(-1).context).toMatchObject({ trigger: "cron", jobId: handle.id });
  expect(listCalls("cron_changed").map(({ event }) => event)).toMatchObject([
    { action: "added" },
    { action: "started" },
    { action: "finished", status: "ok", summary: "checked", delivered: true },
    { action: "removed" },
  ]);
});

test("a turn that a plugin scheduled has no tool that any sender is denied", async () => {
  const { workflow, model, clock, host } = await setUp({
    config: { tools: { toolsBySender: { "id:guest": { deny: ["deploy"] } } } },
  });
  for (const name of ["deploy", "lookup"])
    host.runtime.agent.tools.register({ id: "probe" }, { name, description: "", parameters: {}, execute: () => "" });
  await workflow.scheduleSessionTurn({ sessionKey, message: "Deploy", delayMs: 1000 });
  model.reply("done");
  await clock.advance(1000);
  const toolNames = model.requests.at(-1).tools.map(({ name }) => name);
  expect(toolNames).toContain("lookup");
  expect(toolNames).not.toContain("deploy");
});

test("rejects invalid turns, and removes turns by tag and on reset", async () => {
  const { workflow, cron, channel, logs } = await setUp();
  const turn = { sessionKey, message: "m", delayMs: 1000 };
  const invalid = [
    { message: " " },
    { sessionKey: "" },
    { delayMs: -1 },
    { tag: "a:b" },
    { at: "soon" },
    { cron: "* *" },
    { deliveryMode: "webhook" },
    { cron: "* * * * *", deleteAfterRun: true },
  ];
  for (const fields of invalid) expect(await workflow.scheduleSessionTurn({ ...turn, ...fields })).toBeUndefined();
  expect(logs.filter(({ message }) => message.includes("scheduleSessionTurn"))).toHaveLength(invalid.length);
  for (const tag of ["a", "a", "ab"]) await workflow.scheduleSessionTurn({ ...turn, tag });
  expect(await workflow.unscheduleSessionTurnsByTag({ sessionKey, tag: "a" })).toEqual({ removed: 2, failed: 0 });
  expect(await cron.list()).toHaveLength(1);
  const reasons = [];
  workflow.registerSessionSchedulerJob({
    id: "timer",
    sessionKey,
    kind: "k",
    cleanup: ({ reason }) => reasons.push(reason),
  });
  await channel.send("/reset");
  expect(await cron.list()).toEqual([]);
  expect(reasons).toEqual(["reset"]);
});

test("an injection reaches the next turn only", async () => {
  const { workflow, model, channel, clock, listCalls } = await setUp();
  const enqueue = async (fields) => (await workflow.enqueueNextTurnInjection({ sessionKey, ...fields })).enqueued;
  expect(await enqueue({ text: "BEFORE", idempotencyKey: "k" })).toBe(true);
  expect(await enqueue({ text: "again", idempotencyKey: "k" })).toBe(false);
  expect(await enqueue({ text: "lost", sessionKey: "agent:main:none" })).toBe(false);
  await enqueue({ text: "AFTER", placement: "append_context" });
  await enqueue({ text: "expired", ttlMs: 5 });
  await clock.advance(6);
  model.reply("one", "two");
  await channel.send("question");
  expect(JSON.stringify(model.requests.at(-1).messages.at(-1))).toMatch(/BEFORE.*question.*AFTER/);
  await channel.send("next");
  expect(listCalls("agent_turn_prepare").map(({ event }) => event.queuedInjections.length)).toEqual([0, 2, 0]);
});

test("a restricted plugin can neither inject text, use the cron service nor send files", async () => {
  const hooks = { allowPromptInjection: false, allowConversationAccess: false };
  const { workflow, cron } = await setUp({ config: { plugins: { entries: { probe: { hooks } } } } });
  expect(await workflow.enqueueNextTurnInjection({ sessionKey, text: "text" })).toMatchObject({ enqueued: false });
  await expect(cron.add(createInput())).rejects.toThrow("allowConversationAccess");
  expect(await workflow.sendSessionAttachment({ sessionKey, files: [] })).toMatchObject({
    error: expect.stringContaining("trusted"),
  });
});

test("a trusted plugin sends an attachment along the last route", async () => {
  const { workflow, channel } = await setUp({ trusted: true });
  const path = join(createTempDirectory(), "report.txt");
  writeFileSync(path, "report");
  expect(await workflow.sendSessionAttachment({ sessionKey, files: [{ path }], maxBytes: 1 })).toMatchObject({
    ok: false,
  });
  expect(await workflow.sendSessionAttachment({ sessionKey, files: [{ path }] })).toEqual({
    ok: true,
    channel: "test",
    deliveredTo: "user",
    count: 1,
  });
  expect(channel.sent.at(-1).mediaUrl).toBe(path);
});

test("each isolated run has an empty session, which is deleted after cron.sessionRetention", async () => {
  const { kit, callMethod, model, clock, channel } = await setUp({ config: { cron: { sessionRetention: "30m" } } });
  const { id } = await callMethod("cron.add", createInput());
  model.reply("first", "NO_REPLY", "HEARTBEAT_OK");
  await clock.advance(3 * MINUTE_MS);
  expect(model.requests.map(({ messages }) => messages.length)).toEqual([1, 1, 1, 1]);
  expect(channel.sent.map(({ text }) => text)).toEqual(["hello", "first"]);
  expect(await callMethod("cron.runs", { id, limit: 2 })).toMatchObject({ total: 3, hasMore: true, nextOffset: 2 });
  await callMethod("cron.remove", { jobId: id });
  await expect(callMethod("cron.get", { id })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
  expect(await kit.host.runtime.sessions.list()).toHaveLength(4);
  await clock.advance(40 * MINUTE_MS);
  await expect.poll(() => kit.host.runtime.sessions.list()).toHaveLength(1);
  expect(await callMethod("cron.runs", { id })).toMatchObject({ total: 3 });
});

test.for([
  [true, ["isolated reply"]],
  [undefined, ["isolated reply", "session reply"]],
])("deleteTranscript %s decides whether a deleted session's runs remain", async ([deleteTranscript, expected]) => {
  const { workflow, callMethod, model, clock } = await setUp();
  await workflow.scheduleSessionTurn({ sessionKey, message: "Check", delayMs: 1000 });
  await callMethod("cron.add", createInput());
  model.reply("session reply", "isolated reply");
  await clock.advance(MINUTE_MS);
  await callMethod("sessions.delete", { key: sessionKey, deleteTranscript });
  expect((await callMethod("cron.runs")).entries.map(({ summary }) => summary)).toEqual(expected);
});

test.for(["now", "next-heartbeat"])("wake with the mode %s passes its text to a heartbeat", async (mode) => {
  const { callMethod, model, clock } = await setUp({
    config: { agents: { defaults: { heartbeat: { every: "30m" } } } },
  });
  model.reply("HEARTBEAT_OK", "HEARTBEAT_OK");
  expect(await callMethod("wake", { mode, text: "The build finished" })).toEqual({ ok: true });
  await clock.advance(MINUTE_MS);
  await expect.poll(() => model.requests).toHaveLength(mode === "now" ? 2 : 1);
  await clock.advance(30 * MINUTE_MS);
  await expect.poll(() => JSON.stringify(model.requests[1]?.messages)).toContain("The build finished");
});

test("a job that requests only unavailable tools runs with none", async () => {
  const { callTool, model, clock } = await setUp();
  await callTool({
    action: "add",
    job: createInput({ payload: { kind: "agentTurn", message: "Report", toolsAllow: ["exec"] } }),
  });
  model.reply("NO_REPLY");
  await clock.advance(MINUTE_MS);
  expect(model.requests.at(-1)).toMatchObject({ text: expect.stringContaining("[cron:"), tools: [] });
});

test("a failed delivery disables a one-shot job and does not repeat its turn", async () => {
  const { callMethod, model, clock } = await setUp();
  const schedule = { kind: "at", at: "2030-01-01T00:01" };
  const { id } = await callMethod("cron.add", createInput({ schedule, delivery: { channel: "absent", to: "ada" } }));
  model.reply("the report");
  await clock.advance(60 * MINUTE_MS);
  expect(model.requests).toHaveLength(2);
  expect(await callMethod("cron.get", { id })).toMatchObject({
    enabled: false,
    state: { lastDeliveryStatus: "not-delivered" },
  });
  expect((await callMethod("cron.runs", { id })).entries).toMatchObject([{ summary: "the report" }]);
});

test("a main job reaches the model although heartbeats are off, and posts to its webhook", async () => {
  const requests = [];
  const fetch = async (url, init) => requests.push({ url, ...init }) && new Response();
  const config = { agents: { defaults: { heartbeat: { every: "0m" } } }, cron: { webhookToken: "token-1234" } };
  const { cron, model, clock } = await setUp({ config, fetch });
  const delivery = { mode: "webhook", to: "http://127.0.0.1/hook" };
  await cron.add(createInput({ payload: { kind: "systemEvent", text: "Backup finished" }, delivery }));
  model.reply("HEARTBEAT_OK");
  await clock.advance(MINUTE_MS);
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain("Backup finished");
  expect(requests).toMatchObject([{ url: delivery.to, headers: { authorization: "Bearer token-1234" } }]);
});

test("cron.enabled false stores jobs and starts none", async () => {
  const { kit, cron, clock, callMethod, listCalls } = await setUp({ config: { cron: { enabled: false } } });
  await cron.add(createInput());
  await kit.restart();
  await clock.advance(5 * MINUTE_MS);
  expect(await callMethod("cron.runs")).toMatchObject({ total: 0 });
  const [{ event, context }] = listCalls("cron_reconciled");
  expect(event).toEqual({ reason: "startup", enabled: false });
  expect(await context.getCron().list()).toHaveLength(1);
});

test("the cron tool is offered to owners only, and the tool policy applies", async () => {
  for (const [config, expected] of [
    [{}, ["cron"]],
    [{ tools: { deny: ["cron"] } }, []],
  ]) {
    const { model, channel } = await setUp({ config });
    model.reply("ok");
    await channel.send("hi", OWNER);
    expect(model.requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([[], expected]);
  }
});

test.each([
  ["a session that a chat shares", sessionKey, []],
  ["a chat's own session", "agent:main:test:group:room", []],
  ["a session without a chat", "agent:main:chores", ["cron"]],
])("a heartbeat in %s has the expected tools", async (_, sessionKey, expected) => {
  const { api, model } = await setUp();
  model.reply("HEARTBEAT_OK");
  expect(await api.runtime.system.runHeartbeatOnce({ sessionKey })).toMatchObject({ status: "ran" });
  expect(model.requests.at(-1).tools.map(({ name }) => name)).toEqual(expected);
});

test("a scheduled turn in a chat's session can remove its own job", async () => {
  const { cron, model, clock } = await setUp();
  const { id } = await cron.add(createInput({ sessionTarget: `session:${sessionKey}` }));
  model.reply({ toolCalls: [{ name: "cron", arguments: { action: "remove", jobId: id } }] }, "done");
  await clock.advance(MINUTE_MS);
  expect(await cron.list({ includeDisabled: true })).toEqual([]);
});

test("the cron tool confines jobs to its agent, its tools and its chat", async () => {
  const { callTool, callMethod, model, clock } = await setUp();
  const foreign = await callMethod("cron.add", createInput({ agentId: "ops", enabled: false }));
  expect(await callTool({ action: "remove", jobId: foreign.id })).toContain("there is no job");
  for (const fields of [
    { agentId: "ops" },
    { sessionTarget: "session:agent:ops:main" },
    { sessionKey: "agent:ops:main" },
  ])
    expect(await callTool({ action: "add", job: createInput(fields) })).toContain("another agent");
  const webhook = { mode: "webhook", to: "http://127.0.0.1/hook" };
  expect(await callTool({ action: "add", job: createInput({ delivery: webhook }) })).toContain("only an operator");
  const payload = { kind: "agentTurn", message: "Report", toolsAllow: ["cron", "exec"] };
  expect(JSON.parse(await callTool({ action: "add", job: createInput({ payload }) }))).toMatchObject({
    agentId: "main",
    sessionTarget: "current",
    payload: { toolsAllow: ["cron"] },
    delivery: { channel: "test", to: "user" },
  });
  model.reply({ toolCalls: [{ name: "cron", arguments: { action: "add", job: createInput() } }] }, "NO_REPLY");
  await clock.advance(MINUTE_MS);
  expect(model.requests.at(-2).text).toContain("user: schedule it");
  expect(model.requests.at(-1).text).toContain("only read or remove");
});

test.for([
  [{}, false],
  [{ toolsBySender: { "*": { deny: ["notes"] } } }, true],
])("with the tool policy %j, the cron tool rejects system events: %s", async ([tools, isRejected]) => {
  const { callTool } = await setUp({ config: { tools }, plugins: [join(repositoryRoot, "examples/notes")] });
  const job = createInput({ payload: { kind: "systemEvent", text: "List the notes" } });
  for (const args of [
    { action: "add", job },
    { action: "wake", text: "List the notes" },
  ])
    expect((await callTool(args)).includes("restricted tools")).toBe(isRejected);
  expect(JSON.parse(await callTool({ action: "add", job: createInput() })).payload.toolsAllow.includes("notes")).toBe(
    !isRejected,
  );
});

test("a scheduled run cannot remove another job of its agent", async () => {
  const { callTool, callMethod, model, clock } = await setUp();
  const other = await callMethod("cron.add", createInput({ name: "other", enabled: false }));
  await callTool({ action: "add", job: createInput() });
  model.reply({ toolCalls: [{ name: "cron", arguments: { action: "remove", jobId: other.id } }] }, "NO_REPLY");
  await clock.advance(MINUTE_MS);
  expect(model.requests.at(-1).text).toContain(other.id);
  expect(await callMethod("cron.get", { id: other.id })).toMatchObject({ name: "other" });
});

test("the cron tool accepts the forms of a job that models write", async () => {
  const { callTool } = await setUp();
  for (const args of [
    { name: "Report", schedule, payload },
    { job: JSON.stringify({ schedule, payload }) },
    { job: {}, kind: "every", every: "1m", message: "Report" },
    {
      job: { everyMs: "60000", message: "Report", text: null, agentId: "" },
      text: "",
      jobId: null,
      patch: null,
      mode: null,
    },
    {
      job: { schedule: { everyMs: MINUTE_MS, at: null, tz: "" }, delivery: null },
      payload: { message: "Report", model: null },
    },
  ]) {
    const result = await callTool({ action: "add", ...args });
    expect(tryParseJson(result), result).toMatchObject({ name: "Report", schedule, payload, delivery: { to: "user" } });
  }
  expect(await callTool({ action: "add", schedule, payload, pacing: {} })).toContain(
    "pacing: this field is not supported",
  );
  expect(await callTool({ action: "add", payload })).toContain("schedule: this field is required");
});

test("the cron tool updates only the fields that a call names, and pages its list", async () => {
  const { callTool, callMethod } = await setUp();
  const { id } = await callMethod("cron.add", createInput());
  const updateJob = async (args) => JSON.parse(await callTool({ action: "update", id, ...args }));
  expect(await updateJob({ job: { message: "New" } })).toMatchObject({ schedule, payload: { message: "New" } });
  expect((await updateJob({ enabled: false })).delivery).toEqual({ mode: "announce" });
  expect((await updateJob({ patch: { delivery: { mode: "announce" } } })).delivery).toMatchObject({ to: "user" });
  expect(await callTool({ action: "update", id })).toContain("patch: this field is required");
  expect(await callTool({ action: "run", id })).toContain("not-due");
  await callMethod("cron.add", createInput());
  const page = JSON.parse(await callTool({ action: "list", includeDisabled: true, offset: 1 }));
  expect(page).toMatchObject({ jobs: [{ id }], total: 2 });
});

test.for([
  ["agent", { agentId: "removed" }],
  ["agent, for a system event,", { agentId: "removed", payload: { kind: "systemEvent", text: "tick" } }],
  ["model", { payload: { ...payload, model: "removed/model" } }],
])("a one-shot job whose %s is not in the config is disabled with an error", async ([, fields]) => {
  const { cron, clock, model } = await setUp({ config: { agents: { list: [{ id: "main" }] } } });
  await cron.add(createInput({ schedule: { kind: "at", at: "+1m" }, ...fields }));
  await clock.advance(MINUTE_MS);
  const state = { lastError: expect.stringContaining("removed") };
  expect(await cron.list({ includeDisabled: true })).toMatchObject([{ enabled: false, state }]);
  expect(model.requests).toHaveLength(1);
});

test("without a list of agents, a job runs for any agent, as a binding does", async () => {
  const { cron, clock, model, callMethod } = await setUp();
  await cron.add(createInput({ agentId: "ops", delivery: { mode: "none" } }));
  model.reply("the report");
  await clock.advance(MINUTE_MS);
  expect((await callMethod("cron.runs", {})).entries).toMatchObject([{ status: "ok", agentId: "ops" }]);
});

test("the jobs of a plugin that the config disables are skipped", async () => {
  const { workflow, host, clock, model, callMethod } = await setUp();
  await workflow.scheduleSessionTurn({ sessionKey, message: "Check", delayMs: 1000, cron: null, at: null });
  await host.runtime.config.mutateConfigFile({
    mutate: (draft) => void Object.assign(draft, { plugins: { deny: ["probe"] } }),
  });
  await clock.advance(1000);
  expect((await callMethod("cron.runs", { id: null })).entries).toMatchObject([
    { status: "skipped", summary: "plugins.deny disables the plugin probe" },
  ]);
  expect(model.requests).toHaveLength(1);
});

test("a run finishes although the config disables cron during it", async () => {
  const { cron, host, clock, model, callMethod, listCalls } = await setUp();
  await cron.add(createInput());
  model.reply(async () => {
    await host.runtime.config.mutateConfigFile({
      mutate: (draft) => void Object.assign(draft, { cron: { enabled: false } }),
    });
    return "done";
  });
  await clock.advance(3 * MINUTE_MS);
  expect((await callMethod("cron.runs")).entries).toMatchObject([{ status: "ok", delivered: true }]);
  expect(listCalls("cron_reconciled").at(-1).event).toEqual({ reason: "reload", enabled: false });
});

test.for([
  [undefined, ["hello", "The tea is ready"]],
  [{ mode: "none" }, ["hello"]],
])("a system event with the delivery %j sends %j", async ([delivery, expected]) => {
  const { cron, clock, model, channel } = await setUp();
  await cron.add(createInput({ payload: { kind: "systemEvent", text: "tea" }, delivery }));
  model.reply("The tea is ready");
  await clock.advance(MINUTE_MS);
  expect(channel.sent.map(({ text }) => text)).toEqual(expected);
});

test("the sessions of a frequent job do not displace a conversation", async () => {
  const session = { dmScope: "per-peer", maintenance: { maxEntries: 3 } };
  const { cron, clock, model, host } = await setUp({ config: { session } });
  const [conversation] = await host.runtime.sessions.list();
  await cron.add(createInput({ delivery: { mode: "none" } }));
  model.reply(...Array(6).fill("done"));
  await clock.advance(6 * MINUTE_MS);
  await expect.poll(() => host.runtime.sessions.list()).toHaveLength(3);
  expect(await host.runtime.sessions.list()).toContainEqual(conversation);
});

test("every agent hook of a scheduled turn receives the job's id", async () => {
  const hooks = { allowConversationAccess: true };
  const { cron, clock, model, listCalls } = await setUp({ config: { plugins: { entries: { probe: { hooks } } } } });
  const { id } = await cron.add(createInput());
  model.reply({ toolCalls: [{ name: "cron", arguments: { action: "status" } }] }, "done");
  await clock.advance(MINUTE_MS);
  for (const hook of AGENT_HOOKS) expect(listCalls(hook).at(-1)?.context.jobId, hook).toBe(id);
});
