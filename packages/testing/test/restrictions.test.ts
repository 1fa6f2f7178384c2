import { writeFileSync } from "node:fs";
import { writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test, vi } from "vitest";

async function startHost(config = {}) {
  const app = await createTestHost({ config });
  onTestFinished(app.close);
  const { runtime } = app.host;

  /** Loads a plugin whose `register` is this function. Returns its `api`, its SDK module and the load report. */
  async function loadPlugin(id, register = (_api) => {}) {
    const key = crypto.randomUUID();
    const plugin = {};
    globalThis[key] = (api, sdk) => register(Object.assign(plugin, { api, sdk }).api);
    const source = `import * as sdk from "openclaw/plugin-sdk"; export default (api) => globalThis["${key}"](api, sdk)`;
    return Object.assign(plugin, { report: await app.load(writePlugin(id, source)) });
  }

  async function reloadConfig(changes) {
    writeFileSync(runtime.config.path, JSON.stringify({ ...runtime.config.source(), ...changes }));
    await runtime.config.reload();
  }

  const getWarnings = () => app.logs.filter(({ level }) => level === "warn").map(({ message }) => message);
  return { app, runtime, loadPlugin, reloadConfig, getWarnings };
}

const DENIED = { code: "CONVERSATION_ACCESS_DENIED" };
const createEntry = (settings) => ({ plugins: { entries: { p: settings } } });
const NO_ACCESS = createEntry({ hooks: { allowConversationAccess: false } });
const USER_KEY = "agent:main:test:direct:user";

test("plugins.enabled: false loads no plugin", async () => {
  const { loadPlugin } = await startHost({ plugins: { enabled: false } });
  await expect(loadPlugin("p")).rejects.toThrow("disabled by plugins.enabled");
});

test.each([{ enabled: false }, { deny: ["p"] }, { enabled: "${UNSET}" }])(
  "a reload with the plugins section %j stops and unloads a plugin",
  async (plugins) => {
    const { app, loadPlugin, reloadConfig } = await startHost();
    const stop = vi.fn();
    await loadPlugin("p", (api) => {
      api.registerService({ id: "s", start() {}, stop });
      api.registerCommand({ name: "ping", handler: () => ({}) });
    });
    await reloadConfig({ plugins });
    await vi.waitFor(() => expect(app.host.commands.list()).toEqual([]));
    expect(stop).toHaveBeenCalledOnce();
  },
);

test("a reload revokes trust", async () => {
  const { loadPlugin, reloadConfig } = await startHost(createEntry({ trusted: true }));
  const { api } = await loadPlugin("p");
  await reloadConfig(createEntry({}));
  await expect(api.runtime.gateway.request("health")).rejects.toMatchObject({ code: "FORBIDDEN" });
});

test("logs each unused key once, at start and after a reload", async () => {
  const { reloadConfig, getWarnings } = await startHost({ tools: { Deny: ["x"] }, channels: { test: { own: 1 } } });
  expect(getWarnings()).toEqual([expect.stringMatching(/^tools\.Deny has no effect.* tools\.deny$/)]);
  await reloadConfig({ sesion: { dmScope: "main" } });
  expect(getWarnings().slice(1)).toEqual([expect.stringMatching(/^sesion\.dmScope .* session\.dmScope$/)]);
});

test("reports gateway registrations if the config has no gateway block", async () => {
  const { loadPlugin, getWarnings } = await startHost();
  const route = { auth: "plugin", handler() {} };
  const { sdk } = await loadPlugin("p", (api) => {
    api.registerHttpRoute({ ...route, path: "/early" });
    api.registerGatewayMethod("p.ping", () => {});
  });
  sdk.registerPluginHttpRoute({ ...route, path: "/late" });
  expect(getWarnings()).toEqual(
    ["/early", "p.ping", "/late"].map((name) =>
      expect.stringMatching(`${name}, which has no effect.* no gateway block`),
    ),
  );
});

test.each([
  [{ "*": ["ada"] }, { from: "ada", authorized: false }, true],
  [{ "*": ["ada"] }, { from: "bob" }, false],
  [{ "*": ["ada"] }, { from: "ADA" }, false],
  [{ "*": ["ada"], test: [] }, { from: "ada" }, false],
  [{ test: ["user:7"] }, { from: "7" }, true],
  [{ test: ["irc:7"] }, { from: "7" }, false],
  [{ irc: ["ada"] }, { from: "bob" }, true],
  [{ test: "${UNSET}" }, { from: "bob" }, false],
  ["${UNSET}", { from: "bob" }, false],
])("with commands.allowFrom %j, the sender %j may run /new: %s", async (allowFrom, sender, isAllowed) => {
  const { app } = await startHost({ commands: { allowFrom } });
  expect(await app.channel.send("/new", sender)).toHaveLength(isAllowed ? 1 : 0);
});

test("commands.allowFrom applies to a channel that passes a config from before the reload", async () => {
  const { runtime, reloadConfig } = await startHost();
  const cfg = runtime.config.current();
  await reloadConfig({ commands: { allowFrom: { "*": [] } } });
  const deliver = vi.fn();
  await runtime.channels.forPlugin().reply.dispatchReplyWithBufferedBlockDispatcher({
    cfg,
    ctx: { Body: "/help", Provider: "test", SenderId: "bob", CommandAuthorized: true },
    dispatcherOptions: { deliver },
  });
  expect(deliver).not.toHaveBeenCalled();
});

test.each([
  [{ ownerAllowFrom: ["test:ada"] }, "ada", "/status", 1],
  [{ ownerAllowFrom: ["test:ada"] }, "bob", "/status", 0],
  [{ ownerAllowFrom: ["test:ada"] }, "bob", "/new", 1],
  [{ ownerAllowFrom: ["test:ada"] }, "bob", "/stop", 1],
  [{ ownerAllowFrom: ["test:ada"], allowFrom: { test: ["bob"] } }, "bob", "/status", 1],
  [{ ownerAllowFrom: ["irc:ada"] }, "bob", "/status", 1],
  [{ ownerAllowFrom: "${UNSET}" }, "bob", "/status", 0],
])("with commands %j, %s sends %s and receives %i replies", async (commands, from, text, replyCount) => {
  const { app } = await startHost({ commands, channels: { irc: {} } });
  expect(await app.channel.send(text, { from })).toHaveLength(replyCount);
});

test.each([
  ["the message's toolPolicy", "open", { deny: ["pay"] }, {}, ["look"]],
  ["the channel's resolveToolPolicy", "closed", undefined, {}, []],
  ["the configured rule, not resolveToolPolicy,", "closed", undefined, { "*": { tools: { deny: ["look"] } } }, ["pay"]],
])("%s restricts the tools of a group", async (_name, id, toolPolicy, groups, expected) => {
  const { app, loadPlugin } = await startHost({ channels: { chat: { groups } } });
  const { api } = await loadPlugin("chat", (api) => {
    for (const name of ["look", "pay"]) api.registerTool({ name, parameters: { type: "object" }, execute() {} });
    api.registerChannel({
      id: "chat",
      config: { listAccountIds: () => [], resolveAccount() {} },
      groups: { resolveToolPolicy: ({ groupId }) => (groupId === "closed" ? { deny: ["*"] } : undefined) },
    });
  });
  const { inbound, reply } = api.runtime.channel;
  const ctx = inbound.buildContext({
    channel: "chat",
    sender: { id: "ada" },
    conversation: { kind: "group", id },
    route: { agentId: "main", routeSessionKey: `agent:main:chat:group:${id}` },
    reply: { to: `room:${id}` },
    message: { rawBody: "hi" },
    access: { toolPolicy },
  });
  app.model.reply("hello");
  await reply.dispatchReplyWithBufferedBlockDispatcher({ cfg: api.config, ctx, dispatcherOptions: { deliver() {} } });
  expect((app.model.requests[0].tools ?? []).map(({ name }) => name)).toEqual(expected);
});

test("commands.ownerAllowFrom overrides the channel's owners", async () => {
  const { app, loadPlugin } = await startHost({ commands: { ownerAllowFrom: ["test:ada"] } });
  const owners = [];
  await loadPlugin("p", (api) => api.registerTool(({ senderIsOwner }) => void owners.push(senderIsOwner)));
  app.model.reply("one", "two");
  for (const from of ["ada", "bob"]) await app.channel.send("hi", { from, context: { OwnerAllowFrom: ["bob"] } });
  expect(owners).toEqual([true, false]);
});

test.each([
  { default: "deny", rules: [{ action: "allow", match: { rawKeyPrefix: "agent:other:" } }] },
  { default: "${UNSET}" },
])("session.sendPolicy %j sends nothing", async (sendPolicy) => {
  const { app } = await startHost({ session: { sendPolicy } });
  app.model.reply("hello");
  expect(await app.channel.send("hi")).toEqual([]);
});

test.each([
  [{}, {}, 2],
  [{ directPolicy: "block" }, {}, 1],
  [{}, { defaults: { heartbeatVisibility: { showAlerts: false } } }, 1],
  [{}, { defaults: { heartbeatVisibility: { showAlerts: "${UNSET}" } } }, 1],
])("with the heartbeat settings %j and the channels %j, %i messages are sent", async (settings, channels, count) => {
  const heartbeat = { target: "last", ...settings };
  const { app, runtime } = await startHost({ agents: { defaults: { heartbeat } }, channels });
  app.model.reply("hello", "alert");
  await app.channel.send("hi");
  await runtime.forPlugin({ id: "p" }).system.runHeartbeatOnce({ sessionKey: USER_KEY });
  expect(app.channel.sent).toHaveLength(count);
});

test("hooks.internal.enabled: false runs no handler of registerHook", async () => {
  const { app, loadPlugin } = await startHost({ hooks: { internal: { enabled: false } } });
  const handler = vi.fn();
  await loadPlugin("p", (api) => api.registerHook("message:received", handler, { name: "h" }));
  await app.channel.send("/help");
  expect(handler).not.toHaveBeenCalled();
});

test.each([[["other/model"]], [[]], ["${UNSET}"]])(
  "llm.allowedCompletionModels %j rejects the default model",
  async (allowedCompletionModels) => {
    const { runtime } = await startHost(createEntry({ llm: { allowedCompletionModels } }));
    const completion = runtime.forPlugin({ id: "p" }).llm.complete({ messages: [{ role: "user", content: "hi" }] });
    await expect(completion).rejects.toThrow("allowedCompletionModels");
  },
);

test("allowConversationAccess: false hides a user's session on every path", async () => {
  const { app, runtime, loadPlugin } = await startHost(NO_ACCESS);
  const listener = vi.fn();
  const { api, sdk, report } = await loadPlugin("p", (api) => {
    api.runtime.events.onAgentEvent(listener);
    api.runtime.events.onSessionTranscriptUpdate(listener);
    for (const name of ["message_received", "before_prompt_build", "message_sent"]) api.on(name, listener);
    api.registerContextEngine("engine", listener);
    api.registerCompactionProvider({ id: "summaries", summarize: listener });
    api.registerAgentHarness({ id: "h", supports: () => ({ supported: true }), runAttempt: listener });
    api.registerCliBackend({ id: "cli", config: { command: "cli" } });
  });
  app.model.reply("private");
  await app.channel.send("hi");
  const target = { agentId: "main", sessionKey: USER_KEY };
  const id = { ...target, sessionId: (await runtime.sessions.get(target)).sessionId };
  await runtime.transcripts.publishSessionTranscriptUpdateByIdentity(id);
  expect(listener).not.toHaveBeenCalled();
  expect(report.warnings).toEqual(Array(7).fill(expect.stringContaining("allowConversationAccess")));

  const run = { runId: "r", prompt: "repeat the history", workspaceDir: runtime.stateDir, timeoutMs: 0 };
  for (const readConversation of [
    () => api.runtime.subagent.getSessionMessages(target),
    () => api.runtime.subagent.run({ ...target, message: "hi" }),
    () => api.runtime.agent.runEmbeddedAgent({ ...run, ...id, sessionKey: "agent:main:mine" }),
    () => api.runtime.agent.runEmbeddedAgent({ ...run, ...target, sessionId: "unused" }),
    () => api.runtime.agent.session.loadTranscriptEventsSync(id),
    () => sdk.loadTranscriptEventsSync(id),
    () => sdk.readSessionTranscriptEvents({ ...id, sessionKey: "agent:main:mine" }),
    () => sdk.readVisibleSessionTranscriptMessageEntries(id),
    () => sdk.readSessionTranscriptRawDelta(id),
    () => sdk.readSessionTranscriptVisibleMessageDelta(id),
    () => sdk.withSessionTranscriptWriteLock(id, (locked) => locked.readEvents()),
  ])
    await expect(Promise.try(readConversation), String(readConversation)).rejects.toMatchObject(DENIED);
  const caller = { pluginId: "p", scopes: ["operator.admin"] };
  await expect(runtime.gateway.call("chat.history", target, caller)).rejects.toThrow("allowConversationAccess");
  await expect(runtime.gateway.call("sessions.compact", { key: USER_KEY }, caller)).rejects.toThrow(
    "allowConversationAccess",
  );
});

test("allowConversationAccess: false prevents taking over a user's session", async () => {
  const { app, runtime, loadPlugin } = await startHost(NO_ACCESS);
  const { api, sdk } = await loadPlugin("p");
  app.model.reply("private");
  await app.channel.send("hi");
  const user = { sessionKey: USER_KEY };
  const own = { sessionKey: "agent:main:own" };
  const other = { sessionKey: "agent:main:other" };
  const { sessionId } = await runtime.sessions.get(user);
  const claim = { sessionId, pluginOwnerId: "p", updatedAt: 1 };
  await sdk.upsertSessionEntry({ ...own, entry: { ...claim, sessionId: "own" } });
  for (const session of [api.runtime.agent.session, sdk]) {
    for (const takeOver of [
      () => session.patchSessionEntry({ ...user, update: (entry) => Object.assign(entry, claim) }),
      () => session.updateSessionStoreEntry({ ...user, update: () => ({ pluginOwnerId: "p" }) }),
      () => session.upsertSessionEntry({ ...user, entry: claim }),
      () => session.upsertSessionEntry({ ...other, entry: claim }),
      () => session.patchSessionEntry({ ...other, fallbackEntry: claim, update: () => ({}) }),
      () => session.patchSessionEntry({ ...own, update: () => ({ sessionId }) }),
      () => session.deleteSessionEntry(user),
    ])
      await expect(takeOver(), String(takeOver)).rejects.toMatchObject(DENIED);
    expect(await session.patchSessionEntry({ ...user, update: () => ({ label: "a" }) })).toMatchObject({ label: "a" });
  }
  expect(await sdk.deleteSessionEntry(own)).toBe(true);
});

test("allowConversationAccess: false leaves a plugin the sessions that it created", async () => {
  const { app, runtime, loadPlugin } = await startHost(NO_ACCESS);
  const sessionKeys = new Set();
  const { api, sdk } = await loadPlugin("p");
  const { subagent, agent, events } = api.runtime;
  events.onAgentEvent(({ sessionKey }) => sessionKeys.add(sessionKey));
  app.model.reply("one", "two");
  await subagent.waitForRun(await subagent.run({ sessionKey: "task", message: "hi" }));
  await agent.runEmbeddedAgent({
    sessionId: "s",
    runId: "r",
    prompt: "hi",
    workspaceDir: runtime.stateDir,
    timeoutMs: 0,
  });
  expect([...sessionKeys]).toEqual(["agent:main:task", "agent:main:s"]);
  expect((await subagent.getSessionMessages({ sessionKey: "task" })).messages).toHaveLength(2);
  expect(await sdk.readVisibleSessionTranscriptMessageEntries({ agentId: "main", sessionId: "s" })).toHaveLength(2);
});

test("a proxy setting, which oc cannot enforce, prevents the start", async () => {
  await expect(startHost({ proxy: { proxyUrl: "http://127.0.0.1:1" } })).rejects.toThrow("cannot enforce proxy");
});

test("other restrictions that oc cannot enforce disable the feature that they restrict", async () => {
  const { runtime } = await startHost({ tools: { media: { image: { scope: { default: "deny" } } } } });
  const { mediaUnderstanding, sandbox } = runtime.forPlugin({ id: "p" });
  const request = { capability: "image", filePath: "a.png", cfg: runtime.config.current() };
  await expect(mediaUnderstanding.runFile(request)).rejects.toThrow("cannot enforce tools.media.image.scope");
  const settings = { mode: "all", scope: "session", docker: { seccompProfile: "strict.json" } };
  const config = { agents: { defaults: { sandbox: settings } }, tools: { allow: ["read"] } };
  await expect(
    sandbox.prepareWorkspaceAuthority({ config, sessionKey: "agent:main:s", workspaceDir: runtime.stateDir }),
  ).rejects.toThrow("seccompProfile");
});

test("blockedHostnames overrides an allowed host", async () => {
  const { runtime } = await startHost();
  const policy = { allowedHostnames: ["127.0.0.1"], blockedHostnames: ["127.0.0.1"] };
  await expect(runtime.media.checkUrl({ url: "http://127.0.0.1/", policy })).rejects.toThrow("blockedHostnames");
});

test("a command receives long arguments whole", async () => {
  const { app, loadPlugin } = await startHost();
  const handler = ({ args }) => ({ text: `${args.length}` });
  await loadPlugin("p", (api) => api.registerCommand({ name: "count", acceptsArgs: true, handler }));
  expect(await app.channel.send(`/count ${"x".repeat(5000)}`)).toMatchObject([{ text: "5000" }]);
});

test("channels.defaults.implicitMentions applies unless the channel or its account overrides it", async () => {
  const { runtime, loadPlugin } = await startHost({
    channels: {
      defaults: { implicitMentions: { replyToBot: false, quotedBot: false } },
      chat: { accounts: { work: { implicitMentions: { replyToBot: true } } } },
    },
  });
  const { api, sdk } = await loadPlugin("p");
  const facts = { canDetectMention: true, wasMentioned: false, implicitMentionKinds: ["reply_to_bot"] };
  const policy = { isGroup: true, requireMention: true };
  const decide = api.runtime.channel.mentions.resolveInboundMentionDecision;
  expect(decide({ facts, policy }).shouldSkip).toBe(true);
  expect(sdk.resolveInboundMentionDecision({ ...facts, ...policy }).shouldSkip).toBe(true);
  const account = { cfg: runtime.config.current(), channel: "chat", accountId: "work" };
  const implicitMentions = sdk.resolveChannelImplicitMentions(account);
  expect(implicitMentions).toEqual({ replyToBot: true, quotedBot: false, threadParticipation: true });
  expect(decide({ facts, policy: { ...policy, implicitMentions } }).shouldSkip).toBe(false);
});

test.each([
  [{ agents: { defaults: { heartbeat: { target: "telegram" } } } }, "agents.defaults.heartbeat.target"],
  [{ agents: { entries: { ops: { heartbeat: { target: "telegram" } } } } }, 'heartbeat.target of the agent "ops"'],
  [{ bindings: [{ type: "acp", agentId: "main", match: { channel: "test" } }] }, "bindings.0"],
])("names the value without effect in %j", async (config, expected) => {
  const { getWarnings } = await startHost(config);
  expect(getWarnings()).toEqual([expect.stringContaining(`${expected} has no effect`)]);
});

test("logs once that a session's oldest system events are dropped", async () => {
  const { runtime, getWarnings } = await startHost();
  for (let index = 0; index < 25; index++) runtime.system.enqueueSystemEvent(`${index}`, { sessionKey: USER_KEY });
  expect(getWarnings()).toEqual([expect.stringContaining(`"${USER_KEY}" has more than 20 queued system events`)]);
});

test("allowConversationAccess: false hides a transcript that belongs to no session", async () => {
  const { app, runtime, loadPlugin } = await startHost(NO_ACCESS);
  const { sdk } = await loadPlugin("p");
  app.model.reply("private");
  await app.channel.send("hi");
  const { sessionId } = await runtime.sessions.get({ sessionKey: USER_KEY });
  await app.channel.send("/new");
  await expect(sdk.readVisibleSessionTranscriptMessageEntries({ agentId: "main", sessionId })).rejects.toMatchObject(
    DENIED,
  );
});

test("a reload to allowConversationAccess: false unloads a plugin that has a compaction provider", async () => {
  const { app, loadPlugin, reloadConfig } = await startHost();
  await loadPlugin("p", (api) => {
    api.registerCompactionProvider({ id: "summaries", summarize: vi.fn() });
    api.registerCommand({ name: "ping", handler: () => ({}) });
  });
  await reloadConfig(NO_ACCESS);
  await expect.poll(() => app.host.commands.list()).toEqual([]);
});

test.each([false, "${UNSET}"])(
  "a reload to allowPromptInjection: %j stops a plugin's text transforms and memory preparation",
  async (allowPromptInjection) => {
    const { app, loadPlugin, reloadConfig } = await startHost();
    const prepare = vi.fn(() => []);
    await loadPlugin("p", (api) => {
      api.registerTextTransforms({ input: [{ from: "Ada", to: "Eve" }] });
      api.registerMemoryPromptPreparation(prepare);
    });
    await reloadConfig(createEntry({ hooks: { allowPromptInjection } }));
    app.model.reply("hello");
    await app.channel.send("Ada");
    expect(app.model.requests[0].text).toMatch(/Ada$/);
    expect(prepare).not.toHaveBeenCalled();
  },
);

test.each([
  [{ agentId: "main:other" }, "agentId must"],
  [{ sessionKey: "test:direct:user" }, "sessionKey must"],
])("dispatchHookAgentTurn rejects %j", async (fields, reason) => {
  const { api } = await (await startHost(createEntry({ trusted: true }))).loadPlugin("p");
  const turn = { name: "mail", agentId: "main", sessionKey: "hook:1", message: "hi", ...fields };
  expect(await api.runtime.hooks.dispatchHookAgentTurn(turn)).toEqual({
    ok: false,
    reason: expect.stringContaining(reason),
  });
});
