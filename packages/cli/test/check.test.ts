import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, repositoryRoot, runNode, writePlugin } from "@oc/test-kit";
import { expect, test } from "vitest";

const source = `import { formatDocsLink, runWizard } from "openclaw/plugin-sdk/setup";
  export default (api) => {
    console.log("noise");
    setInterval(() => {}, 1000);
    api.runtime.state.openSyncKeyedStore({ namespace: "n", maxEntries: 1 }).register("k", 1);
    api.registerService({ id: "worker", start: () => process.exit(9) });
    api.registerCommand({ name: "help", handler() {} });
  }`;

const runCheck = (stateDir, ...args) =>
  runNode([join(repositoryRoot, "packages/cli/src/main.ts"), "check", ...args], {
    env: { OPENCLAW_STATE_DIR: stateDir },
  });

test("reports on a plugin without starting it or touching the state directory", async () => {
  const stateDir = createTempDirectory();
  const plugin = writePlugin("p", source);
  const [text, json] = await Promise.all([runCheck(stateDir, plugin), runCheck(stateDir, plugin, "--json")]);
  expect(text).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/services: worker(?=.*\/help).*throw if called: runWizard/s),
  });
  expect(text.stdout.match(/runWizard/g)).toHaveLength(1);
  expect(JSON.parse(json.stdout)).toMatchObject({ id: "p", unsupported: { inert: ["formatDocsLink"] } });
  expect(readdirSync(stateDir)).toEqual([]);
});

test("fails with the reason for a plugin that does not load", async () => {
  expect(await runCheck(createTempDirectory(), writePlugin("p", "export default 1"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("neither a function"),
  });
});
