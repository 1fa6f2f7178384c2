import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, startModelServer, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

test("serves the legacy hook bus, and keeps no listener of a plugin that failed", async () => {
  const model = await startModelServer("ok");
  const logged = [];
  const logger = { ...silentLogger, info: (message) => logged.push(message) };
  const host = await createHost({ stateDir: createTempDirectory({ "openclaw.json": model.config }), env: {}, logger });
  onTestFinished(host.close);
  const source = `export default (api) => {
    api.registerHook("agent:bootstrap", (event) => event.context.bootstrapFiles.push({ name: "RULES.md", content: event.sessionKey }), { name: "rules" });
    api.registerHook(["message", "never:fired"], (event) => api.logger.info(event.action + " " + event.context.content), { name: "audit" });
    api.registerHook("message:sent", () => {}, { name: "audit" });
  }`;
  expect(await host.load(writePlugin("old", source))).toMatchObject({
    registered: { hooks: ["rules", "audit"] },
    warnings: [expect.stringContaining("never:fired"), expect.stringContaining("unique options.name")],
  });
  const failing =
    'export default (api) => { api.runtime.events.onAgentEvent(() => api.logger.info("heard")); throw new Error("no") }';
  await expect(host.load(writePlugin("bad", failing))).rejects.toThrow("no");

  const { agent } = host.runtime;
  await agent.hooks.run("message_received", { from: "ada", content: "hi" }, { channelId: "chat" });
  await host.runtime.forPlugin({ id: "caller" }).agent.runEmbeddedAgent({
    sessionId: "s",
    runId: "r",
    workspaceDir: createTempDirectory(),
    prompt: "hi",
    timeoutMs: 20_000,
  });
  expect(model.requests[0].body.messages[0].content).toContain("## RULES.md\n\nagent:main:s");
  expect(logged).toEqual(["[old] received hi", expect.stringMatching(/^Turn r /)]);
});

test("sends what a handler of /new pushes to the chat, in the channel's own form", async () => {
  const host = await createHost({ stateDir: createTempDirectory(), env: {}, logger: silentLogger });
  onTestFinished(host.close);
  const sent = [];
  const outbound = {
    sanitizeText: ({ text }) => text.replaceAll("*", ""),
    sendText: async ({ to, text }) => sent.push([to, text]),
  };
  const config = { listAccountIds: () => [], resolveAccount: () => ({}) };
  host.channels.register({ id: "chat", config, outbound }, silentLogger);
  const source = `export default (api) =>
    api.registerHook("command", (event) => event.messages.push("*Saved* at " + event.action), { name: "save" })`;
  await host.load(writePlugin("old", source));

  const route = { agentId: "main", sessionKey: "agent:main:chat:direct:ada" };
  const ctxPayload = { Body: "/new", CommandAuthorized: true, Provider: "chat", To: "ada" };
  const turn = { cfg: {}, channel: "chat", route, ctxPayload, delivery: { deliver: async () => {} } };
  await host.runtime.channels.forPlugin().inbound.dispatch(turn);
  await host.runtime.agent.resetSession({ ...route, reason: "idle" });
  await host.runtime.agent.resetSession(route);
  await expect.poll(() => sent.at(-1)).toEqual(["ada", "Saved at reset"]);
  expect(sent.map(([, text]) => text)).toEqual(["Saved at new", "Saved at reset"]);
});
