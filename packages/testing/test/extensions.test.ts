import { writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { createPayCall, createTextResult, SESSION_KEY, setUp } from "./setup.ts";

const POLICY_CONTRACT = { trustedToolPolicies: ["limit"] };
const MIDDLEWARE_CONTRACT = { agentToolResultMiddleware: ["openclaw"] };
const withHookSettings = (hooks) => ({ plugins: { entries: { probe: { hooks } } } });
const withPolicy = (evaluate) => (api) => api.registerTrustedToolPolicy({ id: "limit", description: "", evaluate });
const readHistory = (kit) => kit.host.runtime.agent.readMessages({ sessionKey: SESSION_KEY });

test("a policy's params replace the arguments for later policies, the hooks and the tool", async () => {
  const { loadPlugin, callPay, payments } = await setUp();
  const received = [];
  const recordParams = ({ params }) => void received.push(params);
  await loadPlugin("hook", (api) => api.on("before_tool_call", recordParams, { priority: 9 }));
  await loadPlugin(
    "first",
    withPolicy(() => ({ allow: true, params: { amount: 5 } })),
    POLICY_CONTRACT,
  );
  await loadPlugin("second", withPolicy(recordParams), POLICY_CONTRACT);
  await callPay({ amount: 9, tip: 1 });
  expect(received).toEqual([{ amount: 5 }, { amount: 5 }]);
  expect(payments).toEqual([{ amount: 5 }]);
});

test.each([
  [() => ({ allow: false, reason: "too much" }), "too much"],
  [() => ({ block: true, blockReason: "closed" }), "closed"],
  [() => Promise.reject(new Error("bug")), 'A tool policy of plugin "probe" failed'],
  [() => ({ requireApproval: { title: "Pay?", description: "" } }), "The user denied this tool call"],
])("a policy blocks the call: %s", async (evaluate, text) => {
  const { kit, loadPlugin, callPay, payments } = await setUp();
  await loadPlugin("probe", withPolicy(evaluate), POLICY_CONTRACT);
  kit.approvals.decide("deny");
  expect(await callPay()).toMatchObject({ isError: true, ...createTextResult(text) });
  expect(payments).toEqual([]);
});

test("before_tool_call does not run for a call that a policy has blocked", async () => {
  const { loadPlugin, callPay, payments } = await setUp();
  const events = [];
  await loadPlugin("hook", (api) => api.on("before_tool_call", (event) => void events.push(event)));
  await loadPlugin(
    "probe",
    withPolicy(() => ({ block: true })),
    POLICY_CONTRACT,
  );
  await callPay();
  expect(events).toEqual([]);
  expect(payments).toEqual([]);
});

test.each([
  [{}, {}, /contracts\./, 2],
  [{ allowPromptInjection: false }, { ...POLICY_CONTRACT, ...MIDDLEWARE_CONTRACT }, /textTransforms/, 1],
  [{ allowConversationAccess: false }, { ...POLICY_CONTRACT, ...MIDDLEWARE_CONTRACT }, /entries\.probe\.hooks/, 3],
])("the config %j and the manifest %j restrict registrations", async (hooks, contracts, pattern, warningCount) => {
  const { loadPlugin } = await setUp(withHookSettings(hooks));
  const register = (api) => {
    withPolicy(() => {})(api);
    api.registerAgentToolResultMiddleware(() => {});
    api.registerTextTransforms({ input: [{ from: "a", to: "b" }] });
  };
  const { report } = await loadPlugin("probe", register, contracts);
  expect(report.warnings).toEqual(Array(warningCount).fill(expect.stringMatching(pattern)));
});

test("the load report names each call that has no effect", async () => {
  const { loadPlugin } = await setUp();
  const { api, report } = await loadPlugin("probe", (api) => {
    api.registerWorkerProvider({});
    api.on("trusted_tool_policy", () => {});
    api.registerHook("agent:made-up", () => {}, { name: "legacy" });
    api.registerToolMetadata({ toolName: "pay", risk: "high" });
  });
  expect(report.warnings.join("\n")).toMatch(/registerWorkerProvider.*\n.*Unknown hook.*\n.*agent:made-up.*$/);
  expect(report.registered.toolMetadata).toEqual(["pay"]);
  expect(() => api.registerGatewayAccessPolicy({})).toThrow("does not support api.registerGatewayAccessPolicy");
  expect(api.runtimeSource).toBe(api.source);
  await expect(api.runtime.worktrees.create({})).rejects.toMatchObject({ code: "PLUGIN_SDK_UNSUPPORTED" });
});

test("assertInvocationCurrent throws after the tool call is aborted", async () => {
  const { kit, loadPlugin } = await setUp();
  const started = Promise.withResolvers();
  const create = ({ assertInvocationCurrent }) => ({
    name: "guarded",
    parameters: { type: "object" },
    execute: () => new Promise(() => started.resolve(assertInvocationCurrent)),
  });
  await loadPlugin("guard", (api) => api.registerTool({ contextVersion: 2, create }, { name: "guarded" }));
  kit.model.reply({ toolCalls: [{ name: "guarded", arguments: {} }] });
  const turn = kit.channel.send("go");
  const assertInvocationCurrent = await started.promise;
  expect(assertInvocationCurrent).not.toThrow();
  await kit.channel.send("/stop");
  await turn;
  expect(assertInvocationCurrent).toThrow();
});

test("middleware rewrites results and errors in order, for the model and the transcript", async () => {
  const { kit, loadPlugin, callPay } = await setUp();
  const register = (api) => {
    for (const [from, to] of [
      ["4111", "X"],
      ["X", "****"],
    ])
      api.registerAgentToolResultMiddleware(({ result }) => ({
        result: createTextResult(result.content[0].text.replace(from, to)),
      }));
    api.registerAgentToolResultMiddleware(() => {});
  };
  await loadPlugin("probe", register, MIDDLEWARE_CONTRACT);
  expect(await callPay()).toMatchObject({ isError: false, ...createTextResult("paid with card ****") });
  expect(await callPay({ amount: -1 })).toMatchObject({ isError: true, ...createTextResult("card **** is invalid") });
  expect(JSON.stringify((await readHistory(kit)).map(({ content }) => content))).not.toContain("4111");
});

test.each([() => Promise.reject(new Error("bug")), () => ({ result: { content: [{ type: "text" }] } }), () => ({})])(
  "failing middleware withholds the result: %s",
  async (middleware) => {
    const { loadPlugin, callPay } = await setUp();
    await loadPlugin("probe", (api) => api.registerAgentToolResultMiddleware(middleware), MIDDLEWARE_CONTRACT);
    expect(await callPay()).toMatchObject({ isError: true, ...createTextResult(expect.stringContaining("withheld")) });
  },
);

test("before_agent_finalize revises once for each key, and only the accepted reply is sent and stored", async () => {
  const { kit, loadPlugin } = await setUp(withHookSettings({ allowConversationAccess: true }));
  const handler = vi.fn(() => ({ action: "revise", reason: "Too long", retry: { instruction: "Shorten it" } }));
  await loadPlugin("probe", (api) => api.on("before_agent_finalize", handler));
  kit.model.reply("draft", "final");
  expect(await kit.channel.send("hi")).toMatchObject([{ text: "final" }]);
  expect(kit.model.requests[1].text).toBe("Too long\n\nShorten it");
  expect(handler.mock.calls.map(([event]) => event)).toMatchObject([
    { lastAssistantMessage: "draft", stopHookActive: false },
    { lastAssistantMessage: "final", stopHookActive: true },
  ]);
  expect(await readHistory(kit)).toMatchObject([{ role: "user" }, createTextResult("final")]);
});

test.each([
  [[{ action: "revise", reason: "Again" }], 4],
  [[{ action: "revise" }], 1],
  [[{ action: "revise", reason: "Again" }, { action: "finalize" }], 1],
])("before_agent_finalize with %j makes %i requests", async (results, requestCount) => {
  const { kit, loadPlugin } = await setUp(withHookSettings({ allowConversationAccess: true }));
  await loadPlugin("probe", (api) => results.map((result) => api.on("before_agent_finalize", () => result)));
  kit.model.reply("1", "2", "3", "4", "5");
  expect(await kit.channel.send("hi")).toMatchObject([{ text: String(requestCount) }]);
});

test("reply_dispatch replaces commands and the model, and its replies pass the outbound hooks", async () => {
  const { kit, loadPlugin } = await setUp();
  await loadPlugin("probe", (api) => {
    api.on("message_sending", ({ content }) => ({ content: `${content}!` }));
    api.on("reply_dispatch", ({ ctx }, { dispatcher }) => {
      if (ctx.Body !== "/help") return undefined;
      return {
        handled: true,
        queuedFinal: dispatcher.sendFinalReply({ text: "mine" }),
        counts: dispatcher.getQueuedCounts(),
      };
    });
  });
  expect(await kit.channel.send("/help")).toMatchObject([{ text: "mine!" }]);
  kit.model.reply("model");
  expect(await kit.channel.send("hi")).toMatchObject([{ text: "model!" }]);
});

test("a subagent reports its progress, and a hook selects the chat of its reply", async () => {
  const { kit, loadPlugin, callPay } = await setUp();
  await callPay();
  const progress = [];
  const { api } = await loadPlugin("probe", (api) => {
    api.on("subagent_progress", (event) => progress.push(event));
    api.on("subagent_delivery_target", () => ({ origin: { channel: "test" } }));
    api.on("subagent_delivery_target", () => ({ origin: { channel: "test", to: "ops" } }));
  });
  kit.model.reply("report");
  await api.runtime.subagent.waitForRun(
    await api.runtime.subagent.run({ sessionKey: "job", message: "go", deliver: true }),
  );
  expect(kit.channel.sent.at(-1)).toEqual({ to: "ops", text: "report" });
  expect(progress).toMatchObject([
    { phase: "started", requester: { to: "user" } },
    { phase: "ended", outcome: "ok" },
  ]);
});

test("text transforms apply to requests, replies, streams and tool arguments", async () => {
  const { kit, loadPlugin, payments } = await setUp();
  const transforms = { input: [{ from: "Ada", to: "P1" }], output: [{ from: /P1/g, to: "Ada" }] };
  await loadPlugin("probe", (api) => api.registerTextTransforms(transforms));
  kit.model.reply(createPayCall({ payee: "P1" }), "Paid P1");
  expect(await kit.channel.send("Ada, Ada")).toMatchObject([{ text: "Paid Ada" }]);
  expect(kit.model.requests[0].text).toMatch(/P1, P1$/);
  expect(JSON.stringify(kit.model.requests[1].messages)).not.toContain("Ada");
  expect(payments).toEqual([{ payee: "Ada" }]);
  expect(kit.events.filter(({ stream }) => stream === "assistant")).toMatchObject([{ data: { text: "Paid Ada" } }]);
});

test("extension state reaches policies and sessions.list, survives a restart, and is removed by a reset", async () => {
  const { kit, loadPlugin, callPay } = await setUp();
  const cleanups = [];
  const register = (api) => {
    const cleanup = (context) => cleanups.push(context);
    api.session.state.registerSessionExtension({ namespace: "mode", project: ({ state }) => state.isLocked, cleanup });
    withPolicy((_, { getSessionExtension }) => ({ allow: !getSessionExtension("mode")?.isLocked }))(api);
  };
  await loadPlugin("probe", register, POLICY_CONTRACT);
  await callPay();
  const id = { key: SESSION_KEY, pluginId: "probe", namespace: "mode" };
  const invalidPatches = [
    {},
    { value: 1, unset: true },
    { value: 1, namespace: "other" },
    { value: 1, key: "missing" },
    { value: "x".repeat(262_144) },
  ];
  for (const fields of invalidPatches)
    await expect(kit.callGateway("sessions.pluginPatch", { ...id, ...fields })).rejects.toMatchObject({
      code: "INVALID_REQUEST",
    });
  await kit.callGateway("sessions.pluginPatch", { ...id, value: { isLocked: true } });

  await kit.restart();
  expect((await kit.callGateway("sessions.list")).sessions[0].pluginExtensions).toEqual([
    { pluginId: "probe", namespace: "mode", value: true },
  ]);
  expect((await callPay()).isError).toBe(true);
  await kit.host.runtime.agent.enqueueInjection("probe", { sessionKey: SESSION_KEY, text: "stale" });
  await kit.channel.send("/new");
  expect((await callPay()).isError).toBe(false);
  expect(JSON.stringify(kit.model.requests.at(-1))).not.toContain("stale");
  await kit.callGateway("sessions.delete", { key: SESSION_KEY });
  expect(cleanups).toEqual([
    { reason: "restart" },
    { reason: "reset", sessionKey: SESSION_KEY },
    { reason: "delete", sessionKey: SESSION_KEY },
  ]);
});

test("cleanups also run for a session that the store deletes directly", async () => {
  const { kit, loadPlugin, callPay } = await setUp();
  const cleanup = vi.fn();
  await loadPlugin("probe", (api) => api.registerRuntimeLifecycle({ id: "cache", cleanup }));
  await callPay();
  await kit.host.runtime.sessions.deleteSessionEntry({ agentId: "main", sessionKey: SESSION_KEY });
  await vi.waitFor(() =>
    expect(cleanup).toHaveBeenCalledExactlyOnceWith({ reason: "delete", sessionKey: SESSION_KEY }),
  );
});

test("sessions.list hides extension state from a plugin without conversation access", async () => {
  const { kit, loadPlugin, callPay } = await setUp(withHookSettings({ allowConversationAccess: false }));
  await loadPlugin("owner", (api) => api.registerSessionExtension({ namespace: "mode" }));
  await callPay();
  await kit.callGateway("sessions.pluginPatch", { key: SESSION_KEY, pluginId: "owner", namespace: "mode", value: 1 });
  expect(
    (await kit.callGateway("sessions.list", {}, { pluginId: "probe" })).sessions[0].pluginExtensions,
  ).toBeUndefined();
});

test("a session action checks its scopes and schema", async () => {
  const { kit, loadPlugin } = await setUp();
  await loadPlugin("probe", ({ session: { controls } }) => {
    const handler = ({ payload }) => ({ result: payload.toFixed(1) });
    controls.registerSessionAction({
      id: "format",
      schema: { type: "number" },
      requiredScopes: ["operator.approvals"],
      handler,
    });
    controls.registerSessionAction({ id: "fail", handler });
    controls.registerControlUiDescriptor({ id: "panel", surface: "session", label: "Panel" });
  });
  const callAction = (actionId, payload, scope) =>
    kit
      .callGateway("plugins.sessionAction", { pluginId: "probe", actionId, payload }, { scopes: [`operator.${scope}`] })
      .catch(({ code }) => code);
  expect(await callAction("format", 1, "approvals")).toEqual({ ok: true, result: "1.0" });
  expect(await callAction("format", 1, "write")).toBe("FORBIDDEN");
  expect(await callAction("format", "1", "admin")).toBe("INVALID_REQUEST");
  expect(await callAction("fail", null, "read")).toBe("FORBIDDEN");
  expect(await callAction("fail", null, "write")).toBe("UNAVAILABLE");
  expect(await callAction("missing", null, "write")).toBe("UNAVAILABLE");
  expect((await kit.callGateway("plugins.uiDescriptors")).descriptors).toEqual([
    { id: "panel", surface: "session", label: "Panel", pluginId: "probe" },
  ]);
});

test("run context is private, and lasts until the subscriptions have handled the end of the run", async () => {
  const { kit, loadPlugin, callPay } = await setUp();
  const { api: otherApi } = await loadPlugin("other", () => {});
  const values = [];
  const { api } = await loadPlugin("probe", (api) =>
    api.agent.events.registerAgentEventSubscription({
      id: "watch",
      streams: ["lifecycle"],
      async handle({ runId, data }, { setRunContext, getRunContext }) {
        if (data.phase === "start") {
          setRunContext("count", { value: 1 });
          values.push(otherApi.runContext.getRunContext({ runId, namespace: "count" }));
          api.agent.events.emitAgentEvent({ runId, stream: "probe.note", data: 7 });
          return;
        }
        await new Promise(setImmediate);
        values.push(getRunContext("count"));
      },
    }),
  );
  await callPay();
  await vi.waitFor(() => expect(values).toEqual([undefined, { value: 1 }]));
  const { runId, ...event } = kit.events.find(({ stream }) => stream === "probe.note");
  expect(event).toMatchObject({ seq: 2, sessionKey: SESSION_KEY, data: { value: 7, pluginId: "probe" } });
  await expect.poll(() => api.getRunContext({ runId, namespace: "count" })).toBeUndefined();
  expect(api.setRunContext({ runId, namespace: "count", value: 2 })).toBe(false);
  expect(api.emitAgentEvent({ runId: "own", stream: "probe", data: {} })).toEqual({ emitted: true, stream: "probe" });
  expect(api.emitAgentEvent({ runId: "own", stream: "probe2", data: {} }).emitted).toBe(false);
});

test("a plugin cannot emit on a host stream, or subscribe to conversations that it may not read", async () => {
  const { loadPlugin, callPay } = await setUp(withHookSettings({ allowConversationAccess: false }));
  const { api } = await loadPlugin("lifecycle", () => {});
  expect(api.emitAgentEvent({ runId: "own", stream: "lifecycle", data: {} }).emitted).toBe(false);
  const handle = vi.fn();
  await loadPlugin("probe", (api) => api.registerAgentEventSubscription({ id: "watch", handle }));
  await callPay();
  expect(handle).not.toHaveBeenCalled();
});

test("disabling a plugin aborts its signal and runs its cleanups once, even if one fails", async () => {
  const { kit, loadPlugin } = await setUp();
  const calls = [];
  await loadPlugin("probe", ({ lifecycle }) => {
    lifecycle.onDispose(() => calls.push(`disposed ${lifecycle.signal.aborted}`));
    lifecycle.onDispose(() => calls.push("removed"))();
    lifecycle.registerRuntimeLifecycle({ id: "broken", cleanup: () => Promise.reject(new Error("bug")) });
    lifecycle.registerRuntimeLifecycle({ id: "pool", cleanup: ({ reason }) => calls.push(reason) });
  });
  writeFileSync(kit.host.runtime.config.path, JSON.stringify({ plugins: { entries: { probe: { enabled: false } } } }));
  await kit.host.runtime.config.reload();
  await kit.close();
  expect(calls).toEqual(["disable", "disposed true"]);
  expect(kit.logs).toContainEqual({ level: "warn", message: "The cleanup of broken of the plugin probe failed: bug" });
});

test("registerHook receives the message, command, session and gateway events", async () => {
  const { kit, loadPlugin } = await setUp();
  const received = [];
  await loadPlugin("probe", (api) => {
    const events = [
      "message:transcribed",
      "message:preprocessed",
      "command:stop",
      "session:patch",
      "gateway:shutdown",
      "gateway:pre-restart",
    ];
    api.registerHook(events, ({ action }) => received.push(action), { name: "all" });
    api.registerSessionExtension({ namespace: "mode" });
  });
  kit.model.reply("ok");
  await kit.channel.send("hi", { context: { Transcript: "hi" } });
  await kit.channel.send("/stop");
  await kit.callGateway("sessions.pluginPatch", {
    key: SESSION_KEY,
    pluginId: "probe",
    namespace: "mode",
    unset: true,
  });
  await kit.restart();
  await kit.close();
  expect(received).toEqual(["transcribed", "preprocessed", "stop", "patch", "shutdown", "pre-restart", "shutdown"]);
});
