import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createHost } from "@oc/host";
import { createTempDirectory, findFreePort, startModelServer } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import "./harness.ts";

const entry = join(
  import.meta.dirname,
  "../.plugins/node_modules/@modelcontextprotocol/server-everything/dist/index.js",
);

async function startHttpServer(mode, path) {
  const port = await findFreePort();
  const child = spawn(process.execPath, [entry, mode], { env: { PORT: `${port}` }, stdio: "ignore" });
  onTestFinished(() => child.kill("SIGKILL") && once(child, "exit"));
  const url = `http://127.0.0.1:${port}`;
  await expect.poll(() => fetch(url), { timeout: 15_000 }).toBeDefined();
  return { url: url + path };
}

test.each([
  ["stdio", async () => ({ command: process.execPath, args: [entry] })],
  ["streamable HTTP", () => startHttpServer("streamableHttp", "/mcp")],
  ["SSE", () => startHttpServer("sse", "/sse")],
])("a turn calls the protocol's reference server over %s", async (_, startServer) => {
  const toolCalls = [
    { name: "everything__get-sum", arguments: { a: 2, b: 40 } },
    { name: "everything__get-structured-content", arguments: { location: "Chicago" } },
  ];
  const model = await startModelServer({ toolCalls }, "done");
  const config = { ...model.config, mcp: { servers: { everything: await startServer() } } };
  const host = await createHost({ stateDir: createTempDirectory({ "openclaw.json": config }) });
  onTestFinished(host.close);
  await host.runtime.agent.run({ sessionKey: "agent:main:main", prompt: "Add" });
  const results = model.requests[1].body.messages.slice(-2).map(({ content }) => content);
  expect(results).toEqual([expect.stringContaining("42"), expect.stringContaining("temperature")]);
});
