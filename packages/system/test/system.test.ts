import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createManualClock } from "@oc/core";
import { createSystem, formatNativeDependencyHint, formatSystemEvents, loggingOver } from "@oc/system";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";

const { runCommandWithTimeout: runCommand } = createSystem();
const toShellArgv = (script) => ["/bin/sh", "-c", script];
const isAlive = async (pid) => /^[^Z]/.test((await runCommand(["ps", "-o", "stat=", "-p", pid.trim()])).stdout.trim());

/** Starts a script that writes the file `ready` once its traps are set. */
async function startScript(script, options) {
  const clock = createManualClock();
  const cwd = createTempDirectory();
  const system = createSystem({ clock });
  const result = system.runCommandWithTimeout(toShellArgv(script), { cwd, ...options });
  await expect.poll(() => existsSync(join(cwd, "ready")), { interval: 5, timeout: 5000 }).toBe(true);
  const advanceUntilExit = () => {
    const timer = setInterval(() => clock.advance(50), 10);
    return result.finally(() => clearInterval(timer));
  };
  return { clock, cwd, system, advanceUntilExit };
}

test("runs either call form with no shell, and reports the exit", async () => {
  expect(await runCommand("echo", ["$HOME", "; b"], 5000)).toMatchObject({
    stdout: "$HOME ; b\n",
    code: 0,
    killed: false,
  });
  const env = { A: "1", B: undefined };
  expect(
    await runCommand(toShellArgv('cat; echo "$A$B" >&2; exit 3'), { input: "é", baseEnv: { B: "2" }, env }),
  ).toMatchObject({
    stdout: "é",
    stderr: "1\n",
    code: 3,
    termination: "exit",
  });
  expect(await runCommand(toShellArgv("kill -TERM $$"))).toMatchObject({
    code: null,
    signal: "SIGTERM",
    termination: "signal",
  });
  expect((await runCommand(["cat"])).stdout).toBe("");
  expect((await runCommand(["true"], { input: new Uint8Array(4e6) })).code).toBe(0);
});

test("takes a number as an argument", async () => {
  expect((await runCommand(["echo", 8080])).stdout).toBe("8080\n");
});

test("rejects only what cannot start", async () => {
  await expect(runCommand(["/no/such/program"])).rejects.toMatchObject({ code: "ENOENT" });
  for (const call of [[[]], ["ls"], [["ls"], Number.NaN], [["ls"], { killSignal: "SIGNOPE" }]])
    await expect(runCommand(...call)).rejects.toMatchObject({ code: "SYSTEM_INVALID_INPUT" });
  expect(await runCommand(["/no/such/program"], { signal: AbortSignal.abort() })).toMatchObject({
    termination: "signal",
  });
});

test.each([
  ["exit 0", { timeoutMs: 50 }, { code: 124, termination: "timeout" }],
  ["exit 7", { noOutputTimeoutMs: 50 }, { code: 7, termination: "no-output-timeout", noOutputTimedOut: true }],
  ["", { timeoutMs: 50 }, { code: 124, signal: "SIGKILL" }],
])("times out a command that handles SIGTERM with '%s'", async (trap, options, expected) => {
  const { advanceUntilExit } = await startScript(
    `trap '${trap}' TERM; echo so far; sleep 30 & : > ready; wait`,
    options,
  );
  expect(await advanceUntilExit()).toMatchObject({ ...expected, stdout: "so far\n", killed: true });
});

test("output resets noOutputTimeoutMs", async () => {
  const script = ": > ready; until [ -e go ]; do sleep 0.01; done; head -c 4000000 /dev/zero; : > wrote; sleep 30";
  const { clock, cwd, system, advanceUntilExit } = await startScript(script, { noOutputTimeoutMs: 1000 });
  await clock.advance(900);
  writeFileSync(join(cwd, "go"), "");
  await expect.poll(() => existsSync(join(cwd, "wrote"))).toBe(true);
  await clock.advance(900);
  void system.close();
  expect(await advanceUntilExit()).toMatchObject({ termination: "signal", code: null, killed: true });
});

test.each([true, false])("with killProcessTree %s, stops or spares a grandchild", async (killProcessTree) => {
  const script = "trap '' TERM; sleep 30 & echo $! > pid; trap - TERM; : > ready; wait";
  const { cwd, advanceUntilExit } = await startScript(script, { timeoutMs: 50, killProcessTree });
  await advanceUntilExit();
  const pid = readFileSync(join(cwd, "pid"), "utf8");
  await expect.poll(() => isAlive(pid)).toBe(!killProcessTree);
  if (!killProcessTree) process.kill(Number(pid), "SIGKILL");
});

test("settles while a grandchild holds the pipes, and does not stop it", async () => {
  const { stdout, termination } = await runCommand(toShellArgv("sleep 30 & echo $!"));
  expect(termination).toBe("exit");
  expect(await isAlive(stdout)).toBe(true);
  process.kill(Number(stdout));
});

test("keeps the end of the output, from a whole character", async () => {
  const result = await runCommand(["cat"], { input: `${"x".repeat(1e6)}雪雪`, maxOutputBytes: { stdout: 5 } });
  expect(result).toMatchObject({ stdout: "雪", stdoutTruncatedBytes: 1e6 + 3 });
  expect(result).not.toHaveProperty("stderrTruncatedBytes");
});

test("queues events and drops duplicates", () => {
  const { enqueueSystemEvent, peekSystemEventEntries, takeSystemEvents } = createSystem({
    clock: createManualClock(0),
  });
  const enqueueEvent = (text, options) => enqueueSystemEvent(text, { sessionKey: "s", ...options });
  expect(["a", " a ", "b", "a", " "].map((text) => enqueueEvent(text))).toEqual([true, false, true, true, false]);
  expect(["x", "y", "x"].map((text) => enqueueEvent(text, { contextKey: " K " }))).toEqual([true, true, false]);
  expect(enqueueEvent("x", { contextKey: "k", deliveryContext: { to: "ada" } })).toBe(true);
  expect([1, 2].map(() => enqueueEvent("y", { contextKey: "k", replace: true }))).toEqual([true, false]);
  expect(takeSystemEvents("S").map(({ text }) => text)).toEqual(["a", "b", "a", "x", "y"]);

  for (let n = 0; n < 25; n++) enqueueSystemEvent({ text: `n\n${n}`, sessionKey: "s" });
  expect(peekSystemEventEntries("s")).toHaveLength(20);
  expect(formatSystemEvents(takeSystemEvents("s").slice(0, 1))).toBe("System: [1970-01-01T00:00:00.000Z] n 5");
  expect(() => enqueueEvent("a", { sessionKey: " " })).toThrow("sessionKey");
  expect(() => enqueueEvent("a", { replace: true })).toThrow("contextKey");
});

test("names the steps that build a native dependency", () => {
  expect(formatNativeDependencyHint("sharp")).toMatch(/sharp.*pnpm approve-builds.*pnpm rebuild sharp/);
  expect(formatNativeDependencyHint({ packageName: "x", manager: "npm", downloadCommand: "get x" })).toBe(
    "To build the native part of x, run `npm rebuild x`, then `get x`.",
  );
});

test("redacts what a plugin logs when there is no host", () => {
  const lines = [];
  const logging = loggingOver({ info: (...line) => lines.push(line) });
  logging.getChildLogger({ token: "t" }).info("Bearer abcdefgh", { deep: { apiKey: "k" } });
  expect(lines).toEqual([["Bearer ***", { token: "***", deep: { apiKey: "***" } }]]);
});
