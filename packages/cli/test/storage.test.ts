import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import {
  createTempDirectory,
  describeEngines,
  hasPostgres,
  postgres,
  repositoryRoot,
  runNode,
  sqlite,
} from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";

vi.setConfig({ testTimeout: 60_000 });

const MAIN_PATH = join(repositoryRoot, "packages/cli/src/main.ts");
const sessionKey = "agent:main:one";

function createCli(files = {}, extraEnv = {}) {
  const stateDir = createTempDirectory(files);
  const env = { OPENCLAW_STATE_DIR: stateDir, HOME: createTempDirectory(), PATH: process.env.PATH, ...extraEnv };
  const runOc = (...args) => runNode([MAIN_PATH, ...args], { env });
  return {
    stateDir,
    env,
    runOc,
    runJson: async (...args) => JSON.parse((await runOc(...args, "--json")).stdout),
    async openRuntime() {
      const host = await createHost({ env, logger: silentLogger });
      onTestFinished(() => host.close());
      return host.runtime;
    },
  };
}

/** Creates a CLI on `engine`, with direct access to its database. */
async function createCliOn(engine) {
  const database = await engine.create();
  if (engine !== sqlite) return { ...createCli({}, { OC_DATABASE_URL: database.location }), database };
  const cli = createCli({ "state/.keep": "" });
  writeFileSync(database.location, "");
  symlinkSync(database.location, join(cli.stateDir, "state/oc.sqlite"));
  return { ...cli, database };
}

const createSession = ({ sessions }, key) => sessions.ensureSessionEntry({ sessionKey: key });

async function writeBackupOf(cli) {
  const path = join(createTempDirectory(), "backup");
  await createSession(await cli.openRuntime(), sessionKey);
  return { path, ...(await cli.runOc("backup", path)) };
}

test("a restore adds the config, workspaces, skills and media, and keeps existing files", async () => {
  const from = createCli({
    "openclaw.json": { agents: { $include: "parts/agents.json" } },
    "parts/agents.json": { entries: { main: { default: true }, ops: { workspace: "~/ops" } } },
    "workspace/AGENTS.md": "backed up",
    "workspace/run.sh": "#!/bin/sh",
    "workspace-unlisted/notes.md": "notes",
    "skills/trip-plan/SKILL.md": "skill",
    "media/inbound/.keep": "",
    "cache/plugins/a.js": "omitted",
  });
  const image = Buffer.alloc(2_500_000, "\x00\xff\n", "latin1");
  writeFileSync(join(from.stateDir, "media/inbound/a.png"), image);
  utimesSync(join(from.stateDir, "media/inbound/a.png"), 1000, 1000);
  chmodSync(join(from.stateDir, "workspace/run.sh"), 0o700);
  symlinkSync("AGENTS.md", join(from.stateDir, "workspace/link"));
  symlinkSync(createTempDirectory({ "SOUL.md": "ops" }), join(from.env.HOME, "ops"));
  const { path, stdout } = await writeBackupOf(from);
  expect(stdout).toMatch(/10 files.*contains credentials/s);

  const to = createCli({ "workspace/AGENTS.md": "mine" });
  const getPath = (name) => join(to.stateDir, name);
  expect(await to.runJson("restore", path)).toMatchObject({ files: 9, kept: [getPath("workspace/AGENTS.md")] });
  expect(readFileSync(getPath("workspace/AGENTS.md"), "utf8")).toBe("mine");
  expect(readFileSync(getPath("workspace-unlisted/notes.md"), "utf8")).toBe("notes");
  expect(readFileSync(getPath("skills/trip-plan/SKILL.md"), "utf8")).toBe("skill");
  expect(readFileSync(join(to.env.HOME, "ops/SOUL.md"), "utf8")).toBe("ops");
  expect(readFileSync(getPath("media/inbound/a.png")).equals(image)).toBe(true);
  expect(statSync(getPath("media/inbound/a.png")).mtimeMs).toBe(1_000_000);
  expect(statSync(getPath("workspace/run.sh")).mode & 0o777).toBe(0o700);
  expect(readlinkSync(getPath("workspace/link"))).toBe("AGENTS.md");
  expect(readdirSync(to.stateDir)).not.toContain("cache");
  expect(await (await to.openRuntime()).sessions.list()).toMatchObject([{ sessionKey }]);
});

test.skipIf(!hasPostgres)("a restored config selects the database", async () => {
  const { location: url } = await postgres.create();
  const source = createCli(
    { "openclaw.json": { storage: { url } } },
    { OC_DATABASE_URL: (await postgres.create()).location },
  );
  const { path } = await writeBackupOf(source);
  const target = createCli();
  expect((await target.runOc("restore", path)).code).toBe(0);
  expect(readdirSync(target.stateDir)).toEqual(["openclaw.json"]);
  expect(await target.runJson("sessions", "list")).toMatchObject([{ sessionKey }]);

  // The same database now has data, so the config is removed again.
  const secondTarget = createCli();
  expect((await secondTarget.runOc("restore", path)).stderr).toContain("already has data");
  expect(readdirSync(secondTarget.stateDir)).toEqual([]);
});

test("a rejected restore leaves no file", async () => {
  const { path } = await writeBackupOf(createCli({ "openclaw.json": {}, "workspace/a.md": "a" }));
  const occupied = createCli();
  await createSession(await occupied.openRuntime(), sessionKey);
  expect(await occupied.runOc("restore", path)).toMatchObject({ code: 1, stderr: expect.stringMatching(/has data/) });
  expect(readdirSync(occupied.stateDir)).toEqual(["state"]);

  const outside = createTempDirectory();
  const header = { type: "file", mode: 0o600, mtimeMs: 0 };
  const validLines = readFileSync(path, "utf8").split("\n").slice(0, -2);
  for (const entries of [
    [{ ...header, file: "state/../escaped" }],
    [
      { ...header, file: "state/link", type: "link", target: outside },
      { ...header, file: "state/link/escaped" },
    ],
  ]) {
    const body = [...validLines, ...entries.map((entry) => JSON.stringify(entry)), ""].join("\n");
    writeFileSync(path, `${body}"${createHash("sha256").update(body).digest("hex")}"\n`);
    const target = createCli();
    expect(await target.runOc("restore", path)).toMatchObject({
      stderr: expect.stringMatching(/damaged|below the link/),
    });
    expect([...readdirSync(target.stateDir), ...readdirSync(outside)]).toEqual([]);
  }
});

describeEngines((engine) => {
  test("a backup without a database fails, and creates nothing", async () => {
    const { runOc, stateDir } = createCli(
      {},
      engine === sqlite ? {} : { OC_DATABASE_URL: (await engine.create()).location },
    );
    const { code, stderr } = await runOc("backup", join(stateDir, "backup"));
    expect(code).toBe(1);
    expect(stderr).toContain("no backup was written");
    expect(readdirSync(stateDir)).toEqual([]);
  });

  test("lists a turn that a model outage ended", async () => {
    const { runJson, openRuntime } = await createCliOn(engine);
    const runtime = await openRuntime();
    const { sessionId } = await createSession(runtime, sessionKey);
    const place = { agentId: "main", sessionKey, chatType: "direct", channel: "chat", to: "ada" };
    const outage = { attemptCount: 1, failedAt: 1, lastError: "overloaded" };
    const record = await runtime.transcripts.pendingTurns.open(null);
    await record.save(
      { place, idempotencyKey: "m1", run: {}, outage },
      { failed: true, transcript: { sessionKey, sessionId } },
    );
    await record.release();
    expect(await runJson("ingress", "list", "--failed")).toMatchObject([{ state: "failed", error: "overloaded" }]);
  });

  test("lists and retries a dead letter, and names corrupt rows", async () => {
    const { runOc, runJson, openRuntime, database } = await createCliOn(engine);
    const runtime = await openRuntime();
    const { pendingTurns } = runtime.transcripts;
    const { sessionId } = await createSession(runtime, sessionKey);
    const place = { agentId: "main", sessionKey, chatType: "direct", channel: "chat", to: "ada" };
    const delivery = {
      payloads: [{ text: "late" }],
      sentCount: 0,
      failureCount: 9,
      firstFailedAt: 1,
      lastError: "down",
    };
    const [deadLetter, corrupt] = await Promise.all([pendingTurns.open(null), pendingTurns.open(null)]);
    const transcript = { sessionKey, sessionId };
    await deadLetter.save({ place, idempotencyKey: "", run: {}, delivery }, { failed: true, transcript });
    await corrupt.save("corrupt", { transcript });
    await deadLetter.release();
    await createSession(runtime, "agent:main:bad");
    await database.sql("update session set json = '{' where key = 'agent:main:bad'");
    await database.sql(`update pending_turn set json = '{' where json = '"corrupt"'`);

    const [events, doctor, list, exported] = await Promise.all([
      runJson("ingress", "list", "--failed"),
      runOc("doctor"),
      runOc("sessions", "list"),
      runOc("sessions", "export", createTempDirectory()),
    ]);
    expect(events).toMatchObject([{ channelId: "chat", state: "failed", attempts: 9, error: "down" }]);
    expect(doctor.code).toBe(1);
    expect(doctor.stdout).toMatch(
      RegExp(`failed .*agent:main:bad[^]*failed .*${corrupt.id}[^]*warning .*1 dead letter`),
    );
    const stderr = expect.stringContaining('"agent:main:bad" is corrupt');
    expect(list).toMatchObject({ code: 0, stdout: expect.stringContaining(sessionKey), stderr });
    expect(exported).toMatchObject({ code: 1, stdout: expect.stringContaining("Wrote 1 session"), stderr });

    expect((await runOc("sessions", "delete", "bad")).code).toBe(0);
    expect(await runtime.sessions.listCorruptKeys()).toEqual([]);

    expect(await runJson("ingress", "retry", "chat", events[0].id)).toEqual({ retried: [events[0].id], refused: [] });
    const sentTexts = [];
    const outbound = { sendText: async ({ text }) => void sentTexts.push(text) };
    runtime.channels.registry.register({
      id: "chat",
      outbound,
      config: { listAccountIds: () => [], resolveAccount() {} },
    });
    await runtime.channels.recover();
    await expect.poll(() => sentTexts).toEqual(["late"]);
  });
});

const canMount = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;

test.skipIf(!canMount)("doctor fails on a full disk", () => {
  const { stateDir, env } = createCli();
  const script = `mount -t tmpfs -o size=4m tmpfs "$0" && "$@" >/dev/null; cat /dev/zero >"$0/fill" 2>/dev/null; "$@"; echo "exit $?"`;
  const command = [process.execPath, "--conditions=@oc/source", MAIN_PATH, "doctor"];
  const output = execFileSync("unshare", ["--map-root-user", "--mount", "sh", "-c", script, stateDir, ...command], {
    env,
  });
  expect(String(output)).toMatch(/database +failed +The disk of .* is full.*exit 1/s);
});
