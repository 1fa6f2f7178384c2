import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  assertResolved,
  createConfig,
  findUnresolved,
  getRestartReason,
  selectApplicableRuntimeConfig,
} from "@oc/config";
import { createManualClock, silentLogger } from "@oc/core";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";

const readConfig = (text, env = {}) =>
  createConfig({ path: join(createTempDirectory({ "c.json": text }), "c.json"), env }).current();

test("reads JSON5 as people save it, keeps unknown keys and freezes the result", () => {
  const config = readConfig("\ufeff// mine\r\n{ other: { list: ['a',], },\r\n}");
  expect(config).toEqual({ other: { list: ["a"] } });
  expect(Object.isFrozen(config.other.list)).toBe(true);
});

test("fills in variables, and never leaves a reference as a value", () => {
  expect(readConfig("{ a: 'x${A}', b: '$${A}', c: '${UNSET}' }", { A: "$&" })).toEqual({ a: "x$&", b: "${A}" });
});

test.each([
  ["{\n  a: 1\n  b: 2 }", "CONFIG_SYNTAX", "line 3, column 3"],
  [
    "{ models: { providers: { p: { timeoutSeconds: 'hunter2' } } } }",
    "CONFIG_INVALID",
    "models.providers.p.timeoutSeconds must be a number",
  ],
  ["{ models: { providers: { p: { baseUrl: 'hunter2:80' } } } }", "CONFIG_INVALID", "be a URL that starts with http"],
  ["{ agents: { defaults: { heartbeat: { every: 'hunter2' } } } }", "CONFIG_INVALID", 'be a duration such as "30m"'],
  ["{ agents: { defaults: { model: { fallbacks: 'a/b' } } } }", "CONFIG_INVALID", "model.fallbacks must be a list"],
  ["{ agents: { defaults: { model: 5 } } }", "CONFIG_INVALID", "defaults.model must be a string or an object"],
  ["{ agents: { defaults: { timeoutSeconds: -1 } } }", "CONFIG_INVALID", "must be at least 0"],
  ["{ storage: { synchronous: 'hunter2' } }", "CONFIG_INVALID", 'must be "normal" or "full"'],
  [Buffer.from("{ a: 'é' }", "latin1"), "CONFIG_UNREADABLE", "UTF-8"],
  ["{ $include: '../other.json' }", "CONFIG_INCLUDE", "outside"],
  ["{ $include: 'c.json' }", "CONFIG_INCLUDE", "includes itself"],
  ["{ $include: 'none.json' }", "CONFIG_INCLUDE", "does not exist"],
  ["[]", "CONFIG_INVALID", "top level"],
  [`{ a: ${"[".repeat(70)}${"]".repeat(70)} }`, "CONFIG_TOO_LARGE", "64 levels"],
  ["[".repeat(2 ** 23), "CONFIG_TOO_LARGE", "64 levels"],
  [`{ a: "${"[".repeat(70)}" /* ${"{".repeat(70)} */ ${"/* ".repeat(100_000)}`, "CONFIG_SYNTAX", "end of input"],
])("reports the error in a config (%#)", (text, code, expectedText) => {
  expect(() => readConfig(text)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(expectedText) }),
  );
});

test("reports what did not resolve, and keeps a list from becoming empty", () => {
  const config = readConfig("{ storage: { url: '${DB}' }, allow: ['${OWNER}'], apiKey: '$KEY', price: '$USD' }");
  expect(() => assertResolved(config, "storage.url")).toThrow(/storage\.url .* DB is not set/);
  expect(findUnresolved({ ...config }, "storage")).toContain("DB");
  expect(["apiKey", "price", "storage.other"].map((path) => Boolean(findUnresolved(config, path)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(config.allow).toEqual([expect.stringMatching(/^\0/)]);
});

test("merges includes in order, and lets sibling keys win", () => {
  const directory = createTempDirectory({
    "c.json": "{ $include: ['sub/a.json5', 'b.json5'], x: { own: 3 } }",
    "sub/a.json5": "{ x: { a: 1, b: 1, own: 1 }, list: { $include: 'list.json5' } }",
    "sub/list.json5": "[1]",
    "b.json5": "{ x: { b: 2 } }",
  });
  expect(createConfig({ path: join(directory, "c.json") }).current()).toEqual({ x: { a: 1, b: 2, own: 3 }, list: [1] });
});

test("resolves secrets from the environment, files and commands, and quotes none in an error", async () => {
  const createRef = (source, provider, id) => ({ source, provider, id });
  const createExecProvider = (script) => ({ source: "exec", command: "/bin/sh", args: ["-c", script], passEnv: ["A"] });
  const providers = {
    some: { source: "env", allowlist: ["A"] },
    json: { source: "file", path: "${FILE}" },
    one: { source: "file", path: "one", mode: "singleValue" },
    loose: { source: "file", path: "loose", mode: "singleValue" },
    garbled: { source: "file", path: "one" },
    vault: createExecProvider(`grep -qF '"ids":["k"]' && echo '{"protocolVersion":1,"values":{"k":"'$A$B'"}}'`),
    broken: createExecProvider("echo hunter2 >&2; exit 3"),
    slow: { ...createExecProvider("while :; do :; done"), timeoutMs: 20 },
  };
  const keys = [
    createRef("env", "some", "A"),
    createRef("file", "json", "/a~1b/0"),
    createRef("file", "one", "value"),
    createRef("exec", "vault", "k"),
  ];
  const directory = createTempDirectory({
    "c.json": { secrets: { providers }, keys },
    s: { "a/b": ["j"] },
    one: "hunter2\r\n",
    loose: "x",
  });
  for (const [name, mode] of Object.entries({ s: 0o600, one: 0o600, loose: 0o644 }))
    chmodSync(join(directory, name), mode);
  const config = createConfig({ path: join(directory, "c.json"), env: { A: "a", B: "b", FILE: "s" } });

  expect(config.current().keys).toEqual(["a", "j", "hunter2", "a"]);
  expect(await Promise.all([keys[3], "$B", "plain"].map(config.resolveSecret))).toEqual(["a", "b", "plain"]);
  for (const [input, expectedText] of [
    ["${UNSET}", "missing"],
    [createRef("env", "some", "B"), "allowlist"],
    [createRef("file", "loose", "value"), "chmod"],
    [createRef("file", "garbled", "/a"), "not JSON"],
    [createRef("file", "vault", "/a"), "no file provider"],
    [createRef("exec", "broken", "k"), "failed (3)"],
    [createRef("exec", "slow", "k"), "timed out"],
  ]) {
    const { code, message } = await config.resolveSecret(input).catch((error) => error);
    expect(code).toBe("SECRET_UNRESOLVED");
    expect(message).toEqual(expect.stringContaining(expectedText));
    expect(message.includes("hunter2")).toBe(false);
  }
});

test.each([
  ["gateway.nodes.commands.deny", undefined],
  ["gateway.nodes.allowCommands", undefined],
  ["gateway.nodes.denyCommands", undefined],
  ["gateway.bind", "gateway.bind changed"],
])("a change of %s has the restart reason %s", (path, expectedReason) => {
  const followUp = { mode: "auto", requiresRestart: false };
  expect(getRestartReason({ followUp, changedPaths: [path] })).toBe(expectedReason);
});

test("reloads an edit, keeps the last good snapshot, and ignores its own write", async () => {
  const directory = createTempDirectory({ "c.json": "{ gateway: { $include: 'g.json' } }", "g.json": "{ port: 1 }" });
  const clock = createManualClock();
  const errors = [];
  const reasons = [];
  const logger = { ...silentLogger, error: (message) => errors.push(message) };
  const config = createConfig({ path: join(directory, "c.json"), clock, logger });
  config.onChange((change) => reasons.push(getRestartReason(change)));
  config.watch();
  const save = (text) => writeFileSync(join(directory, "g.json"), text) ?? clock.advance(900);

  await save("{ port: 22 }");
  await save("{ port: ");
  expect(config.current().gateway.port).toBe(22);
  expect(errors).toEqual([expect.stringContaining("g.json has a syntax error")]);
  await save("{ port: 22, remote: { url: 'x' } }");
  await config.mutateConfigFile({ mutate: (draft) => draft.gateway.port++, afterWrite: { mode: "none", reason: "" } });
  await clock.advance(900);
  await save("{ port: 23, reload: { mode: 'off' } }");
  await save("{ port: 4444 }");
  expect(reasons).toEqual(["gateway.port changed", undefined, undefined, undefined]);
  await config.close();
});

test("keeps the last good snapshot while the file is missing or blank", async () => {
  const path = join(createTempDirectory({ "c.json": "{ tools: { deny: ['exec'] } }" }), "c.json");
  const config = createConfig({ path });
  for (const damageFile of [() => rmSync(path), () => writeFileSync(path, "\n")]) {
    damageFile();
    await expect(config.reload()).rejects.toMatchObject({ code: "CONFIG_UNREADABLE" });
    expect(config.current().tools.deny).toEqual(["exec"]);
  }
  writeFileSync(path, "{}");
  await config.reload();
  expect(config.current()).toEqual({});
});

test("selects the runtime view for its own source", () => {
  const views = { runtimeConfig: { a: "x" }, runtimeSourceConfig: { a: "${A}" } };
  const select = (inputConfig) => selectApplicableRuntimeConfig({ ...views, inputConfig }).a;
  expect([undefined, { a: "${A}" }, { a: "other" }].map(select)).toEqual(["x", "x", "other"]);
});
