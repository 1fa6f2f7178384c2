import { join } from "node:path";
import { createHost } from "@oc/host";
import { createTempDirectory, findFreePort, runNode, startNode, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";

const main = join(import.meta.dirname, "../src/main.ts");

const SOURCE = `export default (api) => {
  if (process.env.LOUD) console.log("loaded");
  const agentTool = { name: "shout", description: "Shouts", defaultPlatforms: ["linux", "macos", "windows"] };
  api.registerNodeHostCommand({ command: "a.shout", agentTool, handle: async (json) => json.toUpperCase() });
  const shout = (params) => api.runtime.nodes.invoke({ nodeId: "studio", command: "a.shout", params });
  api.registerGatewayMethod("a.shout", ({ params }) => shout(params.text));
  api.registerCli(({ program }) => {
    program.command("shout <text>").action(async (text) => console.log((await shout(text)).payload));
  }, { descriptors: [{ name: "shout", description: "Shouts" }] });
  api.registerCli(() => console.log("the wrong registrar ran"), { commands: ["other"] });
}`;

test("with no gateway running, the error names the command that starts one", { timeout: 30_000 }, async () => {
  const env = {
    OPENCLAW_STATE_DIR: createTempDirectory({ "openclaw.json": { gateway: { port: await findFreePort() } } }),
  };
  expect(await runNode([main, "nodes", "list"], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/nothing listens there.*oc run/),
  });
});

test("a second process pairs as a node, and a plugin invokes it in process and from its command", {
  timeout: 60_000,
}, async () => {
  const config = {
    gateway: { port: 0 },
    logging: { consoleLevel: "silent" },
    plugins: { load: { paths: [writePlugin("a", SOURCE)] } },
  };
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const env = { OPENCLAW_STATE_DIR: stateDir };
  const runOc = (args, extraEnv = {}) => runNode([main, ...args], { env: { ...env, ...extraEnv } });
  const host = await createHost({ stateDir, env });
  onTestFinished(() => host.close());
  const { call } = host.runtime.gateway;

  const node = startNode([main, "node", "--name", "studio"], { env });
  await vi.waitFor(() => expect(node.output.stderr).toContain("Waiting to connect"), 20_000);
  await host.start();
  await vi.waitFor(() => expect(node.output.stderr).toContain("Connected"), 20_000);

  const { stdout } = await runOc(["nodes", "list"], { LOUD: "1" });
  expect(stdout).toMatch(/^\w{64} {2}studio {2}connected {2}not approved$/m);
  const [, requestId] = /^(\S+) {2}studio {2}commands: a.shout$/m.exec(stdout);
  expect(await runOc(["nodes", "approve", requestId])).toMatchObject({ code: 0 });
  await vi.waitFor(async () =>
    expect((await call("node.list")).nodes[0].nodePluginTools).toMatchObject([{ name: "shout" }]),
  );

  expect((await call("a.shout", { text: "here" })).payload).toBe("HERE");
  const [known, unknown] = await Promise.all([runOc(["shout", "there"]), runOc(["whisper"])]);
  expect(known).toMatchObject({ code: 0, stdout: "THERE\n" });
  expect(unknown).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/unknown command 'whisper'.*shout, other/),
  });

  node.child.kill("SIGINT");
  expect((await node.exited).code).toBe(0);
});

test("a node's commands can be rejected, and the node removed", { timeout: 60_000 }, async () => {
  const stateDir = createTempDirectory({
    "openclaw.json": { gateway: { port: 0 }, logging: { consoleLevel: "silent" } },
  });
  const env = { OPENCLAW_STATE_DIR: stateDir };
  const runOc = (...args) => runNode([main, "nodes", ...args], { env });
  const host = await createHost({ stateDir, env });
  onTestFinished(() => host.close());
  const plugin = writePlugin("a", SOURCE);
  await host.load(plugin);
  await host.start();
  const { call } = host.runtime.gateway;
  const node = startNode([main, "node", plugin, "--name", "studio"], { env });
  await vi.waitFor(() => expect(node.output.stderr).toContain("Connected"), 20_000);

  const [{ requestId }] = (await call("node.pair.list")).pending;
  expect(await runOc("reject", requestId)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Rejected {2}studio/),
  });
  const [{ nodeId }] = (await call("node.list")).nodes;
  await expect(call("node.invoke", { nodeId, command: "a.shout", idempotencyKey: "k" })).rejects.toMatchObject({
    details: { code: "NODE_NOT_APPROVED" },
  });
  expect(await runOc("approve", requestId)).toMatchObject({ code: 1, stderr: expect.stringContaining("No request") });

  node.child.kill("SIGINT");
  await node.exited;
  expect(await runOc("remove", "unknown")).toMatchObject({ code: 1, stderr: expect.stringContaining("oc nodes list") });
  expect(await runOc("remove", "studio")).toMatchObject({ code: 0, stdout: `Removed ${nodeId}.\n` });
  expect((await call("node.list")).nodes).toEqual([]);
});
