import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, runNode } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const readLogLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

async function openLogging(settings) {
  const stateDir = createTempDirectory({ "openclaw.json": { logging: { file: "out/a.log", ...settings } } });
  const host = await createHost({ stateDir, env: {}, logger: silentLogger });
  onTestFinished(host.close);
  return { ...host.runtime.forPlugin({ id: "p" }), stateDir, lines: () => readLogLines(join(stateDir, "out/a.log")) };
}

test("writes redacted JSON lines for any metadata", async () => {
  const { logging, lines } = await openLogging();
  const hostile = Object.defineProperty({}, "x", { enumerable: true, get: () => JSON.parse("") });
  const meta = { n: 1n, level: 3, deep: { botToken: "t", maxTokens: 5 }, err: new Error("boom"), hostile };
  const { warn } = logging.getChildLogger({ part: "a" });
  warn("sent %s Bearer abcdefgh.123 to pg://u:pw@h", Object.assign(meta, { self: meta }));
  expect(lines()).toMatchObject([
    { level: "warn", time: expect.any(String), message: "sent %s Bearer *** to pg://u:***@h", part: "a", _level: 3 },
  ]);
  expect(lines()[0]).toMatchObject({
    n: "1",
    deep: { botToken: "***", maxTokens: 5 },
    err: { message: "boom" },
    self: "[circular]",
  });
});

test("a child's level replaces the file's, and others follow the config", async () => {
  const { logging, config, lines } = await openLogging();
  const [plain, verboseLogger, quiet] = [undefined, "debug", "error"].map((level) =>
    logging.getChildLogger({}, { level }),
  );
  plain.debug("no");
  verboseLogger.debug("one");
  quiet.warn("no");
  expect(logging.shouldLogVerbose()).toBe(false);
  await config.mutateConfigFile({ mutate: (draft) => Object.assign(draft.logging, { level: "debug" }) });
  plain.debug("two");
  expect(lines().map(({ message }) => message)).toEqual(["one", "two"]);
  expect(logging.shouldLogVerbose()).toBe(true);
});

test("rotates, and keeps five old files", async () => {
  const { logging, lines, stateDir } = await openLogging({ maxFileBytes: 100 });
  for (let n = 0; n < 9; n++) logging.getChildLogger().info(`line ${n}`);
  expect([readdirSync(join(stateDir, "out")).length, lines()]).toMatchObject([6, [{ message: "line 8" }]]);
});

test("by default logs under the state directory, and puts no escape sequence on the console", async () => {
  const stateDir = createTempDirectory({ "openclaw.json": { a: "${UNSET}" } });
  const program = `const host = await (await import("@oc/host")).createHost();
    host.runtime.forPlugin({ id: "p" }).logging.getChildLogger().info("a\\x1b[2J\\r\\nerror: b")`;
  const { stderr } = await runNode(["--input-type=module", "-e", program], { env: { OPENCLAW_STATE_DIR: stateDir } });
  expect(stderr).toMatch(/^warning: .*UNSET.*\ninfo: a\[2J\n {2}error: b\n$/);
  expect(readLogLines(join(stateDir, "logs/oc.log")).map(({ level }) => level)).toEqual(["warn", "info"]);
});

test("redacts an object that is passed as the message", async () => {
  const { logging, lines } = await openLogging();
  logging.getChildLogger().info({ botToken: "hunter2", chat: 7 }, "sent");
  expect(lines()).toMatchObject([{ message: "{ botToken: '***', chat: 7 }", meta: "sent" }]);
});

test.runIf(existsSync("/proc/self/fd"))("closing the host closes its log file", async () => {
  const stateDir = createTempDirectory({ "openclaw.json": { logging: { file: "a.log" } } });
  const host = await createHost({ stateDir, env: {}, logger: silentLogger });
  host.runtime.forPlugin({ id: "p" }).logging.getChildLogger().info("line");
  const listOpenFiles = () =>
    readdirSync("/proc/self/fd")
      .map((descriptor) => `/proc/self/fd/${descriptor}`)
      .filter(existsSync)
      .map((path) => readlinkSync(path));
  expect(listOpenFiles()).toContain(join(stateDir, "a.log"));
  await host.close();
  expect(listOpenFiles()).not.toContain(join(stateDir, "a.log"));
});
