import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, findExecutable, reportMissingExecutable, repositoryRoot, runNode } from "@oc/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";

const main = join(repositoryRoot, "packages/cli/src/main.ts");
// The BSD `script` has different options.
const script = process.platform === "linux" ? findExecutable("script") : undefined;
if (!script) reportMissingExecutable("script", "apt-get install bsdutils, on Linux");

async function openAuth(stateDir) {
  const host = await createHost({ stateDir, env: {}, logger: silentLogger });
  onTestFinished(() => host.close());
  return host.runtime.modelAuth;
}

/** Sends `keys` as soon as the prompt is printed. */
async function typeAtPrompt(keys) {
  const stateDir = createTempDirectory();
  const command = '"$NODE" --conditions=@oc/source "$MAIN" auth add openai';
  const env = { OPENCLAW_STATE_DIR: stateDir, NODE: process.execPath, MAIN: main };
  const child = spawn(script, ["--quiet", "--return", "--command", `exec ${command}`, "/dev/null"], { env });
  onTestFinished(() => child.kill("SIGKILL"));
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
  });
  child.stdout.once("data", () => child.stdin.write(keys));
  const [code] = await once(child, "close");
  return { code, output, auth: await openAuth(stateDir) };
}

describe.skipIf(!script)("at a terminal", { timeout: 30_000 }, () => {
  test("a key is prompted for, can be edited, and is not echoed", async () => {
    const { code, output, auth } = await typeAtPrompt("sk-typedx\x7f\r");
    expect(code).toBe(0);
    expect(output).toEqual(expect.stringMatching(/^Paste the secret.*\r\nStored openai:default.*\r\n$/));
    const found = await auth.forPlugin({ id: "p" }).resolveApiKeyForProvider({ provider: "openai" });
    expect(found.apiKey).toBe("sk-typed");
  });

  test("Ctrl-C exits with the interrupt code, and stores nothing", async () => {
    const { code, output, auth } = await typeAtPrompt("sk-half\x03");
    expect(code).toBe(130);
    expect(output).toEqual(expect.stringMatching(/^Paste the secret.*\r\n$/));
    expect(await auth.profiles.list("main")).toEqual([]);
  });
});

test.each([
  [["openai", "sk-secret"], "Name only the provider"],
  [[""], "Name only the provider"],
  [["openai", "--env", "sk-secret"], "name of a variable"],
  [["openai", "--env", ""], "name of a variable"],
])(
  "rejects %j, and neither prints nor stores a key",
  async (args, reason) => {
    const stateDir = createTempDirectory();
    const env = { OPENCLAW_STATE_DIR: stateDir };
    const { code, stdout, stderr } = await runNode([main, "auth", "add", ...args], { env, input: "sk-secret" });
    expect(code).toBe(1);
    expect(stderr).toEqual(expect.stringContaining(reason));
    expect(stdout + stderr).not.toContain("sk-secret");
    expect(await (await openAuth(stateDir)).profiles.list("main")).toEqual([]);
  },
  30_000,
);
