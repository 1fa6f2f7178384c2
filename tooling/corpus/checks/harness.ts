import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createHost } from "@oc/host";
import { createTempDirectory, findFreePort, startModelServer } from "@oc/test-kit";
import { expect, onTestFailed, onTestFinished, TestRunner } from "vitest";

if (Object.keys(networkInterfaces()).join() !== "lo")
  throw new Error("Run these through `npm run test:corpus`, which disables the network");

export const getPluginPath = (name) => join(import.meta.dirname, "../.plugins/node_modules", name);

/** Starts a mock of a plugin's vendor. A response of `undefined` leaves the request pending, like a long poll. */
export async function startVendor(getResponse, port = 0) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const received = { path: request.url.split("?")[0], body: await text(request) };
    requests.push(received);
    const body = getResponse(received.path);
    if (body !== undefined) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    getBodiesAt: (suffix) => requests.filter(({ path }) => path.endsWith(suffix)).map(({ body }) => body),
  };
}

/** Starts a real host with one published plugin, and a model that replies `pong` after `script` is exhausted. */
export async function startPlugin(name, { beforeStart, ...config } = {}, ...script) {
  const model = await startModelServer(...script, ...Array(5).fill("pong"));
  const port = await findFreePort();
  const stateDir = createTempDirectory({ "openclaw.json": { ...model.config, gateway: { port }, ...config } });
  const logs = [];
  const createLogMethod = (level) => (message) => logs.push(`${level}: ${message}`);
  const logger = Object.fromEntries(["debug", "info", "warn", "error"].map((level) => [level, createLogMethod(level)]));
  onTestFailed(() => console.log(logs.join("\n")));

  /** Starts a host on `stateDir`. Call it again to restart one that was closed. */
  async function startHost() {
    const host = await createHost({ stateDir, logger });
    onTestFinished(host.close);
    const report = await host.load(getPluginPath(name));
    // The reporter builds the table of docs/compatibility.md from this.
    Object.assign(TestRunner.getCurrentTest().meta, { plugin: name, unsupported: report.unsupported });
    beforeStart?.(host);
    await host.start();
    return { host, report };
  }

  const { host, report } = await startHost();

  /** Runs a turn, and returns the messages of the last model request as JSON. */
  async function runTurn(prompt) {
    const run = {
      sessionId: "s",
      sessionKey: "agent:main:main",
      runId: crypto.randomUUID(),
      workspaceDir: join(stateDir, "workspace"),
      timeoutMs: 30_000,
    };
    await host.runtime.forPlugin({ id: "corpus" }).agent.runEmbeddedAgent({ ...run, prompt });
    return JSON.stringify(model.requests.at(-1).body.messages);
  }

  return { host, logs, report, model, runTurn, startHost, url: `http://127.0.0.1:${port}` };
}

/** Retries until the route exists: a channel registers it shortly after the host has started. */
export async function postWhenReady(url, body, headers = {}) {
  let response: Response | undefined;
  const tryPost = async () => {
    response = await fetch(url, { method: "POST", body, headers }).catch(() => undefined);
    return response?.status ?? 404;
  };
  await expect.poll(tryPost).not.toBe(404);
  return response;
}
