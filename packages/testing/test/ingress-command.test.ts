import { writePlugin } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { SESSION_KEY, setUp } from "./setup.ts";

const TURN = { message: "Hello", sessionKey: SESSION_KEY, messageChannel: "voice", allowModelOverride: false };

/** Loads the plugin `voice` with the config `entry`. It has a channel, and a tool factory that records its contexts. */
async function setUpVoice(entry = {}) {
  const fixture = await setUp({ plugins: { entries: { voice: entry } } });
  const sent = [];
  const contexts = [];
  const channel = {
    id: "voice",
    capabilities: { chatTypes: ["direct"] },
    config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) },
    outbound: { sendText: async (message) => ({ channel: "voice", messageId: String(sent.push(message)) }) },
  };
  const { api, report } = await fixture.loadPlugin(
    "voice",
    (api) => {
      api.registerChannel({ plugin: channel });
      api.registerTool((context) => void contexts.push(context), { name: "probe" });
    },
    { tools: ["probe"] },
  );
  function runCommand(options?) {
    fixture.kit.model.reply("Hi");
    return api.runtime.agent.runCommandFromIngress({ ...TURN, ...options }, console);
  }
  return { ...fixture, api, report, runCommand, sent, contexts };
}

test("runCommandFromIngress continues the session with its options, and delivers nothing by default", async () => {
  const { kit, runCommand, sent, contexts, report } = await setUpVoice();
  kit.model.reply("First");
  await kit.channel.send("Earlier");
  const options = { accountId: "work", extraSystemPrompt: "Speak briefly", toolsAllow: ["pay"], runId: "call-1" };
  expect(await runCommand(options)).toMatchObject({ payloads: [{ text: "Hi" }], meta: { aborted: false } });
  const request = kit.model.requests.at(-1);
  expect(request.messages).toHaveLength(3);
  expect(JSON.stringify(request)).toContain("Speak briefly");
  expect(request.tools.map(({ name }) => name)).toEqual(["pay"]);
  expect(contexts.at(-1)).toMatchObject({ messageChannel: "voice", agentAccountId: "work", senderIsOwner: false });
  expect(kit.events.at(-1).runId).toBe("call-1");
  expect(sent).toEqual([]);
  expect(report.warnings).toEqual([]);
  await runCommand({ toolsAllow: [] });
  expect(kit.model.requests.at(-1).tools ?? []).toEqual([]);
  await expect(runCommand({ abortSignal: AbortSignal.abort() })).rejects.toMatchObject({ code: "AGENT_ABORTED" });
});

test.each([
  [true, "voice", true, true],
  [false, "voice", true, false],
  [true, "test", true, false],
  [true, undefined, true, false],
  [true, "voice", "yes", false],
  [true, "voice", undefined, false],
])(
  "trusted %s, messageChannel %s and senderIsOwner %s make an owner: %s",
  async (trusted, messageChannel, senderIsOwner, expected) => {
    const { runCommand, contexts, report } = await setUpVoice({ trusted });
    await runCommand({ messageChannel, senderIsOwner });
    expect(contexts.at(-1).senderIsOwner).toBe(expected);
    expect(report.warnings.join().includes("ignores senderIsOwner")).toBe(senderIsOwner === true && !expected);
  },
);

test("an unloaded plugin has no owner's authority", async () => {
  const { kit, api, runCommand } = await setUpVoice({ trusted: true });
  const listToolNames = () => kit.model.requests.at(-1).tools.map(({ name }) => name);
  await runCommand({ senderIsOwner: true });
  expect(listToolNames()).toContain("cron");
  await api.runtime.config.mutateConfigFile({
    mutate: (config) => void Object.assign(config.plugins.entries.voice, { enabled: false }),
  });
  await vi.waitUntil(() => api.lifecycle.signal.aborted);
  await runCommand({ senderIsOwner: true });
  expect(listToolNames()).not.toContain("cron");
});

test("the SDK's agentCommandFromIngress never has an owner's authority", async () => {
  const { kit, contexts } = await setUpVoice();
  const source = `import { agentCommandFromIngress } from "openclaw/plugin-sdk/agent-runtime";
    export default (api) => {
      api.registerChannel({ plugin: { id: "own", config: { listAccountIds: () => [], resolveAccount: () => ({}) } } });
      api.registerGatewayMethod("run", ({ params }) => agentCommandFromIngress(params));
    };`;
  const report = await kit.load(writePlugin("sdk", source), { trusted: true });
  expect(report.registered.channels).toEqual(["own"]);
  kit.model.reply("Hi");
  const result = await kit.callGateway("run", { ...TURN, messageChannel: "own", senderIsOwner: true });
  expect(result.payloads).toEqual([{ text: "Hi" }]);
  expect(contexts.at(-1).senderIsOwner).toBe(false);
});

test("a model override requires the option and the plugin's permission", async () => {
  const denied = await setUpVoice();
  for (const choice of [
    { model: "scripted/other" },
    { provider: "scripted" },
    { modelFallbacksOverride: ["scripted/other"] },
  ])
    await expect(denied.runCommand({ ...choice, allowModelOverride: true })).rejects.toThrow(
      "subagent.allowModelOverride",
    );

  const { kit, runCommand } = await setUpVoice({
    subagent: { allowModelOverride: true, allowedModels: ["scripted/other"] },
  });
  await expect(runCommand({ model: "scripted/other" })).rejects.toMatchObject({ code: "LLM_MODEL_OVERRIDE_DENIED" });
  await expect(runCommand({ model: "scripted/third", allowModelOverride: true })).rejects.toMatchObject({
    code: "LLM_MODEL_NOT_ALLOWED",
  });
  expect(kit.model.requests).toEqual([]);
  expect((await runCommand({ model: "scripted/other", allowModelOverride: true })).meta.agentMeta.model).toBe("other");
});

test("conversation access and session ownership apply", async () => {
  const restricted = await setUpVoice({ hooks: { allowConversationAccess: false } });
  restricted.kit.model.reply("First");
  await restricted.kit.channel.send("Private");
  await expect(restricted.runCommand()).rejects.toMatchObject({ code: "CONVERSATION_ACCESS_DENIED" });
  expect((await restricted.runCommand({ sessionKey: "own" })).payloads).toHaveLength(1);

  const { runCommand, loadPlugin } = await setUpVoice();
  const { api } = await loadPlugin("owner", () => {});
  const entry = { sessionId: "locked", updatedAt: 1, pluginOwnerId: "owner", modelSelectionLocked: true };
  await api.runtime.agent.session.upsertSessionEntry({ sessionKey: SESSION_KEY, entry });
  await expect(runCommand()).rejects.toMatchObject({ code: "SESSION_NOT_OWNER" });
});

test("deliver sends the reply to the named recipient, or to a last route on the same channel", async () => {
  const { kit, runCommand, sent } = await setUpVoice();
  await expect(runCommand({ deliver: true })).rejects.toThrow("deliver requires");
  await kit.channel.send("Earlier", { from: "ada" });
  const requestCount = kit.model.requests.length;
  await expect(runCommand({ deliver: true })).rejects.toThrow("deliver requires");
  await expect(runCommand({ deliver: true, channel: "test", accountId: "work" })).rejects.toThrow("deliver requires");
  expect(kit.model.requests).toHaveLength(requestCount);

  await runCommand({ deliver: true, to: "room", threadId: "7" });
  expect(sent).toMatchObject([{ to: "room", threadId: "7", text: "Hi" }]);
  await runCommand({ deliver: true, replyChannel: "test" });
  expect(kit.channel.sent.slice(1)).toEqual([{ to: "ada", text: "Hi" }]);
});

test("an unsupported option is reported, and one that restricts rejects, as does invalid input", async () => {
  const { kit, runCommand, report } = await setUpVoice();
  for (const options of [{ disableMessageTool: true }, { sessionEffects: "internal" }, { transcriptMessage: "full" }])
    await expect(runCommand(options)).rejects.toMatchObject({
      code: "PLUGIN_SDK_UNSUPPORTED",
      message: expect.stringContaining(Object.keys(options)[0]),
    });
  for (const options of [{ message: undefined }, { sessionKey: " " }, { timeout: "soon" }])
    await expect(runCommand(options)).rejects.toMatchObject({ code: "AGENT_INVALID_INPUT" });
  expect(kit.model.requests).toEqual([]);
  await runCommand({ verbose: "on", sessionEffects: "visible", cwd: undefined, timeout: "30" });
  expect(report.warnings).toEqual([expect.stringContaining("verbose"), expect.stringContaining("sessionEffects")]);
});
