import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, runNode, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const manifest = { id: "p", configSchema: {} };

async function setUp(config = {}) {
  const logged = [];
  const logger = { ...silentLogger, info: (message) => logged.push(message.replace("[p] ", "")) };
  const host = await createHost({ stateDir: createTempDirectory({ "openclaw.json": config }), env: {}, logger });
  onTestFinished(host.close);
  return { host, logged };
}

/** Writes a package below `node_modules`, where Node does not strip types. */
function writeInstalledPackage(files) {
  const entries = Object.entries({ "openclaw.plugin.json": manifest, ...files });
  return join(
    createTempDirectory(Object.fromEntries(entries.map(([name, content]) => [`node_modules/p/${name}`, content]))),
    "node_modules/p",
  );
}

test.each([
  [
    "TypeScript with no type, by its .js name",
    {
      "package.json": { openclaw: { extensions: ["index.ts"] } },
      "index.ts":
        'import { Greeter, Shape } from "./greeter.js"; import { OpenClawPluginApi } from "openclaw/plugin-sdk"; export default (api: OpenClawPluginApi) => api.logger.info(new Greeter("ok").word)',
      "greeter.ts": "export interface Shape {} export class Greeter { constructor(readonly word: string) {} }",
    },
  ],
  [
    "the built form of a TypeScript entry",
    {
      "package.json": { type: "module", openclaw: { extensions: ["./index.ts"] } },
      "dist/index.js": 'export default (api) => api.logger.info("ok")',
    },
  ],
  [
    "an ES bundle with an undeclared require",
    {
      "package.json": { type: "module", openclaw: { extensions: ["gone.ts"], runtimeExtensions: ["bundle.js"] } },
      "bundle.js":
        '#!/usr/bin/env node\nexport default (api) => api.logger.info(require("node:path").relative(__dirname, __dirname + "/ok"))',
    },
  ],
  [
    "imports with no extension, and JSON with no attribute",
    {
      "package.json": { type: "module" },
      "index.js": 'import { word } from "./lib"; export default { register: (api) => api.logger.info(word) }',
      "lib/index.js": 'import data from "../data.json"; export const { word } = data',
      "data.json": { word: "ok" },
    },
  ],
  [
    "CommonJS with nested defaults, under a former product name",
    {
      "package.json": { clawdbot: { extensions: ["main.cjs"] } },
      "main.cjs": 'module.exports = { default: { default: (api) => api.logger.info("ok") } }',
    },
  ],
  [
    "a dependency that imports the SDK",
    {
      "index.mjs": 'import { word } from "shared"; export default (api) => api.logger.info(word)',
      "../shared/index.js": 'exports.word = require("openclaw/plugin-sdk/core").normalizeAccountId(" OK ")',
    },
  ],
])("loads %s", async (_, files) => {
  const { host, logged } = await setUp();
  expect((await host.load(writeInstalledPackage(files))).warnings).toEqual([]);
  expect(logged).toEqual(["ok"]);
});

test.each(["js", "ts"])(
  "creates, for each host, separate instances of a plugin's %s files, however they are loaded",
  async (extension) => {
    const plugin = writeInstalledPackage({
      "package.json": { type: "module" },
      [`index.${extension}`]: `import { loadBundledEntryExportSync as load, nothing } from "openclaw/plugin-sdk/core";
      export default (api) => {
        load(import.meta.url, { specifier: "./state.js", exportName: "names" }).push(api.config.name);
        api.registerService({ id: "s", start: async () => api.logger.info((await import("./state.js")).names + " " + typeof nothing + " " + typeof (await import("openclaw/plugin-sdk/core")).other) });
      }`,
      [`state.${extension}`]: "export const names = []",
    });
    const hosts = [await setUp({ name: "first" }), await setUp({ name: "second" })];
    for (const { host } of hosts) await host.load(plugin);
    for (const { host } of hosts) await host.start();
    expect(hosts.map(({ logged }) => logged)).toEqual([["first function undefined"], ["second function undefined"]]);
  },
);

test("reports unsupported features, including those in files that are not loaded yet", async () => {
  const source = `import { formatDocsLink } from "openclaw/plugin-sdk/setup"; formatDocsLink(); const later = () => import("./later.js");
    export default (api) => api.registerTool({ name: "extra", execute() {} })`;
  const files = {
    "later.js": 'import { runWizard } from "openclaw/plugin-sdk/setup"',
    "package.json": { type: "module", openclaw: { compat: { pluginApi: ">=2026.10.1" } } },
  };
  expect(await (await setUp()).host.load(writePlugin("p", source, files))).toMatchObject({
    registered: { tools: ["extra"] },
    unsupported: { inert: ["formatDocsLink"], missing: ["runWizard"] },
    warnings: [">=2026.10.1", "runWizard", "contracts.tools: extra"].map((text) => expect.stringContaining(text)),
  });
});

test.each(["js", "ts"])("scans only real import statements in a %s file", async (extension) => {
  const source = `// import { commented } from "openclaw/plugin-sdk/a";
    const text = 'import { quoted } from "openclaw/plugin-sdk/b"';
    import { /* } */ first as alias, normalizeAccountId } from "openclaw/plugin-sdk/c";
    export { second } from "openclaw/plugin-sdk/d";
    ${extension === "ts" ? 'import type { typeOnly } from "openclaw/plugin-sdk/e"; import { type inline } from "openclaw/plugin-sdk/f"; enum Kind { A }' : ""}
    export default (api) => api.logger.info(normalizeAccountId(" OK ") + typeof alias);`;
  const { host, logged } = await setUp();
  const report = await host.load(
    writeInstalledPackage({ "package.json": { type: "module" }, [`index.${extension}`]: source }),
  );
  expect(report.unsupported).toEqual({ inert: [], missing: ["first", "second"] });
  expect(logged).toEqual(["okfunction"]);
});

test("a syntax error in a file that is never imported does not fail the load", async () => {
  const source = 'const loadLater = () => import("./broken.js"); export default () => {}';
  const files = { "broken.js": 'import { a } from "openclaw/plugin-sdk"; }' };
  const { host } = await setUp();
  expect(await host.load(writePlugin("p", source, files))).toMatchObject({ id: "p", warnings: [] });
});

test("reads a manifest with comments and trailing commas, as OpenClaw does", async () => {
  const { host } = await setUp();
  const files = { "openclaw.plugin.json": '\ufeff{ // mine\r\n id: "p", configSchema: {}, }' };
  expect(await host.load(writePlugin("p", "export default () => {}", files))).toMatchObject({ id: "p" });
});

test("rejects an entry outside the package, unpaired entries and another id", async () => {
  const { host } = await setUp();
  const escaping = writeInstalledPackage({
    "package.json": { openclaw: { extensions: ["link.js"] } },
    "../outside.js": "",
  });
  symlinkSync("../outside.js", join(escaping, "link.js"));
  const unpaired = writeInstalledPackage({
    "package.json": { openclaw: { extensions: ["a.ts", "b.ts"], runtimeExtensions: ["a.js"] } },
    "a.js": "",
  });
  for (const plugin of [escaping, unpaired])
    await expect(host.load(plugin)).rejects.toMatchObject({ code: "PLUGIN_MANIFEST_INVALID" });
  await expect(host.load(writePlugin("p", 'export default { id: "q", register() {} }'))).rejects.toThrow('"q"');
});

test("starts a configured plugin regardless of its activation field", async () => {
  const source = 'export default (api) => api.registerService({ id: "s", start: () => api.logger.info("started") })';
  const plugin = writePlugin("p", source, {
    "openclaw.plugin.json": { ...manifest, activation: { onStartup: false } },
  });
  const { host, logged } = await setUp({ plugins: { load: { paths: [plugin] } } });
  await host.start();
  expect(logged).toContain("started");
});

test("keeps one memory plugin active", async () => {
  const [a, b] = ["a", "b"].map((id) => writePlugin(id, 'export default { kind: "memory", register() {} }'));
  const unset = await setUp();
  const chosen = await setUp({ plugins: { slots: { memory: "b" } } });
  await Promise.all([unset.host.load(a), chosen.host.load(b)]);
  await expect(unset.host.load(b)).rejects.toMatchObject({ code: "PLUGIN_DISABLED" });
  await expect(chosen.host.load(a)).rejects.toMatchObject({ code: "PLUGIN_DISABLED" });
});

test("imports nothing heavy for a compiled plugin that only logs", async () => {
  const plugin = writePlugin(
    "p",
    'import { definePluginEntry } from "openclaw/plugin-sdk"; export default definePluginEntry({ register: (api) => api.logger.info("hi") })',
  );
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    const host = await (await import("@oc/host")).createHost({ stateDir: process.argv[1] });
    await host.load(process.argv[2]);
    await host.start();
    await host.close();`;
  const { stdout, code } = await runNode(["--input-type=module", "-e", script, createTempDirectory(), plugin]);
  expect(code).toBe(0);
  expect(stdout.includes("/valibot/")).toBe(true);
  expect(
    stdout.match(
      /node_modules\/(jiti|sharp|undici|file-type|zod|ajv|ws|pg|better-sqlite3|@ai-sdk|yaml|@modelcontextprotocol)\/|packages\/mcp\//g,
    ),
  ).toBeNull();
  expect(stdout.match(/(?<=openclaw-compat\/src\/families\/).*/g)).toEqual(["entries.ts"]);
  expect(stdout.match(/markdown-it|openclaw-compat\/src\/(markdown|streaming|channel)\//g)).toBeNull();
});

test.each(["js", "ts"])("reports the names that a %s file reads from a whole SDK module", async (extension) => {
  const source = `import * as core from "openclaw/plugin-sdk/core";
    const loadSetup = () => import("openclaw/plugin-sdk/setup");
    export default (api) => api.registerService({ id: "s", async start() {
      const { createWizardSession, formatDocsLink } = await import("openclaw/plugin-sdk/setup");
      const setup = await loadSetup();
      api.logger.info(core.normalizeAccountId(" OK ") + typeof setup.probedName);
      try { createWizardSession() } catch (error) { api.logger.info(error.code) }
    } });`;
  const { host, logged } = await setUp();
  const report = await host.load(
    writeInstalledPackage({ "package.json": { type: "module" }, [`index.${extension}`]: source }),
  );
  await host.start();
  expect(report.unsupported).toEqual({ inert: ["formatDocsLink"], missing: ["createWizardSession", "probedName"] });
  expect(logged).toEqual(["okundefined", "PLUGIN_SDK_UNSUPPORTED"]);
});

test.each([
  'import("sdk").then(({ NAME: alias }) => alias())',
  'import("sdk").then(m=>m.NAME()),other.then(m=>m.length)',
  'import("sdk").then(function (m) { return m.NAME(); });',
  '(await import(/* @vite-ignore */ "sdk"))["NAME"]()',
  "let{NAME:a}=await import(`sdk`);a()",
  'var import_sdk = __toESM(require("sdk"), 1); (0, import_sdk.NAME)()',
  'const m = __require("sdk"); m.NAME()',
  'const m = createRequire(import.meta.url)("sdk"); m.NAME()',
  'const { NAME } = await Promise.resolve().then(() => __importStar(require("sdk")))',
  'const [{ a, b }, { NAME }] = await Promise.all([import("./a.js"), import("sdk")])',
  'const [m, other] = await Promise.all([import("sdk"), import("./a.js")]); m.NAME(other.a)',
  'const load = createLazyRuntimeSurface(() => import("sdk"), (runtime) => runtime.NAME);',
  'const load = createLazyRuntimeNamedExport(() => import("sdk"), "NAME");',
  'const load = createLazyRuntimeModule(() => import("sdk")); load().then((m) => m.NAME());',
  'let p; function load() { p ??= import("sdk"); return p; } const { NAME } = await p',
  'function load() { return import("sdk"); } (await load()).NAME()',
])("reports a no-op and a missing name in %s", async (code) => {
  const toSource = (name) => code.replaceAll("NAME", name).replace(/(?<=["`])sdk/, "openclaw/plugin-sdk/core");
  const files = { "inert.js": toSource("formatDocsLink"), "missing.js": toSource("runWizard") };
  const source = 'const files = ["./inert.js", "./missing.js"]; export default () => {}';
  const report = await (await setUp()).host.load(writePlugin("p", source, files));
  expect(report.unsupported).toEqual({ inert: ["formatDocsLink"], missing: ["runWizard"] });
});

test("reports the hooks that never fire and the channel members that are ignored", async () => {
  const source = `export default (api) => {
    api.on("skill_changed", () => {});
    api.registerHook(["command", "session:unknown"], () => {}, { name: "legacy" });
    api.registerChannel({ id: "c", config: { listAccountIds: () => [], resolveAccount() {} }, outbound: {}, directory: {} });
  }`;
  const report = await (await setUp()).host.load(writePlugin("p", source));
  expect(report.ignored).toEqual(["channel c.directory"]);
  expect(report.warnings).toEqual(["skill_changed", "session:unknown"].map((name) => expect.stringContaining(name)));
});

test.each([
  [{ peerDependencies: { openclaw: ">=2026.3.22" } }, /^2026\.9\.6$/],
  [{ openclaw: { compat: { pluginApi: ">=2026.9.1" } } }, /^2026\.9\.6$/],
  [{}, /^\d{1,2}\./],
])("runtime.version for a package with %j", async (manifest, expectedVersion) => {
  const { host, logged } = await setUp();
  const files = { "package.json": { type: "module", ...manifest } };
  await host.load(writePlugin("p", "export default (api) => api.logger.info(api.runtime.version)", files));
  expect(logged).toEqual([expect.stringMatching(expectedVersion)]);
});
