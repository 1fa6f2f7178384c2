import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, repositoryRoot, runNode, startNode, writePlugin } from "@oc/test-kit";
import { expect, test } from "vitest";

const watch = [join(repositoryRoot, "packages/cli/src/main.ts"), "run", "--watch"];
const entry = `import { word } from "./lib/word.js";
  export default (api) => {
    api.registerCommand({ name: "word", description: "Says it", handler: () => ({ text: word }) });
    api.registerService({ id: "s", start() {}, stop: () => console.error("stopped " + word) });
  };`;

function startWatch(...flags) {
  const plugin = writePlugin("words", entry, { "lib/word.js": 'export const word = "one";' });
  const running = startNode([...watch, ...flags, plugin], { env: { OPENCLAW_STATE_DIR: createTempDirectory() } });
  return {
    ...running,
    saveSource: (source) => writeFileSync(join(plugin, "lib/word.js"), source),
    waitForOutput: (stream, text) => expect.poll(() => running.output[stream], { timeout: 20_000 }).toContain(text),
  };
}

test("reloads on each change, survives a syntax error, and ends with the chat", { timeout: 60_000 }, async () => {
  const { child, exited, saveSource, waitForOutput } = startWatch("--chat");
  child.stdin.write("/word\n");
  await waitForOutput("stdout", "one\n");
  saveSource("export const word = ;");
  await waitForOutput("stderr", "waiting for a change");
  saveSource('export const word = "two";');
  child.stdin.end("/word\n");
  expect(await exited).toEqual({
    code: 0,
    stdout: "one\ntwo\n",
    stderr: expect.stringMatching(/reloading.*stopped one.*failed to load.*reloading.*stopped two/s),
  });
});

test.each(["SIGTERM", "SIGKILL"])("the host closes when the watch gets %s", { timeout: 60_000 }, async (signal) => {
  const { child, exited, waitForOutput } = startWatch();
  await waitForOutput("stderr", "oc is running");
  child.kill(signal);
  expect((await exited).stderr).toContain("stopped one");
});

test.each([
  [[], "Name the plugin"],
  [["nowhere"], "no plugin file or directory"],
])("rejects --watch with %j", async (plugins, reason) => {
  expect(await runNode([...watch, ...plugins])).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) });
});
