import { createManualClock, silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { loggingOver } from "@oc/system";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const source = `export default (api) => {
  const { events } = api.runtime.channel.runtimeContexts.get({ channelId: "test", capability: "log" });
  api.registerChannel({ id: "broken" });
  api.registerChannel({ plugin: {
    id: "chat",
    config: {
      listAccountIds: (cfg) => Object.keys(cfg.channels.chat.accounts),
      resolveAccount: (cfg, id) => cfg.channels.chat.accounts[id],
    },
    gateway: {
      async startAccount({ accountId, account, setStatus }) {
        events.push("start " + accountId);
        if (account.fails) throw new Error("no route");
        setStatus({ connected: true });
      },
      stopAccount: async ({ accountId, abortSignal }) => void events.push("stop " + accountId + " " + abortSignal.aborted),
    },
  } });
}`;
const yieldToEventLoop = () => new Promise(setImmediate);

async function startHost(accounts) {
  const clock = createManualClock();
  const events = [];
  const stateDir = createTempDirectory({ "openclaw.json": { channels: { chat: { accounts } } } });
  const host = await createHost({ stateDir, env: {}, clock, logging: loggingOver(silentLogger) });
  onTestFinished(host.close);
  host.runtime.channels
    .forPlugin()
    .runtimeContexts.register({ channelId: "test", capability: "log", context: { events } });
  const report = await host.load(writePlugin("p", source));
  await host.start();
  await yieldToEventLoop();
  return { host, clock, events, report };
}

test("runs the enabled accounts, restarts them when their config changes, and stops them", async () => {
  const { host, events, report } = await startHost({ a: {}, off: { enabled: false }, secret: { token: "${UNSET}" } });
  expect(report.registered.channels).toEqual(["chat"]);
  expect(report.warnings.length).toBe(1);
  expect(host.channels.status()).toMatchObject([
    { channel: "chat", accountId: "a", running: true, connected: true },
    { enabled: false, running: false },
    { configured: false, running: false, lastError: expect.stringContaining("UNSET") },
  ]);
  await host.runtime.config.replaceConfigFile({ nextConfig: { channels: { chat: { accounts: { b: {} } } } } });
  await host.close();
  expect(events).toEqual(["start a", "stop a true", "start b", "stop b true"]);
});

test("restarts a failing account with backoff, ten times", async () => {
  const { host, clock, events } = await startHost({ a: { fails: true } });
  const countStarts = () => events.filter((event) => event === "start a").length;
  await clock.advance(14_999);
  expect(countStarts()).toBe(2);
  await clock.advance(1);
  expect(countStarts()).toBe(3);
  await clock.advance(86_400_000);
  expect([countStarts(), ...host.channels.status()]).toMatchObject([
    11,
    { running: false, restartPending: false, lastError: "no route" },
  ]);
});

test("starts an account with its plugin's own channel runtime, including legacy aliases", async () => {
  const host = await createHost({ stateDir: createTempDirectory(), env: {}, logger: silentLogger });
  onTestFinished(host.close);
  const source = `export default (api) => api.registerChannel({
    id: "chat",
    config: { listAccountIds: () => ["a"], resolveAccount: () => ({}) },
    gateway: { startAccount: async ({ channelRuntime, setStatus }) =>
      setStatus({ text: channelRuntime.reply.formatInboundEnvelope({ channel: "Chat", chatType: "group", senderLabel: "Ada", body: "hi" }) }) },
  })`;
  await host.load(writePlugin("p", source));
  await host.start();
  expect(host.channels.status()).toMatchObject([{ text: "[Chat] Ada: hi" }]);
});
