import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

async function openHost(config = {}) {
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const host = await createHost({ stateDir, env: {}, logger: silentLogger });
  onTestFinished(host.close);
  return host;
}

const runCommand = async (host, commandBody) =>
  (await host.commands.run({ commandBody, isAuthorizedSender: true }))?.text;
const THROWS_ON_IMPORT = 'throw new Error("the plugin was imported")';

test.each([
  ["plugins.deny", { deny: ["p"], allow: ["p"] }],
  ["plugins.allow", { allow: ["other"] }],
  ["plugins.entries.p.enabled", { entries: { p: { enabled: false } } }],
  ["plugins.slots.memory", { slots: { memory: "other" } }],
])("%s disables a plugin before it is imported", async (key, plugins) => {
  const host = await openHost({ plugins });
  const manifest = { id: "p", kind: "memory", configSchema: {} };
  await expect(
    host.load(writePlugin("p", THROWS_ON_IMPORT, { "openclaw.plugin.json": manifest })),
  ).rejects.toMatchObject({
    code: "PLUGIN_DISABLED",
    message: expect.stringContaining(key),
  });
});

test.each([
  [undefined, undefined, false],
  [true, undefined, true],
  [undefined, true, true],
  [true, false, false],
])(
  "with trusted %s in the config and %s in the load options, gateway.request is allowed: %s",
  async (configured, trusted, isAllowed) => {
    const host = await openHost({ gateway: { port: 0 }, plugins: { entries: { p: { trusted: configured } } } });
    const source = `export default (api) => {
    api.registerGatewayMethod("p.ping", () => ({ text: "pong" }), { scope: "operator.write" });
    api.registerCommand({ name: "ping", handler: () => api.runtime.gateway.request("p.ping").catch((error) => ({ text: error.message })) });
  }`;
    await host.load(writePlugin("p", source), { trusted });
    await host.start();
    expect(await runCommand(host, "/ping")).toMatch(isAllowed ? /^pong$/ : /plugins\.entries\.p\.trusted/);
  },
);

test("a second directory cannot take a loaded plugin's id", async () => {
  const host = await openHost();
  await host.load(writePlugin("p", "export default () => {}"));
  await expect(host.load(writePlugin("p", THROWS_ON_IMPORT))).rejects.toMatchObject({ code: "PLUGIN_DUPLICATE" });
});

test("a plugin cannot take another's service id or CLI command", async () => {
  const host = await openHost();
  const source = `export default (api) => {
    api.registerService({ id: "s", start() {} });
    api.registerCli(() => {}, { commands: ["c"] });
  }`;
  await host.load(writePlugin("first", source));
  expect(await host.load(writePlugin("second", source))).toMatchObject({
    registered: { services: [], cliCommands: [] },
    warnings: [
      expect.stringContaining('"s" is already registered'),
      expect.stringContaining('"c" is already registered'),
    ],
  });
});

test("a registration after register() has returned is skipped", async () => {
  const host = await openHost();
  const source = `export default (api) => api.registerService({
    id: "s",
    start: () => api.registerCommand({ name: "late", handler: () => ({ text: "registered" }) }),
  })`;
  const report = await host.load(writePlugin("p", source));
  await host.start();
  expect(report.warnings).toEqual([expect.stringContaining("register() had already returned")]);
  expect(await runCommand(host, "/late")).toBeUndefined();
});

test("registerHook is subject to the plugin's hook permissions", async () => {
  const host = await openHost({ plugins: { entries: { p: { hooks: { allowPromptInjection: false } } } } });
  const source = 'export default (api) => api.registerHook("agent:bootstrap", () => {}, { name: "rules" })';
  expect(await host.load(writePlugin("p", source))).toMatchObject({
    registered: { hooks: [] },
    warnings: [expect.stringContaining("allowPromptInjection")],
  });
});

const accounts = { a: { token: "${A}" }, b: {} };

test.each([
  { accounts, allowFrom: ["${LIST}"] },
  { allowFrom: ["${LIST}"], accounts },
])("an unresolved channel setting stops an account, regardless of another account's (%#)", async (chat) => {
  const host = await openHost({ channels: { chat } });
  const config = { listAccountIds: () => ["b"], resolveAccount: () => ({}) };
  host.channels.register({ id: "chat", config, gateway: { startAccount: async () => {} } }, silentLogger);
  await host.start();
  expect(host.channels.status()).toMatchObject([{ running: false, lastError: expect.stringContaining("LIST") }]);
});

test("a closed host loads no plugin", async () => {
  const host = await openHost();
  await host.close();
  await expect(host.load(writePlugin("p", THROWS_ON_IMPORT))).rejects.toMatchObject({ code: "HOST_CLOSED" });
});
