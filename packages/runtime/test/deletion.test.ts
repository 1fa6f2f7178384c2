import { existsSync, globSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createManualClock, silentLogger } from "@oc/core";
import { writeBackup } from "@oc/db/backup";
import { createHost } from "@oc/host";
import { offlineTransport } from "@oc/providers/offline";
import { createRuntime, schemas } from "@oc/runtime";
import { createTempDirectory, describeEngines, repositoryRoot, runNode } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";

const DAY_MS = 86_400_000;
const LONG_TEXT = `private-text ${"padding ".repeat(2000)} private-text`;

function openRuntime({
  config = {},
  database = undefined,
  stateDir = createTempDirectory({ "openclaw.json": config }),
} = {}) {
  const clock = createManualClock();
  const warnings = [];
  const logger = {
    ...silentLogger,
    warn: (message) => warnings.push(message),
    error: (message) => warnings.push(message),
  };
  const runtime = createRuntime({
    stateDir,
    database,
    clock,
    logger,
    env: {},
    adapters: { standInModel: offlineTransport },
  });
  onTestFinished(runtime.close);
  const runTurn = (name, prompt) => runtime.agent.run({ sessionKey: `agent:main:${name}`, prompt });
  async function readBackup() {
    const path = join(createTempDirectory(), "backup");
    await writeBackup(runtime.database, schemas, path);
    return readFileSync(path, "utf8");
  }
  return { runtime, stateDir, clock, warnings, runTurn, readBackup };
}

const readDatabaseFiles = (stateDir) =>
  globSync(join(stateDir, "state/*"))
    .map((path) => readFileSync(path, "latin1"))
    .join();
const runCli = (stateDir, ...args) =>
  runNode([join(repositoryRoot, "packages/cli/src/main.ts"), ...args], { env: { OPENCLAW_STATE_DIR: stateDir } });

describeEngines((engine) => {
  const open = async (config?) => openRuntime({ config, database: (await engine.create()).open() });

  test.each([
    [true, false],
    [undefined, true],
  ])("after deleteTranscript: %s, a backup contains the text: %s", async (deleteTranscript, expected) => {
    const { runtime, runTurn, readBackup } = await open();
    const { subagent } = runtime.forPlugin({ id: "a" });
    const sessionKey = "agent:main:subagent:a";
    await runTurn("other", "retained-text");
    await subagent.waitForRun(await subagent.run({ sessionKey, message: "private-text before the reset" }));
    await runtime.agent.resetSession({ sessionKey });
    await subagent.waitForRun(await subagent.run({ sessionKey, message: "private-text after the reset" }));
    await subagent.deleteSession({ sessionKey, deleteTranscript });
    const backup = await readBackup();
    expect(backup.includes("private-text")).toBe(expected);
    expect(backup).toContain("retained-text");
  });

  test("resetArchiveRetention deletes archives and replaced transcripts, counted from when they were retired", async () => {
    const { runtime, clock, runTurn, readBackup } = await open({
      session: { maintenance: { resetArchiveRetention: "2d", pruneAfter: 0 } },
    });
    for (const name of ["reset", "archived", "current"]) await runTurn(name, `text-of-${name}`);
    await runtime.transcripts.appendSessionTranscriptMessageByIdentity({
      sessionKey: "agent:main:no-row",
      sessionId: "plain",
      message: { role: "user", content: "text-of-plugin" },
    });
    const listTexts = async () => [...new Set((await readBackup()).match(/text-of-\w+/g))].sort();
    await clock.advance(DAY_MS / 24);
    await runtime.agent.resetSession({ sessionKey: "agent:main:reset" });
    await runtime.agent.deleteSession({ sessionKey: "agent:main:archived" });
    await clock.advance(2 * DAY_MS - 1000);
    await runtime.retention.sweep();
    expect(await listTexts()).toHaveLength(4);
    await clock.advance(2000);
    await runtime.retention.sweep();
    expect(await listTexts()).toEqual(["text-of-current", "text-of-plugin"]);
  });

  test.each([
    ["enforce", ["main", "newest"]],
    ["warn", ["archived", "main", "newest", "oldest"]],
  ])("maxDiskBytes in the mode %s retains %j", async (mode, expected) => {
    const maintenance = { mode, maxDiskBytes: "100kb", highWaterBytes: "90kb" };
    const { runtime, clock, readBackup, warnings } = await open({ session: { maintenance } });
    for (const name of ["main", "oldest", "archived", "newest"]) {
      await runtime.sessions.ensureSessionEntry({ sessionKey: `agent:main:${name}`, sessionId: name });
      const message = { role: "user", content: `text-of-${name} ${"x".repeat(40_000)}` };
      await runtime.transcripts.appendSessionTranscriptMessageByIdentity({
        sessionKey: `agent:main:${name}`,
        sessionId: name,
        message,
      });
      await clock.advance(1000);
    }
    await runtime.agent.deleteSession({ sessionKey: "agent:main:archived" });
    await runtime.retention.sweep();
    expect((await readBackup()).match(/(?<=text-of-)\w+/g).sort()).toEqual(expected);
    expect(warnings).toHaveLength(mode === "warn" ? 1 : 0);
  });

  test("preserveRecent exempts an active session and its earlier transcripts from maxDiskBytes", async () => {
    const maintenance = { maxDiskBytes: 1, preserveRecent: "1h" };
    const { runtime, clock, runTurn, readBackup } = await open({ session: { maintenance } });
    await runTurn("idle", "text-of-idle");
    await clock.advance(DAY_MS / 12);
    await runTurn("active", "text-of-earlier");
    await runtime.agent.resetSession({ sessionKey: "agent:main:active" });
    await runtime.retention.sweep();
    expect([...new Set((await readBackup()).match(/text-of-\w+/g))]).toEqual(["text-of-earlier"]);
  });

  test("without a retention key, a sweep deletes nothing", async () => {
    const { runtime, clock, runTurn, readBackup } = await open();
    await runTurn("a", "private-text");
    await runtime.agent.deleteSession({ sessionKey: "agent:main:a" });
    vi.spyOn(clock, "now").mockReturnValue(clock.now() + 1000 * DAY_MS);
    await runtime.retention.sweep();
    expect(await readBackup()).toContain("private-text");
  });
});

test("oc auth remove and oc sessions delete leave no bytes in SQLite's files, while a host has them open", async () => {
  const { runtime, stateDir } = openRuntime();
  await runtime.modelAuth.profiles.add("main", "x:a", { type: "api_key", provider: "x", key: "private-key-value" });
  const { subagent } = runtime.forPlugin({ id: "a" });
  await subagent.waitForRun(await subagent.run({ sessionKey: "agent:main:work", message: LONG_TEXT }));
  const stored = await runNode([
    "-p",
    `fs.readFileSync(${JSON.stringify(join(stateDir, "state/oc.sqlite-wal"))}, "latin1").match(/private-\\w+/g).join()`,
  ]);
  expect(stored.stdout).toMatch(/private-key.*private-text/);
  expect(await runCli(stateDir, "auth", "remove", "x:a")).toMatchObject({ code: 0 });
  expect(await runCli(stateDir, "sessions", "delete", "work")).toEqual({
    code: 0,
    stdout: "Deleted agent:main:work.\n",
    stderr: "",
  });
  expect(readDatabaseFiles(stateDir)).not.toContain("private-");
  expect(await runCli(stateDir, "sessions", "delete", "work")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no session"),
  });
});

test("a host deletes expired media at start and periodically, and follows no link", async () => {
  const outside = createTempDirectory({ "old.png": "" });
  const stateDir = createTempDirectory({
    "openclaw.json": { media: { ttlHours: 1 } },
    "media/inbound/old.png": "",
    "media/inbound/new.png": "",
  });
  const clock = createManualClock();
  const [oldPath, newPath] = ["old.png", "new.png"].map((name) => join(stateDir, "media/inbound", name));
  for (const path of [oldPath, join(outside, "old.png")]) utimesSync(path, 1, 1);
  utimesSync(newPath, new Date(clock.now()), new Date(clock.now() - 55 * 60_000));
  symlinkSync(outside, join(stateDir, "media/link"));
  await using host = await createHost({ stateDir, clock, env: {}, logger: silentLogger });
  await host.start();
  await expect.poll(() => existsSync(oldPath)).toBe(false);
  expect(existsSync(newPath)).toBe(true);
  await clock.advance(10 * 60_000);
  await expect.poll(() => existsSync(newPath)).toBe(false);
  expect(existsSync(join(outside, "old.png"))).toBe(true);
});
