// biome-ignore-all lint/suspicious/noTemplateCurlyInString: The config's variable syntax is under test.
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createConfig } from "@oc/config";
import { silentLogger } from "@oc/core";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const withApiKey = (apiKey) => ({ models: { providers: { team: { apiKey } } } });

function openConfig(source, { files = {}, env = {}, ...options } = {}) {
  const directory = createTempDirectory({ "config.json": source, ...files });
  const warnings = [];
  const config = createConfig({
    path: join(directory, "config.json"),
    envFiles: [join(directory, ".env")],
    projectEnvFile: join(directory, "project.env"),
    logger: { ...silentLogger, warn: (message) => warnings.push(message) },
    env,
    ...options,
  });
  onTestFinished(config.close);
  return { config, directory, warnings, getApiKey: () => config.current().models.providers.team.apiKey };
}

test("layers the process, the project's file, the state directory's file and the env block", () => {
  const block = { A: "block", B: "block", C: "block", D: "block", vars: { E: 5, F: "${C}!" } };
  const files = { "project.env": "A=project\nB=project", ".env": "A=state\nB=state\nC=state" };
  const source = { env: block, ...withApiKey("${A} ${B} ${C} ${D} ${E} ${F}") };
  const env = { A: "process", D: "" };
  const { config, getApiKey } = openConfig(source, { files, env });
  expect(getApiKey()).toBe("process project state block 5 state!");
  expect({ ...config.env }).toEqual({ A: "process", B: "state", C: "state", D: "block", E: "5", F: "state!" });
  expect(env).toEqual({ A: "process", D: "" });
});

test.each([
  "${TEAM_KEY}",
  "$TEAM_KEY",
  "TEAM_KEY",
  "secretref-env:TEAM_KEY",
  { source: "env", provider: "default", id: "TEAM_KEY" },
])("resolves %j, and a write retains it", async (apiKey) => {
  const { config, getApiKey } = openConfig(withApiKey(apiKey), { files: { ".env": "TEAM_KEY=team-secret-value" } });
  await config.mutateConfigFile({
    mutate(draft) {
      draft.models.providers.copy = { apiKey: draft.models.providers.team.apiKey };
    },
  });
  expect(getApiKey()).toBe("team-secret-value");
  expect(config.source().models.providers.team.apiKey).toEqual(apiKey);
  expect(config.current().models.providers.copy.apiKey).toBe("team-secret-value");
  expect(readFileSync(config.path, "utf8")).not.toContain("team-secret-value");
});

test("a reference to OpenClaw's secret store is unresolved, and the config loads", () => {
  const { config } = openConfig(withApiKey({ source: "store", provider: "default", id: "KEY" }));
  expect(config.unresolved("models")).toContain("secret store");
});

test("a write can move a variable within the env block", async () => {
  const { config, getApiKey } = openConfig({ env: { TEAM_KEY: "team-secret-value" }, ...withApiKey("${TEAM_KEY}") });
  await config.mutateConfigFile({ mutate: (draft) => Object.assign(draft, { env: { vars: { ...draft.env } } }) });
  expect(getApiKey()).toBe("team-secret-value");
});

test("applies the allowlist of the provider in secrets.defaults.env", () => {
  const secrets = { defaults: { env: "team" }, providers: { team: { source: "env", allowlist: ["OTHER"] } } };
  const { config } = openConfig({ secrets, ...withApiKey("$TEAM_KEY") }, { env: { TEAM_KEY: "x" } });
  expect(config.unresolved("models")).toContain("secrets.providers.team.allowlist");
});

test.each([
  ["project.env", "OPENAI_API_KEY"],
  ["project.env", "TEAM_BASE_URL"],
  ["project.env", "OC_DATABASE_URL"],
  [".env", "OPENCLAW_STATE_DIR"],
])("%s cannot set %s", (file, name) => {
  const { getApiKey, warnings } = openConfig(withApiKey(`\${${name}}`), { files: { [file]: `${name}=x` } });
  expect(getApiKey()).toBeUndefined();
  expect(warnings[0]).toContain(`cannot set ${name}`);
});

test("the env block cannot set a variable that loads code", () => {
  expect({ ...openConfig({ env: { NODE_OPTIONS: "--require x", LD_PRELOAD: "x" } }).config.env }).toEqual({});
});

test.each([
  "\ufeffA=1\r\nB=2\r\n",
  "A=1\rB=2\r",
  "export EMPTY=\nA=1\nBLANK= \nB=2",
  "export A='1' # one\n  # C=3\n  \nB = \"2\"  ",
])("reads the file %j", (text) => {
  expect({ ...openConfig({}, { files: { ".env": text } }).config.env }).toEqual({ A: "1", B: "2" });
});

test("rejects a file in UTF-16 by name", () => {
  expect(() => openConfig({}, { files: { ".env": "A\0=\x001\0" } })).toThrow(/\.env is not UTF-8/);
});

test("exports, redacts and reloads the variables", async () => {
  const env = { KEPT: "process" };
  const files = { ".env": "BOT_TOKEN=first-secret\nREMOVED=1\nKEPT=file" };
  const { config, directory } = openConfig({}, { files, env, exportEnv: true });
  expect(env).toEqual({ KEPT: "process", BOT_TOKEN: "first-secret", REMOVED: "1" });
  writeFileSync(join(directory, ".env"), "BOT_TOKEN=second-secret");
  await config.reload();
  expect(env).toEqual({ KEPT: "process", BOT_TOKEN: "second-secret" });
  expect(config.redactor.redactText("second-secret")).toBe("***");
});

test("imports only the expected variables of the login shell", () => {
  const script = '#!/bin/sh\necho welcome\nexport NAMED=a=b OPENAI_API_KEY=key OTHER=1\nexec /bin/sh -c "$3"\n';
  const shell = join(createTempDirectory({ shell: script }), "shell");
  chmodSync(shell, 0o700);
  const source = { env: { shellEnv: { enabled: true } }, ...withApiKey("${NAMED}") };
  const { config } = openConfig(source, { env: { SHELL: shell } });
  expect({ ...config.env }).toEqual({ SHELL: shell, NAMED: "a=b", OPENAI_API_KEY: "key" });
});
