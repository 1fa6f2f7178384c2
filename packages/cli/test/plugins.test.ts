import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createTempDirectory, repositoryRoot, startNode, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

/** Returns a tarball of the package `@acme/greeter`. It depends on OpenClaw, and its install script fails. */
function packPlugin(version, { name = "@acme/greeter", id = "greeter" } = {}) {
  const directory = createTempDirectory({
    "package/package.json": {
      name,
      version,
      type: "module",
      scripts: { postinstall: "exit 1" },
      dependencies: { openclaw: "^2026.9.6", clawdbot: "*" },
    },
    "package/openclaw.plugin.json": { id, configSchema: {} },
    "package/index.js": `import { definePluginEntry } from "openclaw/plugin-sdk/core";
      export default definePluginEntry({ register: (api) => api.registerCli(({ program }) =>
        program.command("greet").action(() => console.log("hello from ${version}"))) });`,
  });
  execFileSync("tar", ["-czf", "plugin.tgz", "package"], { cwd: directory });
  return join(directory, "plugin.tgz");
}

function setUp(configText = "{}", extraEnv = {}) {
  const stateDir = createTempDirectory({ "openclaw.json": configText });
  const env = {
    OPENCLAW_STATE_DIR: stateDir,
    npm_config_offline: "true",
    npm_config_cache: createTempDirectory(),
    ...extraEnv,
  };
  const startCli = (...args) => startNode([join(repositoryRoot, "packages/cli/src/main.ts"), ...args], { env });
  return {
    stateDir,
    startCli,
    runCli: (...args) => startCli(...args).exited,
    readConfig: () => readFileSync(join(stateDir, "openclaw.json"), "utf8"),
    listInstallations: () => readdirSync(join(stateDir, "plugins")),
  };
}

test("installs, updates, lists and removes a plugin", { timeout: 90_000 }, async () => {
  const { runCli, readConfig, listInstallations, stateDir } = setUp(`{ // a comment\n plugins: { allow: ["other"] } }`);
  expect(await runCli("plugins", "install", packPlugin("1.0.0"))).toMatchObject({ code: 0, stderr: "" });
  expect(await runCli("plugins", "install", packPlugin("2.0.0"))).toMatchObject({ code: 0, stderr: "" });
  expect(listInstallations()).toHaveLength(1);
  expect(globSync("plugins/*/node_modules/openclaw/dist", { cwd: stateDir })).toEqual([]);

  const [greeting, listing, impostor] = await Promise.all([
    runCli("greet"),
    runCli("plugins", "list"),
    runCli("plugins", "install", packPlugin("1.0.0", { name: "impostor" })),
  ]);
  expect(greeting.stdout).toBe("hello from 2.0.0\n");
  expect(listing.stdout).toMatch(/^greeter +2\.0\.0 +enabled +@acme\/greeter$/m);
  expect(impostor).toMatchObject({ code: 1, stderr: expect.stringContaining("Remove it first") });

  expect((await runCli("plugins", "remove", "@acme/greeter@2.0.0")).code).toBe(0);
  expect(listInstallations()).toEqual([]);
  expect(readConfig()).toContain("// a comment");
  expect(readConfig()).not.toContain("node_modules");
});

test("concurrent installations take effect, whatever npm's settings are", { timeout: 60_000 }, async () => {
  const settings = { npm_config_save: "false", npm_config_global: "true" };
  const { runCli, listInstallations } = setUp("{}", settings);
  const specs = [`file:${packPlugin("1.0.0")}`, packPlugin("1.0.0", { name: "second", id: "second" })];
  const results = await Promise.all(specs.map((spec) => runCli("plugins", "install", spec)));
  expect(results).toMatchObject([{ code: 0 }, { code: 0 }]);
  const plugins = JSON.parse((await runCli("plugins", "list", "--json")).stdout);
  expect(plugins.map(({ id }) => id).sort()).toEqual(["greeter", "second"]);
  expect(listInstallations()).toHaveLength(2);
});

test("a signal stops npm, and leaves no directory", { timeout: 60_000 }, async () => {
  const registry = createServer();
  await once(registry.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => registry.close().closeAllConnections());
  const settings = { npm_config_offline: "false", npm_config_registry: `http://127.0.0.1:${registry.address().port}` };
  const { startCli, readConfig, listInstallations } = setUp("{}", settings);
  const { child, exited } = startCli("plugins", "install", "greeter");
  const [, response] = await once(registry, "request");
  const disconnected = once(response, "close");
  child.kill("SIGINT");
  expect(await exited).toMatchObject({ code: 1, stderr: expect.stringContaining("interrupted") });
  await disconnected;
  expect(listInstallations()).toEqual([]);
  expect(readConfig()).toBe("{}");
});

test("an error names a missing npm, and a package that is not a plugin", { timeout: 60_000 }, async () => {
  const directory = createTempDirectory({ "package/package.json": { name: "library", version: "1.0.0" } });
  execFileSync("tar", ["-czf", "library.tgz", "package"], { cwd: directory });
  const args = ["plugins", "install", join(directory, "library.tgz")];
  expect((await setUp().runCli(...args)).stderr).toContain("oc: library is not a plugin");
  expect((await setUp("{}", { PATH: directory }).runCli(...args)).stderr).toContain("it is not on PATH");
});

test.each([
  [`({ block: true, blockReason: "no " + event.targetName + " " + event.request.mode })`, "no greeter install"],
  ["{ throw new Error('scan failed'); }", 'hook of plugin "scanner" failed'],
])("a before_install hook blocks with %s", { timeout: 60_000 }, async (body, message) => {
  const scanner = writePlugin("scanner", `export default (api) => api.on("before_install", (event) => ${body});`);
  const config = JSON.stringify({ plugins: { load: { paths: [scanner] } } });
  const { runCli, readConfig, listInstallations } = setUp(config);
  const result = await runCli("plugins", "install", packPlugin("1.0.0"));
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(readConfig()).toBe(config);
  expect(listInstallations()).toEqual([]);
});

test.for(["id", "path"])("removing by %s a plugin that it did not install retains the files", async (kind) => {
  const local = writePlugin("local", "export default () => {}");
  const { runCli, readConfig } = setUp(JSON.stringify({ plugins: { load: { paths: [local] } } }));
  expect((await runCli("plugins", "remove", kind === "id" ? "local" : `${local}/`)).code).toBe(0);
  expect(readConfig()).not.toContain(local);
  expect(existsSync(local)).toBe(true);
});

test.each([
  [["install", "github:acme/greeter"], "must be an npm package"],
  [["install", "missing.tgz"], "npm cannot install"],
  [["remove", "unknown"], "No configured plugin"],
])("rejects %j, and changes nothing", { timeout: 60_000 }, async (args, message) => {
  const { runCli, readConfig } = setUp();
  expect(await runCli("plugins", ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(readConfig()).toBe("{}");
});
