import { readdirSync } from "node:fs";
import { createManualClock, silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

async function setUp(config = {}) {
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const logged = [];
  const recordLine = (message) => logged.push(message);
  const host = await createHost({
    stateDir,
    env: {},
    logger: { ...silentLogger, info: recordLine, error: recordLine },
  });
  onTestFinished(host.close);
  const runCommand = async (commandBody) => (await host.commands.run({ commandBody, isAuthorizedSender: true }))?.text;
  return { host, stateDir, logged, runCommand };
}

const buildCommandSource = (name, expression) =>
  `api.registerCommand({ name: "${name}", handler: async () => ({ text: ${expression} }) })`;

test.each([
  ["ESM", 'import { getRuntimeConfig } from "openclaw/plugin-sdk/runtime-config-snapshot"; export default', "module"],
  ["CommonJS", 'const { getRuntimeConfig } = require("openclaw/plugin-sdk"); exports.default =', "commonjs"],
])("binds the SDK of one %s plugin to each of two hosts", async (_, head, type) => {
  const plugin = writePlugin("p", `${head} (api) => ${buildCommandSource("who", "getRuntimeConfig().name")}`, {
    "package.json": { type },
  });
  const hosts = [await setUp({ name: "first" }), await setUp({ name: "second" })];
  for (const { host } of hosts) await host.load(plugin);
  expect(await Promise.all(hosts.map(({ runCommand }) => runCommand("/who")))).toEqual(["first", "second"]);
});

test("serves the SDK to files that are imported later, and links a name that it lacks", async () => {
  const { host, runCommand } = await setUp();
  const source = `import { /* a, */ nothing as none } from "openclaw/plugin-sdk/gone";
    export default (api) => { ${buildCommandSource("late", '(await import("./late.js")).id')}; ${buildCommandSource("none", "none()")} };`;
  const late =
    'import * as sdk from "openclaw/plugin-sdk/core"; export const id = sdk.DEFAULT_ACCOUNT_ID + sdk.nothing;';
  const report = await host.load(writePlugin("p", source, { "late.js": late }));
  expect(report).toMatchObject({
    unsupported: { missing: ["nothing"] },
    id: "p",
    warnings: [expect.stringContaining("nothing")],
    registered: { commands: ["late", "none"] },
  });
  expect(await runCommand("/late")).toBe("defaultundefined");
  await expect(runCommand("/none")).rejects.toThrow("The plugin p uses nothing from openclaw/plugin-sdk/gone");
});

test.each([
  ['throw new Error("boom")', "boom"],
  ["return Promise.resolve()", "must be synchronous"],
])("undoes a registration that ends in %s, and loads the other plugins", async (lastStatement, expectedMessage) => {
  const paths = [
    writePlugin("bad", `export default (api) => { ${buildCommandSource("hi", '"bad"')}; ${lastStatement} }`),
    writePlugin("good", `export default (api) => ${buildCommandSource("hi", '"good"')}`),
  ];
  const { host, logged, runCommand } = await setUp({ plugins: { load: { paths } } });
  await host.start();
  expect(logged).toEqual([expect.stringMatching(`The plugin bad failed to load: .*${expectedMessage}`)]);
  expect(await runCommand("/hi")).toBe("good");
});

test("checks a plugin's config and applies its defaults", async () => {
  const configSchema = { type: "object", properties: { size: { type: "integer", default: 3 } } };
  const plugin = writePlugin("p", `export default (api) => ${buildCommandSource("size", "api.pluginConfig.size")}`, {
    "openclaw.plugin.json": { id: "p", configSchema },
  });
  const plain = await setUp();
  const wrong = await setUp({ plugins: { entries: { p: { config: { size: "big" } } } } });
  await plain.host.load(plugin);
  expect(await plain.runCommand("/size")).toBe(3);
  await expect(wrong.host.load(plugin)).rejects.toMatchObject({
    code: "PLUGIN_CONFIG_INVALID",
    message: expect.stringContaining("plugins.entries.p.config.size"),
  });
});

test("starts services in order and stops them in reverse, opening no database", async () => {
  const { host, stateDir, logged } = await setUp();
  const source = `export default (api) => ["a", "b"].forEach((id) =>
    api.registerService({ id, start: ({ logger }) => logger.info("start " + id), stop: ({ logger }) => logger.info("stop " + id) }))`;
  await host.load(writePlugin("p", source));
  await host.start();
  await host.close();
  expect(logged).toEqual(["[p] start a", "[p] start b", "[p] stop b", "[p] stop a"]);
  expect(readdirSync(stateDir)).toEqual(["openclaw.json"]);
});

test("times out an import that never settles", async () => {
  const clock = createManualClock();
  const host = await createHost({ stateDir: createTempDirectory(), env: {}, logger: silentLogger, clock });
  const loading = host.load(writePlugin("p", "await new Promise(() => {});")).catch(({ message }) => message);
  await new Promise(setImmediate);
  await clock.advance(60_000);
  expect(await loading).toBe("The plugin p failed to load: the import timed out after 60000 ms");
  await host.close();
});

test("continues after 5 s without a service that is still starting, and logs its late failure", async () => {
  const clock = createManualClock();
  const logged = [];
  const logger = { ...silentLogger, info: (line) => logged.push(line), error: (line) => logged.push(line) };
  const stateDir = createTempDirectory();
  const host = await createHost({ stateDir, env: {}, logger, clock });
  onTestFinished(host.close);
  const source = `export default (api) => {
    const slow = Promise.withResolvers();
    api.registerService({ id: "slow", start: () => slow.promise });
    api.registerService({ id: "next", start: ({ logger, workspaceDir }) => slow.reject(logger.info(workspaceDir) ?? "late") });
  }`;
  await host.load(writePlugin("p", source));
  const starting = host.start();
  await new Promise(setImmediate);
  await clock.advance(5000);
  await starting;
  expect(logged).toEqual([expect.stringContaining(`[p] ${stateDir}`), "[p] The service slow did not start: late"]);
});
