import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createManualClock, silentLogger } from "@oc/core";
import { createMcp } from "@oc/mcp";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

function setUp(mode = "normal", settings = {}) {
  const startLog = join(createTempDirectory(), "starts");
  const args = [join(import.meta.dirname, "stdio-server.ts"), mode];
  const server = { command: process.execPath, args, env: { START_LOG: startLog }, ...settings };
  const warnings = [];
  const clock = createManualClock();
  const logger = { ...silentLogger, warn: (message) => warnings.push(message) };
  const env = { PATH: process.env.PATH, HOME: "/home/ada", API_KEY: "secret" };
  const mcp = createMcp({ servers: { s: server }, env, clock, logger });
  onTestFinished(mcp.close);
  const findTool = async (name) => (await mcp.listTools()).find((tool) => tool.name === `s__${name}`);
  const callTool = async (name, args = {}) => (await findTool(name)).execute("id", args);
  return {
    ...{ mcp, server, warnings, clock, findTool, callTool },
    listNames: async (options?) => (await mcp.listTools(options)).map(({ name }) => name),
    inspectServer: async () => JSON.parse((await callTool("inspect")).content[0].text),
    listPids: () => (existsSync(startLog) ? readFileSync(startLog, "utf8").match(/\d+/g) : []),
  };
}

/** A zombie has exited, and a container's init process may never reap it. */
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

test("one process serves concurrent callers, with valid unique names from every page", async () => {
  const { listNames, callTool, listPids, warnings } = setUp("normal", { toolFilter: { exclude: ["*a*l", "i*"] } });
  const [names] = await Promise.all([listNames({ reservedNames: ["S__echo"] }), listNames()]);
  const expected = ["add", "echo-2", "exit", "fs-stat", "fs-stat-2", "hang", "x".repeat(61)];
  expect(names).toEqual(expected.map((name) => `s__${name}`));
  expect((await callTool("fs-stat-2", { text: "雪" })).content[0].text).toBe("fs.stat: 雪");
  expect(listPids()).toHaveLength(1);
  expect(warnings).toEqual([]);
});

test("returns images and errors, follows list_changed, and hides the host's variables", async () => {
  const { callTool, listNames, inspectServer } = setUp();
  expect((await callTool("image")).content).toEqual([{ type: "image", data: "AAAA", mimeType: "image/png" }]);
  expect(await callTool("fail")).toEqual({ content: [{ type: "text", text: "no such row" }], isError: true });
  await callTool("add");
  expect(await listNames()).toContain("s__added");
  expect(Object.keys((await inspectServer()).env).sort()).toEqual(["HOME", "PATH", "START_LOG"]);
});

test("logs junk output by server name, and still works", async () => {
  const { listNames, warnings } = setUp("junk", { toolFilter: { include: ["ec*"] } });
  expect(await listNames()).toEqual(["s__echo"]);
  expect(warnings[0]).toMatch(/"s".*Starting up/);
});

test("a call during which the server exits fails once, and the next call restarts it", async () => {
  const { findTool, callTool, listPids } = setUp();
  const echo = await findTool("echo");
  await expect(callTool("exit")).rejects.toMatchObject({
    code: "MCP_CALL_FAILED",
    message: expect.stringContaining("code 3"),
  });
  expect(listPids()).toHaveLength(1);
  expect((await echo.execute("id", { text: "back" })).content[0].text).toBe("echo: back");
  expect(listPids()).toHaveLength(2);
});

test("a call times out without a restart", async () => {
  const { findTool, callTool, clock, listPids } = setUp();
  const calling = (await findTool("hang")).execute("id", {}).catch((error) => error.code);
  await callTool("echo");
  await clock.advance(60_000);
  expect(await calling).toBe("MCP_TIMEOUT");
  await callTool("echo");
  expect(listPids()).toHaveLength(1);
});

test("a server that hangs is stopped, and delays only the first caller", async () => {
  const { listNames, clock, warnings, listPids } = setUp("hang");
  const listing = listNames();
  await expect.poll(listPids, { timeout: 10_000 }).toHaveLength(1);
  await clock.advance(30_000);
  expect(await listing).toEqual([]);
  expect(warnings).toEqual([expect.stringMatching(/"s" did not start.*connectionTimeoutMs/)]);
  await clock.advance(5000);
  expect(await listNames()).toEqual([]);
  await expect.poll(listPids, { timeout: 10_000 }).toHaveLength(2);
  expect(isRunning(listPids()[0])).toBe(false);
});

test("a failed start is logged with its stderr, and retried after a backoff", async () => {
  const { listNames, clock, warnings, listPids } = setUp("crash");
  expect(await listNames()).toEqual([]);
  await listNames();
  expect(warnings).toEqual([expect.stringMatching(/"s" did not start.*missing API key/)]);
  await clock.advance(5000);
  await listNames();
  expect(listPids()).toHaveLength(2);
});

test.each([
  [{ command: "/no/such/server" }, "ENOENT"],
  [{ command: undefined }, "requires a command"],
])("%j is logged and omitted", async (settings, cause) => {
  const { listNames, warnings } = setUp("normal", settings);
  expect(await listNames()).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining(cause)]);
});

test("a disabled server is never started", async () => {
  const { listNames, listPids } = setUp("normal", { enabled: false });
  expect(await listNames()).toEqual([]);
  expect(listPids()).toEqual([]);
});

test("only changed settings restart a server, and close ends its process group", async () => {
  const { mcp, server, inspectServer } = setUp("launcher");
  const first = await inspectServer();
  await mcp.setServers({ s: { ...server } });
  expect(isRunning(first.pid)).toBe(true);
  await mcp.setServers({ s: { ...server, requestTimeoutMs: 1 } });
  expect(isRunning(first.pid)).toBe(false);
  const second = await inspectServer();
  await mcp.close();
  expect([second.pid, second.descendantPid].filter(isRunning)).toEqual([]);
  expect(await mcp.listTools()).toEqual([]);
});
