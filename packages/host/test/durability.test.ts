import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { defineSchema, openSqlite } from "@oc/db";
import { createTempDirectory, findExecutable } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const strace = findExecutable("strace");
const CONFIRMATIONS = ["enqueue", "reply", "outbound", "http", "gateway", "background", "close"];

/** Runs `confirm-writes.ts` under strace, and returns the traced calls in order. */
async function traceHost(storage, injection) {
  const stateDir = createTempDirectory({ "openclaw.json": { storage, gateway: { port: 0 } } });
  // While this connection is open, the host's close runs no checkpoint, which would also sync the log.
  const otherConnection = openSqlite(join(stateDir, "state/oc.sqlite"));
  onTestFinished(otherConnection.close);
  await otherConnection.run(defineSchema({ area: "test", migrations: [] }).read(function* () {})());
  const tracePath = join(stateDir, "trace");
  const options = ["--seccomp-bpf", "-f", "-y", "-s", "5000", "-o", tracePath, `--inject=fdatasync:${injection}`];
  const command = [
    process.execPath,
    "--conditions=@oc/source",
    join(import.meta.dirname, "confirm-writes.ts"),
    stateDir,
  ];
  await promisify(execFile)(strace, [...options, "--trace=pwrite64,write,writev,fdatasync", ...command]);
  return readFileSync(tracePath, "utf8").split("\n");
}

/** Whether a sync of the log started after `name` was written to it, and ended before the confirmation. */
function isSyncedBeforeConfirmation(calls, name) {
  const writeIndex = calls.findIndex(
    (call) => /pwrite64\(\d+<[^>]*-wal>/.test(call) && call.includes(`stored-${name}`),
  );
  const confirmationIndex = calls.findIndex((call) => call.includes(`confirmed-${name}`));
  expect(writeIndex).toBeGreaterThan(0);
  expect(confirmationIndex).toBeGreaterThan(writeIndex);
  const callsBetween = calls.slice(writeIndex, confirmationIndex);
  return callsBetween.some((call, index) => {
    const threadId = /^(\d+) +fdatasync\(\d+<[^>]*-wal>/.exec(call)?.[1];
    return threadId && callsBetween.slice(index).some((later) => RegExp(`^${threadId} .*fdatasync.* = 0`).test(later));
  });
}

test.skipIf(!strace)("by default, no write is confirmed before the log is synced", { timeout: 60_000 }, async () => {
  const calls = await traceHost({}, "delay_enter=30ms");
  expect(CONFIRMATIONS.filter((name) => isSyncedBeforeConfirmation(calls, name))).toEqual(CONFIRMATIONS);
});

test.skipIf(!strace)(
  'with synchronous: "normal", enqueue does not wait for the sync',
  { timeout: 60_000 },
  async () => {
    const calls = await traceHost({ synchronous: "normal" }, "delay_enter=100ms");
    expect(isSyncedBeforeConfirmation(calls, "enqueue")).toBe(false);
  },
);

test.skipIf(!strace)("enqueue rejects if the sync fails", { timeout: 60_000 }, async () => {
  await expect(traceHost({}, "error=EIO")).rejects.toMatchObject({
    stdout: expect.not.stringContaining("confirmed"),
    stderr: expect.stringMatching(/Cannot sync .*oc\.sqlite-wal: EIO/),
  });
});
