import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, hasPostgres, postgres, repositoryRoot, runNode, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const TEXT_WITH_CONTROLS = "red\x1b[31m\x9b2J\nforged";
const CONTROLS = /[^\P{Cc}\n]/u;
const sessionKey = "agent:main:one";

function createCli(config = {}, extraEnv = {}) {
  const stateDir = createTempDirectory();
  writeFileSync(join(stateDir, "openclaw.json"), typeof config === "string" ? config : JSON.stringify(config));
  const env = { OPENCLAW_STATE_DIR: stateDir, PATH: process.env.PATH, ...extraEnv };
  const runWithInput = (args, input) =>
    runNode([join(repositoryRoot, "packages/cli/src/main.ts"), ...args], { env, input });
  return {
    runWithInput,
    runOc: (...args) => runWithInput(args),
    runJson: async (...args) => JSON.parse((await runWithInput([...args, "--json"])).stdout),
    async openRuntime() {
      const host = await createHost({ env, logger: silentLogger });
      onTestFinished(() => host.close());
      return host.runtime;
    },
  };
}

async function appendMessages({ sessions, transcripts }, key, sessionId, ...texts) {
  await sessions.upsertSessionEntry({
    sessionKey: key,
    entry: { sessionId, updatedAt: 5000, label: TEXT_WITH_CONTROLS },
  });
  for (const content of texts) {
    const message = { role: "user", content };
    await transcripts.appendSessionTranscriptMessageByIdentity({ sessionKey: key, sessionId, message });
  }
}

test("lists and shows sessions, and stored control characters are not printed", async () => {
  const { runOc, openRuntime } = createCli();
  await appendMessages(await openRuntime(), sessionKey, "s1", "first", TEXT_WITH_CONTROLS);
  const [list, show, json, missing] = await Promise.all([
    runOc("sessions", "list"),
    runOc("sessions", "show", sessionKey, "--limit", "1"),
    runOc("sessions", "show", sessionKey, "--json"),
    runOc("sessions", "show", "agent:main:none"),
  ]);
  expect(list.stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/^KEY/),
    expect.stringMatching(/one .* s1 .*forged$/),
  ]);
  expect(show.stdout).toContain("\n  forged");
  expect(show.stdout).not.toContain("first");
  expect(JSON.parse(json.stdout).messages.map(({ message }) => message.content)).toEqual(["first", TEXT_WITH_CONTROLS]);
  for (const { stdout } of [list, show, json]) expect(stdout).not.toMatch(CONTROLS);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining("no session") });
}, 30_000);

test("an export imports whole, with odd ids, large messages and archives", async () => {
  const from = createCli();
  const to = createCli();
  const directory = join(createTempDirectory(), "out");
  const source = await from.openRuntime();
  await appendMessages(source, sessionKey, "../Odd id", "a", "word ".repeat(300_000), "b");
  await appendMessages(source, "agent:main:quiet", "s2");
  await appendMessages(source, "agent:main:gone", "s3", "archived");
  await source.sessions.deleteSessionEntry({ sessionKey: "agent:main:gone", archiveTranscript: true });

  expect(await from.runJson("sessions", "export", directory)).toEqual({ sessions: 2, events: 4 });
  expect(statSync(join(directory, "sessions.json")).mode & 0o077).toBe(0);
  expect(await from.runOc("sessions", "export", directory)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not empty"),
  });
  expect(await to.runJson("sessions", "import", join(directory, "sessions.json"))).toMatchObject({
    sessions: 2,
    events: 4,
    skipped: [],
  });

  const target = await to.openRuntime();
  const id = { sessionKey, sessionId: "../Odd id" };
  expect(await target.sessions.get(id)).toMatchObject(await source.sessions.get(id));
  expect(await target.transcripts.readSessionTranscriptEvents(id)).toEqual(
    await source.transcripts.readSessionTranscriptEvents(id),
  );
  expect(await target.transcripts.listArchives({ agentId: "main" })).toMatchObject([{ sessionId: "s3" }]);
}, 30_000);

test("imports an export by its directory, and reports a missing one", async () => {
  const from = createCli();
  const to = createCli();
  const directory = createTempDirectory();
  expect((await to.runOc("sessions", "import", directory)).stderr).toMatch(/sessions\.json: there is no such file/);
  await appendMessages(await from.openRuntime(), sessionKey, "s1", "kept");
  await from.runOc("sessions", "export", directory);
  expect(await to.runJson("sessions", "import", directory)).toMatchObject({ sessions: 1, skipped: [] });
}, 30_000);

test("lists a queue, and retries only what failed", async () => {
  const { runOc, runJson, openRuntime } = createCli();
  const queue = (await openRuntime()).forPlugin({ id: "irc" }).state.openChannelIngressQueue();
  for (const id of ["a", "b", "c"]) await queue.enqueue(id, {});
  for (const id of ["a", "b"]) await queue.fail(id, { reason: "gave up", message: TEXT_WITH_CONTROLS });

  expect((await runOc("ingress", "list")).stdout).toMatch(/c +pending.*\n.* failed .*forged\n.* failed /);
  expect(await runOc("ingress", "retry", "irc", "a", "c")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Not retried: c\n$/),
  });
  expect((await runOc("ingress", "retry", "icr", "--all")).stderr).toContain("No events of icr");
  expect(await runJson("ingress", "retry", "irc", "--all")).toEqual({ retried: ["b"], refused: [] });
  expect((await queue.listPending()).map(({ id }) => id)).toEqual(["c", "a", "b"]);
}, 30_000);

test("stores a key as it is pasted, never shows it, and removes it", async () => {
  const { runWithInput, runOc, openRuntime } = createCli({}, { WORK_KEY: "from-env" });
  const { modelAuth } = (await openRuntime()).forPlugin({ id: "p" });
  expect(await runWithInput(["auth", "add", "openai"], "KEY = sk-1\n")).toMatchObject({ code: 1 });
  await runWithInput(["auth", "add", "openai"], "\ufeffsk-secret\r\n");
  await runOc("auth", "add", "mistral", "--env", "WORK_KEY");
  expect(await modelAuth.resolveApiKeyForProvider({ provider: "openai" })).toMatchObject({ apiKey: "sk-secret" });
  expect(await modelAuth.resolveApiKeyForProvider({ provider: "mistral" })).toMatchObject({ apiKey: "from-env" });

  const { stdout } = await runOc("auth", "list", "--json");
  expect(stdout).toContain("openai:default");
  expect(stdout).not.toContain("sk-secret");
  expect((await runOc("auth", "remove", "openai:default")).code).toBe(0);
  expect((await runOc("auth", "remove", "openai:default")).code).toBe(1);
}, 30_000);

test.skipIf(!hasPostgres)(
  "a backup of a running SQLite host restores to PostgreSQL, once",
  async () => {
    const from = createCli();
    const to = createCli({}, { OC_DATABASE_URL: (await postgres.create()).location });
    const file = join(createTempDirectory(), "state.backup");
    const damaged = join(createTempDirectory(), "damaged");
    await appendMessages(await from.openRuntime(), sessionKey, "s1", "kept");
    expect((await from.runOc("backup", file)).code).toBe(0);
    writeFileSync(damaged, readFileSync(file, "utf8").replace("kept", "lost"));

    expect(await to.runOc("restore", damaged)).toMatchObject({ code: 1, stderr: expect.stringContaining("damaged") });
    expect((await to.runOc("restore", file)).code).toBe(0);
    expect((await to.runOc("sessions", "show", sessionKey)).stdout).toContain("kept");
    expect((await to.runOc("restore", file)).code).toBe(1);
  },
  30_000,
);

test("doctor reports each failure, and exits with 0 for warnings alone", async () => {
  const paths = [
    writePlugin("good", "export default () => console.log('noise')"),
    writePlugin("bad", "export default 1"),
  ];
  const misconfigured = createCli({
    plugins: { load: { paths } },
    agents: { defaults: { model: "anthropic/claude-opus-4-6" } },
    tools: {
      media: {
        models: [
          { type: "cli", command: "no-such-program" },
          { type: "cli", command: "sh" },
        ],
      },
    },
  });
  const [findings, fresh, unreadable] = await Promise.all([
    misconfigured.runJson("doctor"),
    createCli().runOc("doctor"),
    createCli("{ oops").runOc("doctor"),
  ]);
  expect(findings.map(({ area, status }) => `${area} ${status}`)).toEqual([
    "config ok",
    "database ok",
    "plugin ok",
    "plugin failed",
    "model failed",
    "program failed",
    "program ok",
  ]);
  expect(fresh).toMatchObject({ code: 0, stdout: expect.stringMatching(/model +warning/) });
  expect(unreadable).toMatchObject({ code: 1, stdout: expect.stringMatching(/config +failed .*openclaw\.json/) });
}, 30_000);

test.each([
  [{ gateway: { auth: { mode: "none" } } }, /config +failed +gateway.auth.mode/],
  [{ gateway: { bind: "everywhere" } }, /config +failed +gateway.bind/],
  [{ proxy: { enabled: true } }, /config +failed +oc cannot enforce proxy/],
  [{ agents: { list: [] } }, /config +failed .*list of agents is empty/],
  [{ agents: { defaults: { model: "antropic/m" } } }, /model +failed .*antropic.baseUrl/],
  [
    { agents: { defaults: { model: "p/m" } }, models: { providers: { p: { baseUrl: "https://p.test", api: "x" } } } },
    /model +failed .*p.api is x/,
  ],
])("the doctor fails a config that a run would fail on (%#)", { timeout: 30_000 }, async (config, stdout) => {
  expect(await createCli(config).runOc("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(stdout) });
});

test("doctor checks the command of each enabled MCP server", async () => {
  const servers = {
    missing: { command: "no-such-server" },
    disabled: { command: "no-such-disabled-server", enabled: false },
    relative: { command: "./sh", cwd: "/bin" },
    ownPath: { command: "no-such-private-server", env: { PATH: "/opt/private" } },
    remote: { url: "http://127.0.0.1:1/mcp" },
  };
  const findings = await createCli({ mcp: { servers } }).runJson("doctor");
  expect(findings.filter(({ area }) => area === "program")).toMatchObject([
    { status: "failed", detail: expect.stringContaining("no-such-server") },
    { status: "ok", detail: "/bin/sh" },
  ]);
}, 30_000);

test("doctor warns of unused settings, and requires no key for a CLI backend", async () => {
  const backend = "export default (api) => api.registerCliBackend({ id: 'tool', config: { command: 'true' } })";
  const findings = await createCli({
    plugins: {
      load: { paths: [writePlugin("mine", backend)] },
      entries: { mine: {}, mien: {}, off: { enabled: false } },
    },
    tools: { Deny: ["exec"] },
    channels: { defaults: {}, irc: {} },
    agents: { entries: { ops: { model: "tool/m" } } },
    bindings: [{ agentId: "Ops" }, { agentId: "opz" }],
  }).runJson("doctor");
  expect(findings.filter(({ status }) => status !== "ok").map(({ detail }) => detail.split(" ")[0])).toEqual([
    "tools.Deny",
    "plugins.entries.mien",
    "channels.irc",
    "bindings.1",
  ]);
}, 30_000);

test.skipIf(!hasPostgres)(
  "the doctor fails a database in which no table can be created",
  async () => {
    const url = new URL((await postgres.create()).location);
    url.searchParams.set("options", "-c default_transaction_read_only=on");
    expect((await createCli({}, { OC_DATABASE_URL: url.href }).runOc("doctor")).stdout).toMatch(/database +failed/);
  },
  30_000,
);

test("a short key names the agent's session, and an agent that is not configured causes a warning", async () => {
  const { runOc, openRuntime } = createCli();
  await appendMessages(await openRuntime(), sessionKey, "s1", "first");
  expect(await runOc("sessions", "show", "one")).toMatchObject({
    stdout: expect.stringContaining("first"),
    stderr: "",
  });
  expect((await runOc("auth", "list", "--agent", "mian")).stderr).toContain("no agent mian");
}, 30_000);

test("help covers a plugin's command, and rejects an unknown one", async () => {
  const source = `export default (api) =>
    api.registerCli(({ program }) => program.command("wave").description("Waves back"), { commands: ["wave"] })`;
  const { runOc } = createCli({ plugins: { load: { paths: [writePlugin("waver", source)] } } });
  expect(await runOc("help", "wave")).toMatchObject({ code: 0, stdout: expect.stringContaining("Waves back") });
  expect(await runOc("help", "wav")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("unknown command 'wav'"),
  });
}, 30_000);
