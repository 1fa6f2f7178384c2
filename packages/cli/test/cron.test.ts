import { join } from "node:path";
import { openSqlite } from "@oc/db";
import { createRuntime } from "@oc/runtime";
import { createScheduler, createSqlSchedulerAdapter } from "@oc/scheduler";
import { createTempDirectory, repositoryRoot, runNode } from "@oc/test-kit";
import { expect, test } from "vitest";

const runCli = (stateDir, ...args) =>
  runNode([join(repositoryRoot, "packages/cli/src/main.ts"), ...args], {
    env: { OPENCLAW_STATE_DIR: stateDir, HOME: stateDir },
  });
const runCron = async (stateDir, ...args) => JSON.parse((await runCli(stateDir, "cron", ...args, "--json")).stdout);

test("oc cron manages jobs, which a backup contains", { timeout: 60_000 }, async () => {
  const [source, target] = [createTempDirectory(), createTempDirectory()];
  const addArgs = ["add", "--name", "report", "--message", "Report", "--cron", "0 9 * * MON", "--tz"];
  expect(await runCli(source, "cron", ...addArgs, "Mars/Olympus")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("schedule.tz"),
  });
  const job = await runCron(source, ...addArgs, "Europe/Paris");
  const backupPath = join(createTempDirectory(), "backup.jsonl");
  await runCli(source, "backup", backupPath);
  await runCli(target, "restore", backupPath);
  expect(await runCron(target, "list")).toEqual([job]);
  expect(await runCron(target, "run", job.id)).toMatchObject({ enqueued: true });
  expect(await runCron(target, "runs", job.id)).toEqual([]);
  expect(await runCron(target, "remove", job.id)).toEqual({ ok: true, removed: true });
  expect(await runCli(target, "cron", "runs", job.id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`there is no job "${job.id}"`),
  });
});

test("oc cron list prints each job on one line of plain text, and names a corrupt one", {
  timeout: 60_000,
}, async () => {
  const stateDir = createTempDirectory();
  const addJob = (name, ...args) => runCron(stateDir, "add", "--name", name, "--message", "Report", "--at", ...args);
  const year = new Date().getFullYear() + 1;
  await addJob("a\x1b[2J\nb\x9b", `${year}-07-01 09:00`, "--tz", "Asia/Tokyo");
  const { id } = await addJob("corrupt", "+20m");
  await using db = openSqlite(join(stateDir, "state/oc.sqlite"));
  await createSqlSchedulerAdapter(db).apply([{ id, revision: 1, next: { dueAt: 1, body: "{" } }]);
  const { stdout, stderr } = await runCli(stateDir, "cron", "list");
  expect(stdout.trim().split("\n").slice(1)).toEqual([expect.stringMatching(/-07-01T00:00:00Z +- +a\[2J b$/)]);
  expect(stderr).toContain(`"${id}" is corrupt`);
});

test("oc sessions delete deletes the session's run history", { timeout: 60_000 }, async () => {
  const stateDir = createTempDirectory();
  const sessionKey = "agent:main:main";
  const runtime = createRuntime({ stateDir });
  await runtime.sessions.patchSessionEntry({
    sessionKey,
    fallbackEntry: { sessionId: "s", updatedAt: 1 },
    update: () => ({ label: "main" }),
  });
  await runtime.close();
  await using db = openSqlite(join(stateDir, "state/oc.sqlite"));
  await using scheduler = createScheduler({ db, handler: () => ({ sessionKey, summary: "private reply" }) });
  await scheduler.add({
    name: "job",
    schedule: { kind: "at", at: new Date().toJSON() },
    payload: { kind: "systemEvent", text: "tick" },
  });
  scheduler.start();
  await scheduler.waitUntilIdle();
  expect(await scheduler.listRuns()).toMatchObject({ total: 1 });
  expect(await runCli(stateDir, "sessions", "delete", sessionKey)).toMatchObject({ code: 0 });
  expect(await scheduler.listRuns()).toMatchObject({ total: 0 });
});
