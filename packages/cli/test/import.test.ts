import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, repositoryRoot, runNode } from "@oc/test-kit";
import { expect, test } from "vitest";
import { buildAppendSql, createSource, DATABASE_PATHS, SESSION_KEY } from "../../openclaw-import/test/create-source.ts";

const runCli = (env, ...args) => runNode([join(repositoryRoot, "packages/cli/src/main.ts"), ...args], { env });

const KILLED_IMPORT = `
  import { importOpenClaw } from "@oc/openclaw-import";
  await importOpenClaw({ onProgress: ({ completed }) => completed > 1000 && process.kill(process.pid, "SIGKILL") });`;

test("oc import openclaw resumes after a kill, and a repeat exits with 0", { timeout: 60_000 }, async () => {
  const source = createSource({ agent: buildAppendSql(6500) });
  const env = { ...source.env, TMPDIR: createTempDirectory(), NODE_DISABLE_COMPILE_CACHE: "1" };
  const args = ["--conditions=@oc/source", "--input-type=module", "--eval", KILLED_IMPORT];
  const [, signal] = await once(spawn(process.execPath, args, { env, cwd: import.meta.dirname }), "exit");
  expect(signal).toBe("SIGKILL");
  expect(readdirSync(env.TMPDIR)).toHaveLength(1);

  const dryRun = await runCli(env, "import", "openclaw", "--dry-run");
  expect(dryRun.stdout).toMatch(/^events +1,505 +5,003 +0$/m);
  expect(dryRun.stdout).toContain('cron jobs: shell. The payload kind "command" is not supported.');
  expect(dryRun.stdout).toContain("irc: oc plugins install");
  const resumed = await runCli(env, "import", "openclaw", source.directory, "--json");
  expect(JSON.parse(resumed.stdout).counts.events).toEqual({ imported: 1505, existing: 5003, skipped: 0 });
  expect(await runCli(env, "import", "openclaw")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^events +0 +6,508 +0$/m),
  });
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  await using runtime = createRuntime({ env });
  expect(runtime.transcripts.loadTranscriptEventsSync({ sessionKey: SESSION_KEY, sessionId: "current" })).toHaveLength(
    6505,
  );
});

test("oc sessions import points to oc import openclaw for a SQLite file", { timeout: 60_000 }, async () => {
  const { directory, env } = createSource();
  expect(await runCli(env, "sessions", "import", join(directory, DATABASE_PATHS.agent))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/is a SQLite database.*oc import openclaw/),
  });
});
