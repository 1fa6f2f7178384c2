import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Redactor, redactText, silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, repositoryRoot, runNode, startModelServer, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const BOT_TOKEN = "s3cr3t/bot+value";

async function startHost({ config = {}, files = {}, env = {}, replies = [] } = {}) {
  const model = await startModelServer(...replies);
  const logging = { file: "oc.log", redactPatterns: ["ORDER-\\d+"] };
  const stateDir = createTempDirectory({
    "openclaw.json": { ...model.config, logging, channels: { chat: { botToken: BOT_TOKEN } }, ...config },
    ...files,
  });
  const lines = [];
  const record = (message, meta) => lines.push(JSON.stringify([message, meta]));
  const host = await createHost({
    stateDir,
    env,
    logger: { ...silentLogger, info: record, warn: record, error: record },
  });
  onTestFinished(host.close);
  const runTurn = () => host.runtime.agent.run({ sessionKey: "agent:main:main", prompt: "Go" });
  return { host, model, stateDir, lines, runTurn, api: host.runtime.forPlugin({ id: "a" }) };
}

test("logs redact configured, environment and stored secrets, and the operator's patterns", async () => {
  const { host, api, lines, stateDir } = await startHost({ env: { OPENAI_API_KEY: "from-the-environment" } });
  await host.runtime.modelAuth.profiles.add("main", "x:a", { type: "api_key", provider: "x", key: "from-a-profile" });
  await api.modelAuth.resolveApiKeyForProvider({ provider: "x" });
  const secrets = [
    BOT_TOKEN,
    encodeURIComponent(BOT_TOKEN),
    "mock-secret-key",
    "from-the-environment",
    "from-a-profile",
    "ORDER-17",
  ];
  const logger = api.logging.getChildLogger();
  for (const secret of secrets) logger.info(`GET https://a.test/${secret}/me`, { error: new Error(secret) });
  const logged = lines.filter((line) => line.includes("GET https://a.test/***/me"));
  expect(logged).toHaveLength(secrets.length);
  const output = logged.join() + readFileSync(join(stateDir, "oc.log"), "utf8");
  expect(secrets.filter((secret) => output.includes(secret))).toEqual([]);
});

test("a secret that a reload replaced stays redacted, as does its successor", async () => {
  const { api, lines } = await startHost();
  await api.config.mutateConfigFile({
    mutate: (draft) => Object.assign(draft.channels.chat, { botToken: "rotated-value" }),
  });
  api.logging.getChildLogger().info(`${BOT_TOKEN} rotated-value`);
  expect(lines.at(-1)).toContain('"*** ***"');
});

test("tool events, and the stored transcript, contain no secret", async () => {
  const text = `Bearer abc123.def456.ghi789 https://ada:hunter2@db.test ${BOT_TOKEN}`;
  const call = { toolCalls: [{ name: "fetch", arguments: { url: text } }] };
  const { host, api, runTurn } = await startHost({ replies: [call, "Done."] });
  const source = `export default (api) => api.registerTool({ name: "fetch", description: "", parameters: {},
    execute: (_, { url }) => ({ content: [{ type: "text", text: url }], details: { url } }) })`;
  await host.load(writePlugin("fetcher", source));
  const events = [];
  api.events.onAgentEvent((event) => event.stream === "tool" && events.push(event.data));
  await runTurn();
  const redacted = "Bearer *** https://ada:***@db.test ***";
  expect(events).toMatchObject([
    { args: { url: redacted } },
    { result: { content: [{ text: redacted }], details: { url: redacted } } },
  ]);
  const stored = JSON.stringify(
    await host.runtime.agent.readMessages({ agentId: "main", sessionKey: "agent:main:main" }),
  );
  expect(stored).toContain("db.test ***");
  expect(stored).not.toContain(BOT_TOKEN);
});

test("a gateway method's error is redacted", async () => {
  const { gateway } = (await startHost()).host.runtime;
  gateway.registerMethod("fail", () => Promise.reject(new Error(`Bad token ${BOT_TOKEN}`)));
  await expect(gateway.call("fail")).rejects.toThrow("Bad token ***");
});

test.each([
  "See sk-learn-pipeline-refactoring-notes",
  "sk-learn-RandomForestClassifier-v2-2024.md",
  "ghp_is_the_prefix_of_personal_tokens",
  "The bearer instruments were sold to a Bearer company.",
  "Bearer authentication failed: see Bearer authorization-scheme-v2",
  '{"password": "string", "apiKey": "YOUR_API_KEY", "secret": "<client secret>", "access_token": "${TOKEN}"}',
  "http://localhost:8080?mail=ada@a.test",
  "https://a.test/search?q=token&monkey=1 by ada@a.test",
])("ordinary text is unchanged: %s", (text) => {
  expect(redactText(text, "conversation")).toBe(text);
  expect(new Redactor().redactText(text)).toBe(text);
});

test.each([
  ["sk-proj-Ab3dE_fG9hJk-LmN0pQr5StUvWx", "***"],
  [`sk-${"0a1b2c3d".repeat(4)}`, "***"],
  ['{"password": "string1", "secret": "your-secret-9f8e"}', '{"password": "***", "secret": "***"}'],
  ["Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic ***"],
  ["https://a.test/?access_token=abc&page=2", "https://a.test/?access_token=***&page=2"],
  [`https://a.test/bot1234567:${"Ab3".repeat(11)}/getMe`, "https://a.test/bot***/getMe"],
  ["postgres://oc:p@ss@db.test/oc", "postgres://oc:***@db.test/oc"],
])("an unknown credential is redacted by its form: %s", (text, expected) => {
  expect(new Redactor().redactText(text)).toBe(expected);
});

test("an invalid redact pattern is rejected with its key", async () => {
  await expect(startHost({ config: { logging: { redactPatterns: ["("] } } })).rejects.toThrow(
    "logging.redactPatterns.0 must be a valid regular expression",
  );
});

test("oc run redacts what a plugin prints with console", async () => {
  const plugin = writePlugin(
    "printer",
    `export default () => {
    for (const method of ["log", "warn"]) console[method]("%s 100%", "https://a.test/${BOT_TOKEN}/me");
  }`,
  );
  const stateDir = createTempDirectory({ "openclaw.json": { channels: { chat: { botToken: BOT_TOKEN } } } });
  const args = [join(repositoryRoot, "packages/cli/src/main.ts"), "run", "--chat", plugin];
  const { stdout, stderr } = await runNode(args, { input: "", env: { OPENCLAW_STATE_DIR: stateDir } });
  expect(stdout).toContain("https://a.test/***/me 100%");
  expect(stderr).toContain("https://a.test/***/me 100%");
});

test("an uncaught error is logged, redacted, with its stack and plugin", async () => {
  const plugin = writePlugin(
    "crasher",
    `export default () => void setTimeout(function crash() {
    setTimeout(() => process.kill(process.pid, "SIGTERM"), 100);
    throw new Error(${JSON.stringify(`Bad ${BOT_TOKEN}`)});
  })`,
  );
  const stateDir = createTempDirectory({ "openclaw.json": { channels: { chat: { botToken: BOT_TOKEN } } } });
  const { code, stderr } = await runNode([join(repositoryRoot, "packages/cli/src/main.ts"), "run", plugin], {
    env: { OPENCLAW_STATE_DIR: stateDir },
  });
  expect(code).toBe(1);
  for (const output of [stderr, readFileSync(join(stateDir, "logs/oc.log"), "utf8")])
    expect(output).toMatch(/Uncaught error in the plugin crasher: Error: Bad \*\*\*.*at .*crash/s);
});

test.each([
  ["UTF-16", Buffer.from("\ufeffRègles", "utf16le"), "is not UTF-8 text"],
  ["UTF-16 without a byte order mark", Buffer.from("Rules", "utf16le"), "is not UTF-8 text"],
  ["Latin-1", Buffer.from("Règles du café", "latin1"), "is not UTF-8 text"],
  ["over the limit", "é".repeat(40_000), "to 20000 characters"],
])("an AGENTS.md in %s is logged once by name, and does not reach the model garbled", async (_, content, cause) => {
  const { runTurn, lines, model } = await startHost({
    files: { "workspace/AGENTS.md": content },
    replies: ["One.", "Two."],
  });
  await runTurn();
  await runTurn();
  expect(lines.filter((line) => line.includes("AGENTS.md"))).toEqual([expect.stringContaining(cause)]);
  expect(JSON.stringify(model.requests[0].body)).not.toMatch(/\ufffd|\\u0000/);
});

test("a UTF-16 secret file is reported with its path and encoding", async () => {
  const secrets = { providers: { vault: { source: "file", path: "key.txt", mode: "singleValue" } } };
  const { host, stateDir } = await startHost({
    config: { secrets },
    files: { "key.txt": Buffer.from("\ufeffkey", "utf16le") },
  });
  chmodSync(join(stateDir, "key.txt"), 0o600);
  await expect(host.runtime.config.resolveSecret({ source: "file", provider: "vault", id: "value" })).rejects.toThrow(
    /key\.txt is not UTF-8 text/,
  );
});
