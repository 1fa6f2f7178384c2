import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createManualClock, systemClock } from "@oc/core";
import { createTempDirectory, findFreePort, repositoryRoot, runNode, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { openRuntime } from "./setup.ts";

/** Records its pid, and is healthy unless a file named after that pid exists. */
const SERVER = `
  const fs = require("node:fs");
  fs.appendFileSync("pids", process.pid + "\\n");
  require("node:http").createServer((request, response) => {
    response.writeHead(request.url === "/v1/models" && !fs.existsSync(String(process.pid)) ? 200 : 503).end();
  }).listen(process.env.PORT, "127.0.0.1");`;
const NEVER_READY = `require("node:fs").appendFileSync("pids", process.pid + "\\n"); setInterval(() => {}, 1000);`;

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function setUp(source, settings = {}) {
  const cwd = createTempDirectory({ "server.cjs": source });
  const port = await findFreePort();
  const baseUrl = `http://127.0.0.1:${port}/v1`;
  const env = { PORT: String(port), TOKEN: "env-secret" };
  const localService = { command: process.execPath, args: ["server.cjs"], cwd, env, ...settings };
  // Probes run on real time, and faster. The manual clock drives the idle stop and the SIGKILL.
  const manual = createManualClock();
  const after = (ms, ...rest) => (ms < 1000 ? systemClock.after(ms / 10, ...rest) : manual.after(ms, ...rest));
  const config = { models: { providers: { home: { baseUrl, localService } } } };
  const { runtime, llm } = openRuntime(config, { clock: { now: manual.now, after } });
  return {
    runtime,
    config,
    cwd,
    baseUrl,
    advance: manual.advance,
    acquire: (signal?, overrides?) => llm.acquireLocalService({ providerId: "home", baseUrl, ...overrides }, signal),
    pids: () =>
      (existsSync(join(cwd, "pids")) ? (readFileSync(join(cwd, "pids"), "utf8").match(/\d+/g) ?? []) : []).map(Number),
  };
}

test("starts once for all callers, and stops when it has been idle", async () => {
  const { acquire, pids, advance, baseUrl } = await setUp(SERVER, { idleStopMs: 5000 });
  const [first, second] = await Promise.all([acquire(), acquire(null, { baseUrl: `${baseUrl.slice(0, -3)}/?a#b` })]);
  first.release();
  first.release();
  await advance(5000);
  second.release();
  await advance(4000);
  const third = await acquire();
  await advance(5000);
  (await acquire()).release();
  expect(pids()).toHaveLength(1);
  third.release();
  await advance(5000);
  await expect.poll(() => isRunning(pids()[0])).toBe(false);
});

test("restarts its own unhealthy server, killing one that will not stop", async () => {
  const sigtermHandler = `process.on("SIGTERM", () => fs.existsSync(String(process.pid)) ? fs.writeFileSync("asked", "") : process.exit());`;
  const { acquire, pids, cwd, advance, runtime } = await setUp(SERVER + sigtermHandler);
  await acquire();
  writeFileSync(join(cwd, String(pids()[0])), "");
  const reacquired = acquire();
  await expect.poll(() => existsSync(join(cwd, "asked"))).toBe(true);
  expect(pids().map(isRunning)).toEqual([true]);
  await advance(2000);
  await reacquired;
  expect(pids().map(isRunning)).toEqual([false, true]);
  await runtime.close();
  expect(pids().map(isRunning)).toEqual([false, false]);
});

test("does not manage another process's server, and checks the provider and the URL", async () => {
  const other = await startModelServer("healthy");
  const { acquire, pids, baseUrl } = await setUp(SERVER, { healthUrl: other.baseUrl });
  expect(await acquire(undefined, { headers: { "x-key": "k" } })).toBeUndefined();
  expect(other.requests[0].headers["x-key"]).toBe("k");
  expect(await acquire(undefined, { providerId: "HOME" })).toBeUndefined();
  await expect(acquire(undefined, { baseUrl: `${baseUrl}/v1` })).rejects.toThrow("baseUrl");
  expect(pids()).toEqual([]);
});

test("reports an early exit with its redacted stderr, and tries again", async () => {
  const failingServer = `console.error("x ".repeat(9000), process.env.TOKEN, "arg-secret header-secret"); process.exitCode = 3;`;
  const { acquire, cwd } = await setUp(failingServer, { args: ["server.cjs", "--key=arg-secret"] });
  const error = await acquire(undefined, { headers: { authorization: "Bearer header-secret" } }).catch(
    (error) => error,
  );
  expect(error).toMatchObject({
    code: "LLM_SERVICE_START_FAILED",
    message: expect.stringMatching(/code 3\n.* \*{3} \*{3} \*{3}$/),
  });
  expect(error.message.length).toBeLessThan(8400);
  writeFileSync(join(cwd, "server.cjs"), SERVER);
  expect(await acquire()).toEqual({ release: expect.any(Function) });
});

test.each([
  ["node", "absolute path"],
  ["/no/such/program", "ENOENT"],
])("reports the command %s", async (command, expectedText) => {
  await expect((await setUp("", { command })).acquire()).rejects.toThrow(expectedText);
});

test("stops a server that is not ready in time", async () => {
  const { acquire, pids, advance } = await setUp(NEVER_READY, { readyTimeoutMs: 1500 });
  const outcome = acquire().catch((error) => error.message);
  await expect.poll(pids).toHaveLength(1);
  await advance(1500);
  expect(await outcome).toContain("not ready in 1500 ms");
  await expect.poll(() => isRunning(pids()[0])).toBe(false);
});

test("cancels a start only when its last waiter has aborted", async () => {
  const { acquire, pids } = await setUp(NEVER_READY);
  const aborts = [new AbortController(), new AbortController()];
  const outcomes = aborts.map(({ signal }) => acquire(signal).catch((reason) => reason));
  aborts[0].abort("first");
  expect(await outcomes[0]).toBe("first");
  await expect.poll(() => pids().map(isRunning)).toEqual([true]);
  aborts[1].abort("second");
  expect(await outcomes[1]).toBe("second");
  await expect.poll(() => isRunning(pids()[0])).toBe(false);
});

test.each([
  ["exits", "", 0],
  ["is killed", 'process.kill(process.pid, "SIGKILL");', null],
])("a host that %s terminates the server's process group", async (_, exitStatement, code) => {
  const launcher = `require("node:child_process").spawn(process.execPath, ["-e", ${JSON.stringify(SERVER)}]);`;
  const { config, baseUrl, pids } = await setUp(launcher);
  const host = `
    import { createRuntime } from "@oc/runtime";
    const { llm } = createRuntime().forPlugin({ id: "p" });
    await llm.acquireLocalService({ providerId: "home", baseUrl: "${baseUrl}" });
    ${exitStatement}`;
  const env = { OPENCLAW_STATE_DIR: createTempDirectory({ "openclaw.json": config }) };
  expect(await runNode(["--input-type=module", "-e", host], { cwd: repositoryRoot, env })).toMatchObject({ code });
  expect(pids()).toHaveLength(1);
  await expect
    .poll(() =>
      fetch(baseUrl).then(
        () => "up",
        () => "down",
      ),
    )
    .toBe("down");
});
