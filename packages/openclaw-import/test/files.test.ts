import {
  appendFileSync,
  existsSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { importOpenClaw } from "@oc/openclaw-import";
import { createRuntime } from "@oc/runtime";
import { expect, test } from "vitest";
import {
  countImported,
  createSource,
  DATABASE_PATHS,
  getSkipReasons,
  snapshotFiles,
  writeFiles,
} from "./create-source.ts";

const readText = (...segments) => readFileSync(join(...segments), "utf8");

test("the config, workspaces, skills and media are copied, and the config points at the copies", async () => {
  const files = {
    "openclaw.json": `\uFEFF{ // The operator's "~/.openclaw/workspace"\r
      agents: { $include: "./parts/agents.json5" },
      channels: { telegram: { tokenFile: "~/.openclaw/credentials/token" }, slack: { enabled: false }, defaults: {} },
    }`,
    "parts/agents.json5": `{ defaults: { workspace: '/home/operator/.openclaw/workspace' },
      list: [{ id: "main" }, { id: "work", "workspace": "~/.openclaw/teams/work" }, { id: "code", workspace: "/srv/code" }] }`,
    ".env": "TEAM_KEY=x\n",
    "workspace/AGENTS.md": "Be brief",
    "workspace/.git/HEAD": "ref",
    "teams/work/SOUL.md": "Work",
    "skills/greet/SKILL.md": "Greet",
    "media/inbound/a.png": "png",
    "credentials/token": "token",
    "extensions/notes/openclaw.plugin.json": "{}",
  };
  const shared = `INSERT INTO config_machine_state VALUES ('plugins.installedIndex',
    '{"revision":1,"index":{"installRecords":{"matrix":{"source":"npm","spec":"@openclaw/matrix"}}}}', 1)`;
  const { directory, stateDir, env } = createSource({ files, shared });
  symlinkSync(join(directory, "skills/greet"), join(directory, "workspace/greet"));
  symlinkSync("../credentials/token", join(directory, "workspace/token"));
  const dryReport = await importOpenClaw({ env, dryRun: true });
  expect(existsSync(stateDir)).toBe(false);
  const report = await importOpenClaw({ env });
  expect(dryReport).toEqual({ ...report, dryRun: true });

  for (const name of Object.keys(files).filter((path) => !/^(?:parts|credentials|extensions)\//.test(path)))
    expect(readText(stateDir, name)).toBe(files[name]);
  expect(readText(stateDir, "parts/agents.json5")).toContain(`workspace: "${stateDir}/workspace"`);
  expect(readText(stateDir, "parts/agents.json5")).toContain(`"workspace": "${stateDir}/teams/work"`);
  expect(statSync(join(stateDir, ".env")).mode & 0o777).toBe(0o600);
  expect(readlinkSync(join(stateDir, "workspace/greet"))).toBe("../skills/greet");
  expect(readText(stateDir, "workspace/token")).toBe("token");
  expect(report.warnings).toContainEqual(expect.stringContaining("/srv/code is not below"));
  expect(report.warnings).toContainEqual(expect.stringContaining("refers to ~/.openclaw/credentials/token"));
  expect(getSkipReasons(report)).toHaveProperty("credentials");
  expect(report.plugins).toEqual([
    { id: "import-fixture" },
    { id: "irc" },
    { id: "matrix", spec: "@openclaw/matrix" },
    { id: "notes", directory: join(directory, "extensions/notes") },
    { id: "telegram" },
  ]);

  rmSync(join(stateDir, "media"), { recursive: true });
  expect(countImported(await importOpenClaw({ env }))).toBe(0);
});

test.each([
  ["agent:main:main", { "openclaw.json": "\uFEFF// Mine\r\n{}" }],
  ["agent:main:home", { "openclaw.json": "{ session: { $include: 's.json' } }", "s.json": "{ mainKey: 'home' }" }],
  ["agent:main:direct:ada", { "openclaw.json": "{ session: { dmScope: 'per-peer' } }" }],
  [
    "agent:main:direct:ada",
    { "openclaw.json": "{ $include: 's.json' }", "s.json": "{ session: { dmScope: 'per-peer' } }" },
  ],
])("if OpenClaw stored a chat in the main session, a direct chat is routed to %s (%#)", async (sessionKey, files) => {
  const agent = "UPDATE session_nodes SET session_key = 'agent:main:main'";
  const { env } = createSource({
    files,
    agent: `PRAGMA defer_foreign_keys = on; ${agent}; ${agent.replace("nodes", "windows")}`,
  });
  const { warnings } = await importOpenClaw({ env });
  expect(warnings.some((warning) => warning.includes("dmScope"))).toBe(!sessionKey.endsWith("ada"));
  expect((await importOpenClaw({ env })).counts.config.skipped).toBe(0);
  await using runtime = createRuntime({ env });
  const params = { cfg: runtime.config.current(), channel: "irc", peer: { kind: "direct", id: "ada" } };
  expect(runtime.forPlugin({ id: "irc" }).channel.routing.resolveAgentRoute(params).sessionKey).toBe(sessionKey);
});

test("the target's files are kept, and nothing is written through a link into the source", async () => {
  const files = { "openclaw.json": "{ /* theirs */ }", "workspace/AGENTS.md": "theirs", "skills/a/SKILL.md": "A" };
  const { directory, stateDir, env } = createSource({ files });
  writeFiles(stateDir, { "openclaw.json": "{}", "workspace/AGENTS.md": "ours" });
  symlinkSync(join(directory, "workspace"), join(stateDir, "skills"));
  const filesBefore = snapshotFiles(directory);
  const reasons = getSkipReasons(await importOpenClaw({ env }));
  expect(reasons["openclaw.json"]).toContain("was kept");
  expect(reasons["workspace/AGENTS.md"]).toContain("was kept");
  expect(readText(stateDir, "openclaw.json")).toBe("{}");
  expect(readText(stateDir, "workspace/AGENTS.md")).toBe("ours");
  expect(snapshotFiles(directory)).toEqual(filesBefore);
});

function damageTable(path) {
  {
    using database = new DatabaseSync(path);
    database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }
  const bytes = readFileSync(path);
  writeFiles("/", { [path]: bytes.fill(0xff, bytes.length - 4096) });
}

function truncateToZero(path) {
  truncateSync(path);
  rmSync(`${path}-wal`);
}

function replaceWithText(path) {
  writeFiles("/", { [path]: "not a database ".repeat(100) });
  rmSync(`${path}-wal`);
}

test.each([
  ["shared", "PRAGMA user_version = 19", undefined, "IMPORT_SOURCE_UNSUPPORTED"],
  ["agent", "PRAGMA user_version = 24", undefined, "IMPORT_SOURCE_UNSUPPORTED"],
  ["agent", "PRAGMA user_version = 13", undefined, "IMPORT_SOURCE_UNSUPPORTED"],
  ["agent", "", damageTable, "IMPORT_SOURCE_DAMAGED"],
  ["agent", "", truncateToZero, "IMPORT_SOURCE_DAMAGED"],
  ["shared", "", replaceWithText, "IMPORT_SOURCE_DAMAGED"],
])("a bad %s database is refused by name, before any write (%#)", async (role, sql, damage, code) => {
  const { directory, stateDir, env } = createSource({ [role]: sql, files: { "openclaw.json": "{}" } });
  const path = join(directory, DATABASE_PATHS[role]);
  damage?.(path);
  await expect(importOpenClaw({ env })).rejects.toMatchObject({ code, message: expect.stringContaining(path) });
  expect(existsSync(stateDir)).toBe(false);
});

test("a database that changes during its copy is refused by name, before any write", async () => {
  const { directory, stateDir, env } = createSource({ files: { "openclaw.json": "{}" } });
  const path = join(directory, DATABASE_PATHS.shared);
  let nextWrite = setImmediate(appendToLog);
  function appendToLog() {
    appendFileSync(`${path}-wal`, "\0");
    nextWrite = setImmediate(appendToLog);
  }
  await expect(importOpenClaw({ env }).finally(() => clearImmediate(nextWrite))).rejects.toMatchObject({
    code: "IMPORT_SOURCE_IN_USE",
    message: expect.stringContaining(path),
  });
  expect(existsSync(stateDir)).toBe(false);
});

test("a missing source, and a target in the source, are refused", async () => {
  const { directory, stateDir, env } = createSource();
  await expect(importOpenClaw({ env, directory: "~/missing" })).rejects.toMatchObject({
    code: "IMPORT_SOURCE_NOT_FOUND",
  });
  const error = { code: "IMPORT_TARGET_IN_SOURCE" };
  await expect(importOpenClaw({ env: { ...env, OPENCLAW_STATE_DIR: directory } })).rejects.toMatchObject(error);
  await expect(
    importOpenClaw({ env: { ...env, OPENCLAW_CONFIG_PATH: join(directory, "a.json") } }),
  ).rejects.toMatchObject(error);
  symlinkSync(directory, stateDir);
  await expect(importOpenClaw({ env })).rejects.toMatchObject(error);
});
