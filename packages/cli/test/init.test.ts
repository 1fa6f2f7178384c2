import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, repositoryRoot, runNode } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

const runInit = (cwd, name) => runNode([join(repositoryRoot, "packages/cli/src/main.ts"), "init", name], { cwd });

test("writes a plugin that loads without a warning, and replies", async () => {
  const cwd = createTempDirectory();
  expect(await runInit(cwd, "plugins/greeter")).toMatchObject({ code: 0, stderr: "" });
  symlinkSync(join(repositoryRoot, "packages/plugin-sdk/node_modules"), join(cwd, "node_modules"));
  const host = await createTestHost({ config: { plugins: { entries: { greeter: { config: { greeting: "Hi" } } } } } });
  onTestFinished(host.close);
  expect(await host.load(join(cwd, "plugins/greeter"))).toMatchObject({ id: "greeter", warnings: [] });
  expect(await host.channel.send("/greet Ada")).toMatchObject([{ text: "Hi, Ada! This is visit 1." }]);
  const replies = await Promise.all(["a", "b", "c"].map((group) => host.channel.send("/greet Ada", { group })));
  expect(replies.map(([{ text }]) => text.at(-2)).sort()).toEqual(["2", "3", "4"]);
});

test("a plugin without its dependencies fails with an install hint, and its README installs from tarballs", async () => {
  const cwd = createTempDirectory();
  await runInit(cwd, "greeter");
  const main = join(repositoryRoot, "packages/cli/src/main.ts");
  expect(
    await runNode([main, "check", "greeter"], { cwd, env: { OPENCLAW_STATE_DIR: createTempDirectory() } }),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/'valibot'\. Install the plugin's dependencies in its directory\n$/),
  });
  expect(readFileSync(join(cwd, "greeter/README.md"), "utf8")).toMatch(/^npm install --save-dev \S+\.tgz/m);
}, 30_000);

test("devEngines rejects a Node version that would skip the plugin's tests", async () => {
  const cwd = createTempDirectory();
  await runInit(cwd, "greeter");
  const { devEngines } = JSON.parse(readFileSync(join(cwd, "greeter/package.json"), "utf8"));
  expect(devEngines.runtime).toEqual({ name: "node", version: ">=26" });
});

test.each([
  ["taken", "not an empty directory"],
  ["file", "not an empty directory"],
  ["My Plugin", "cannot name a plugin"],
])("rejects %s, and writes nothing", async (name, reason) => {
  const cwd = createTempDirectory({ "taken/notes.txt": "mine", file: "mine" });
  expect(await runInit(cwd, name)).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(["file", "taken", "taken/notes.txt"]);
});
