import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

const FILE_NAMES = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md"];

async function setUp({ files = {}, defaults = {}, config = {}, plugins = [] } = {}) {
  const workspace = createTempDirectory({ ...Object.fromEntries(FILE_NAMES.map((name) => [name, "text"])), ...files });
  const kit = await createTestHost({
    plugins,
    config: { ...config, agents: { defaults: { workspace, ...defaults } } },
  });
  onTestFinished(kit.close);
  async function getSystemPrompt(params?) {
    kit.model.reply("ok");
    await kit.host.runtime.agent.run({ sessionKey: "agent:main:main", prompt: "hi", ...params });
    return kit.model.requests.at(-1).system;
  }
  return { ...kit, getSystemPrompt };
}

test.each([
  [{}, 6],
  [{ sessionKey: "agent:main:irc:group:room" }, 5],
  [{ sessionKey: "agent:main:channel:news" }, 5],
  [{ groupId: "room" }, 5],
  [{ chatType: "channel" }, 5],
  [{ sessionKey: "agent:main:cron:job" }, 4],
  [{ sessionKey: "agent:main:subagent:a" }, 1],
])("a run with %j receives the first %i workspace files", async (params, fileCount) => {
  const { getSystemPrompt } = await setUp();
  expect((await getSystemPrompt(params)).match(/\w+\.md/g)).toEqual(FILE_NAMES.slice(0, fileCount));
});

test("MEMORY.md is omitted if only the session entry has the chat type group", async () => {
  const { host, getSystemPrompt } = await setUp();
  await getSystemPrompt();
  const target = { agentId: "main", sessionKey: "agent:main:main" };
  await host.runtime.sessions.patchSessionEntry({ ...target, update: () => ({ chatType: "group" }) });
  expect(await getSystemPrompt()).not.toContain("MEMORY.md");
});

test("MEMORY.md is omitted from a run that a group's turn starts", async () => {
  const source = `export default (api) => api.registerTool({ name: "ask", parameters: {}, async execute() {
    const workspaceDir = api.config.agents.defaults.workspace;
    await api.runtime.agent.runEmbeddedAgent({ sessionId: "inner", runId: "r", prompt: "hi", workspaceDir });
    return { content: [] };
  } })`;
  const { model, channel } = await setUp({ plugins: [writePlugin("p", source)] });
  model.reply({ toolCalls: [{ name: "ask" }] }, "inner", "outer");
  await channel.send("hi", { group: "room" });
  expect(model.requests.map(({ system }) => system.match(/\w+\.md/g).at(-1))).toEqual(Array(3).fill("BOOTSTRAP.md"));
});

test("a long file loses its middle, within the limits for a file and for the sum", async () => {
  const files = { "AGENTS.md": `start ${"雪".repeat(9999)}end`, "SOUL.md": "abcdefgh" };
  const { getSystemPrompt } = await setUp({ files, defaults: { bootstrapMaxChars: 16, bootstrapTotalMaxChars: 20 } });
  expect(await getSystemPrompt()).toMatch(/start 雪{6}\n\[.*\]\n雪end\n\n## SOUL.md\n\nabc\n\[.*\]\nh$/);
});

const writeMemoryPlugin = (id, body, kind?) =>
  writePlugin(
    id,
    `import * as sdk from "openclaw/plugin-sdk/core"; export default { kind: ${JSON.stringify(kind)}, register(api) { ${body} } }`,
  );

test("the capability's lines come first, then the others by plugin id", async () => {
  const { getSystemPrompt, host, logs } = await setUp({
    config: { memory: { citations: "on" }, plugins: { entries: { e: { hooks: { allowPromptInjection: false } } } } },
    plugins: [
      writeMemoryPlugin(
        "z",
        `api.registerTool({ name: "recall", execute() {} });
        api.registerMemoryCapability({ sdk, promptBuilder: (p) => [\`z \${p.availableTools.has("recall")} \${p.citationsMode}\`] })`,
        "memory",
      ),
      writeMemoryPlugin("b", 'api.registerMemoryPromptSupplement(() => ["b"])'),
      writeMemoryPlugin("a", "api.registerMemoryPromptPreparation(async (p) => [p.agentSessionKey])"),
      writeMemoryPlugin("c", 'api.registerMemoryCapability({ promptBuilder: () => ["c"] })'),
      writeMemoryPlugin("d", 'api.registerMemoryPromptSupplement(() => { throw new Error("no index") })'),
      writeMemoryPlugin("e", 'api.registerMemoryPromptSupplement(() => ["e"])'),
    ],
  });
  const expected = "z true on\nagent:main:main\nb";
  expect(await getSystemPrompt()).toContain(`\n\n${expected}\n\n`);
  expect(logs.filter(({ level }) => level === "warn").map(({ message }) => message)).toEqual([
    expect.stringContaining("contracts.tools"),
    expect.stringContaining("promptBuilder of the memory capability has no effect"),
    expect.stringContaining("plugin d: no index"),
    expect.stringContaining("plugins.entries.e.hooks.allowPromptInjection"),
  ]);
  const params = { availableTools: new Set(["recall"]), citationsMode: "on", agentSessionKey: "agent:main:main" };
  expect(host.memory.get("z").sdk.buildMemorySystemPromptAddition(params)).toBe(expected);
});

test("a preparation that hangs is omitted after 15 seconds", async () => {
  const body = `const { promise, resolve } = Promise.withResolvers();
    api.registerMemoryCapability({ promise });
    api.registerMemoryPromptPreparation(() => new Promise(() => resolve()))`;
  const { getSystemPrompt, host, clock, logs } = await setUp({ plugins: [writeMemoryPlugin("slow", body)] });
  const running = getSystemPrompt();
  await host.memory.get("slow").promise;
  await clock.advance(15_000);
  await running;
  expect(logs.map(({ message }) => message)).toContainEqual(expect.stringContaining("plugin slow: it timed out"));
});

test("MEMORY.md is omitted if only the dispatched message has the chat type group", async () => {
  const { host, model } = await setUp();
  model.reply("ok");
  await host.runtime.forPlugin({ id: "p" }).channel.reply.dispatchReplyWithBufferedBlockDispatcher({
    ctx: { Body: "hi", SessionKey: "agent:main:main", ChatType: "group" },
    cfg: host.runtime.config.current(),
    dispatcherOptions: { deliver: async () => {} },
  });
  expect(model.requests[0].system.match(/\w+\.md/g)).toEqual(FILE_NAMES.slice(0, 5));
});
