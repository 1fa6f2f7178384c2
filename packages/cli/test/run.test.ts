import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createRuntime } from "@oc/runtime";
import {
  createTempDirectory,
  describeEngines,
  findFreePort,
  formatChatChunk,
  repositoryRoot,
  runNode,
  startModelServer,
  startNode,
  writePlugin,
} from "@oc/test-kit";
import { expect, test } from "vitest";

const runArgs = [join(repositoryRoot, "packages/cli/src/main.ts"), "run"];
const notes = join(repositoryRoot, "examples/notes");
const runChat = (input, env, plugin = notes) => runNode([...runArgs, "--chat", plugin], { input, env });

test("chats with no model set up, and keeps notes between runs", async () => {
  const env = { OPENCLAW_STATE_DIR: createTempDirectory() };
  expect(await runChat("/note buy milk\r\n\nhello \x1b[2J", env)).toEqual({
    code: 0,
    stdout: "Saved: buy milk\n[offline model] You said: hello [2J\n",
    stderr: expect.stringMatching(/^No model .* OPENAI_API_KEY.*\n$/),
  });
  expect((await runChat("/notes\n", env)).stdout).toBe("1. buy milk\n");
});

test("prints a streamed reply once when a footer is appended to it", async () => {
  const model = await startModelServer("Hello there");
  const env = { OPENCLAW_STATE_DIR: createTempDirectory({ "openclaw.json": model.config }) };
  const { stdout } = await runChat("/usage tokens\nhi\n", env);
  expect(stdout).toMatch(/^Usage footer set to tokens\.\nHello there\n\nUsage: \d+ tokens in, \d+ out\n$/);
});

test("a line that cannot be routed is reported as an error", async () => {
  const env = { OPENCLAW_STATE_DIR: createTempDirectory({ "openclaw.json": { agents: { list: [] } } }) };
  expect(await runChat("hello\n", env)).toMatchObject({ code: 1, stderr: expect.stringContaining("agents is empty") });
});

describeEngines((engine) => {
  test("a chat that has ended leaves no queue in the listing", async () => {
    const database = await engine.create();
    const stateDir = createTempDirectory();
    const url = engine.name === "postgres" ? database.location : undefined;
    const env = { OPENCLAW_STATE_DIR: stateDir, OC_DATABASE_URL: url };
    expect((await runChat("/note buy milk\n", env)).stdout).toBe("Saved: buy milk\n");
    await using runtime = createRuntime({ stateDir, env: {}, database: url && database.open() });
    await runtime.forPlugin({ id: "chat" }).state.openChannelIngressQueue().enqueue("id", "text");
    expect((await runtime.ingressQueues.listQueues()).map(({ channelId }) => channelId)).toEqual(["chat"]);
  });

  test("takes a prompt through a tool call and a keyed write to a reply, and stores the transcript", async () => {
    const model = await startModelServer(
      { toolCalls: [{ name: "notes", arguments: { add: "call Ada" } }] },
      "Noted, I will remember.",
    );
    const stateDir = createTempDirectory({ "openclaw.json": model.config });
    const shared = engine.name === "postgres" ? await engine.create() : undefined;
    const env = { OPENCLAW_STATE_DIR: stateDir, OC_DATABASE_URL: shared?.location };

    expect(await runChat("remember to call Ada\n/notes\n", env)).toEqual({
      code: 0,
      stdout: "Noted, I will remember.\n1. call Ada\n",
      stderr: "",
    });
    expect(model.requests[0]).toMatchObject({
      headers: { authorization: "Bearer mock-secret-key" },
      body: { model: "model", tools: [{ function: { name: "notes" } }, { function: { name: "cron" } }] },
    });
    expect(model.requests[1].body.messages.at(-1)).toMatchObject({
      role: "tool",
      content: expect.stringContaining("call Ada"),
    });

    const runtime = createRuntime({ stateDir, database: shared?.open(), env: {} });
    const sessionKey = "agent:main:main";
    const { sessionId } = runtime.sessions.getSessionEntry({ sessionKey });
    const events = await runtime.transcripts.readSessionTranscriptEvents({ sessionKey, sessionId });
    await runtime.close();
    expect(events.map(({ type, message }) => message?.role ?? type)).toEqual([
      "session",
      "user",
      "assistant",
      "toolResult",
      "assistant",
    ]);
  });
});

test("streams a reply, and on Ctrl-C stops its services and exits", async () => {
  const model = await startModelServer((response) => response.write(formatChatChunk({ content: "Once upon" })));
  const plugin = writePlugin(
    "p",
    'export default (api) => api.registerService({ id: "s", start() { setInterval(() => {}, 1000) }, stop: () => console.log("stopped") })',
  );
  const { child, output, exited } = startNode([...runArgs, "--chat", plugin], {
    env: { OPENCLAW_STATE_DIR: createTempDirectory({ "openclaw.json": model.config }) },
  });
  child.stdin.write("tell me a story\n");
  await expect.poll(() => output.stdout).toBe("Once upon");
  child.kill("SIGINT");
  expect(await exited).toEqual({ code: 0, stdout: "Once upon\nstopped\n", stderr: "" });
});

test("survives a plugin's uncaught exception, and shuts down despite a command that hangs", async () => {
  const source = `export default (api) => api.registerCommand({ name: "hang", handler() {
    setTimeout(() => { throw new Error("boom") });
    return new Promise(() => {});
  } })`;
  const { child, output, exited } = startNode([...runArgs, "--chat", writePlugin("p", source)], {
    env: { OPENCLAW_STATE_DIR: createTempDirectory() },
  });
  child.stdin.write("/hang\n");
  await expect.poll(() => output.stderr).toMatch(/Uncaught error in the plugin p: Error: boom\n/);
  child.kill("SIGTERM");
  expect((await exited).code).toBe(1);
});

test("without --chat, runs until SIGTERM", async () => {
  const { child, output, exited } = startNode([...runArgs, notes], {
    env: { OPENCLAW_STATE_DIR: createTempDirectory() },
  });
  await expect.poll(() => output.stderr).toContain("oc is running");
  child.kill("SIGTERM");
  expect((await exited).code).toBe(0);
});

test.each([
  ["a state directory that cannot be written", { state: "in the way" }, /Cannot create the database .*oc\.sqlite/],
  ["a file that is not a database", { "state/oc.sqlite": "my diary" }, /oc\.sqlite: file is not a database/],
  ["a config with a syntax error", { "openclaw.json": "{\n  a: ,\n}" }, /openclaw\.json has a syntax error.*line 2/],
  [
    "an unreachable PostgreSQL",
    { "openclaw.json": `{ storage: { url: "postgres://oc@127.0.0.1:${await findFreePort()}/oc" } }` },
    /Cannot connect to PostgreSQL at 127.*ECONNREFUSED/,
  ],
  ["a plugin that throws", {}, /The plugin p failed to load: boom/],
])("reports %s in one line, and overwrites nothing", async (_, files, cause) => {
  const stateDir = createTempDirectory(files);
  const result = await runChat(
    "hello\n",
    { OPENCLAW_STATE_DIR: stateDir },
    writePlugin("p", 'throw new Error("boom")'),
  );
  expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/^oc: [^\n]*\n$/) });
  expect(result.stderr).toMatch(cause);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(stateDir, name), "utf8")).toBe(text);
});

test("continues after its stderr pipe is closed, and stops on SIGTERM", async () => {
  const source = `export default (api) => api.registerCommand({ name: "log", handler() {
    setTimeout(() => { throw new Error("boom") });
    process.stderr.write("unheard");
    return new Promise((resolve) => setTimeout(resolve, 20, { text: "logged" }));
  } })`;
  const { child, output, exited } = startNode([...runArgs, "--chat", writePlugin("p", source)], {
    env: { OPENCLAW_STATE_DIR: createTempDirectory() },
  });
  await expect.poll(() => output.stderr).toContain("No model");
  child.stderr.destroy();
  child.stdin.write("/log\n/log\n");
  await expect.poll(() => output.stdout).toBe("logged\nlogged\n");
  child.kill("SIGTERM");
  expect((await exited).code).toBe(1);
});
