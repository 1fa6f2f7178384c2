import { hash } from "node:crypto";
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createConfig } from "@oc/config";
import { createTempDirectory, runNode } from "@oc/test-kit";
import { expect, test } from "vitest";

const TOKEN = "hunter2-hunter2";

function openConfig(text, files = {}, env = { BOT_TOKEN: TOKEN, MODE: "open" }) {
  const directory = createTempDirectory({ "c.json": text, ...files });
  const config = createConfig({ path: join(directory, "c.json"), env });
  const read = (name = "c.json") => readFileSync(join(directory, name), "utf8");
  const mutate = (edit, options) => config.mutateConfigFile({ mutate: edit, ...options });
  return { config, directory, read, mutate, env };
}

test("changes only the lines of the change, and reports the write", async () => {
  const text = "\ufeff{\r\n\t// set by ops\r\n\ta: 0x10,\r\n\tgone: 1,\r\n\tnull: 'x', // why\r\n}\r\n";
  const { config, read, mutate, directory } = openConfig(text);
  const old = config.current();
  const changes = [];
  config.onChange((change) => changes.push(change));
  const afterWrite = { mode: "restart", reason: "port" };
  const written = await mutate((draft) => delete draft.gone && Object.assign(draft, { b: { c: 1 } }) && 7, {
    afterWrite,
  });

  expect(read()).toBe(
    "\ufeff{\r\n\t// set by ops\r\n\ta: 0x10,\r\n\tnull: 'x', // why\r\n\tb: {\r\n\t\tc: 1\r\n\t},\r\n}\r\n",
  );
  expect(written).toMatchObject({
    result: 7,
    previousHash: hash("sha256", text),
    persistedHash: hash("sha256", read()),
    followUp: { ...afterWrite, requiresRestart: true },
  });
  expect(changes).toMatchObject([{ cause: "write", revision: 1, changedPaths: ["gone", "b.c"] }]);
  expect(old.gone).toBe(1);
  expect(config.current().b).toEqual({ c: 1 });
  expect(read("c.json.bak")).toEqual(text);
  expect(readdirSync(directory).map((name) => statSync(join(directory, name)).mode & 0o777)).toEqual([0o600, 0o600]);
});

test.each([
  ['{"a": 1, "b": 2}', (d) => delete d.b, '{"a": 1}'],
  ['{"a": [1, 2]}', (d) => d.a.unshift(0), '{"a": [0, 1, 2]}'],
  ["{ a: [1, 2] }", (d) => delete d.a[0] && d.a.push(undefined), "{ a: [null, 2, null] }"],
  ["{ a: 1, a: 2 }", (d) => d.a++, "{ a: 1, a: 3 }"],
  ["{ a: [\n 1, // one\n 2,\n 3, // three\n] }", (d) => d.a.splice(1, 1), "{ a: [\n 1, // one\n 3, // three\n] }"],
  ["// nothing yet", (d) => Object.assign(d, { a: 1 }), '// nothing yet\n{\n  "a": 1\n}\n'],
])("edits %j in its own style", async (text, edit, expected) => {
  const { read, mutate } = openConfig(text);
  await mutate(edit);
  expect(read()).toBe(expected);
});

test("puts references back, also where a secret was moved or built into text", async () => {
  const { config, mutate } = openConfig("{ a: { token: '${BOT_TOKEN}' }, mode: '${MODE}', raw: '$${MODE}' }");
  await mutate((draft) => Object.assign(draft, { a: {}, b: draft.a.token, c: `Bearer ${TOKEN}`, policy: "open" }));
  const references = { b: "${BOT_TOKEN}", c: "Bearer ${BOT_TOKEN}", mode: "${MODE}", raw: "$${MODE}" };
  expect(config.source()).toEqual({ a: {}, policy: "open", ...references });
  expect(config.current().b).toBe(TOKEN);
  const rejection = await mutate((draft) => Object.assign(draft, { [TOKEN]: 1 })).catch((error) => error);
  expect(rejection.code).toBe("CONFIG_WRITE_REJECTED");
  expect(rejection.message.includes(TOKEN)).toBe(false);
});

test("a copy of a snapshot, even an old one, neither leaks a secret nor loses an unresolved value", async () => {
  const text = `{ token: '$BOT_TOKEN', url: '\${UNSET}', allow: ['\${UNSET}', 'b'],
    list: [{ id: 'x', key: '\${UNSET}' }, { id: 'y' }], ref: { source: 'file', provider: 'none', id: '/a' } }`;
  const { config, read, mutate, env } = openConfig(text);
  const copy = structuredClone(config.current());
  env.BOT_TOKEN = "rotated-since-then";
  await config.replaceConfigFile({ nextConfig: copy });
  expect(read()).toBe(text);

  copy.list.reverse();
  copy.allow.reverse();
  await config.replaceConfigFile({ nextConfig: copy });
  expect(config.source()).toMatchObject({ allow: ["b", "${UNSET}"], list: [{ id: "y" }, { key: "${UNSET}" }] });
  await mutate((draft) => delete draft.url);
  expect(Object.keys(config.source())).toEqual(["token", "allow", "list", "ref"]);
});

test("a rejected write changes neither file nor snapshot, and the next write proceeds", async () => {
  const text = `{ big: "${"x".repeat(600)}" }`;
  const { config, read, mutate } = openConfig(text);
  const snapshot = config.current();
  for (const [edit, options, error] of [
    [() => Promise.reject(new Error("mine")), {}, { message: "mine" }],
    [() => {}, { baseHash: "old" }, { name: "ConfigMutationConflictError", currentHash: hash("sha256", text) }],
    [() => {}, { afterWrite: { mode: "later" } }, { code: "CONFIG_INVALID" }],
    [(draft) => delete draft.big, {}, { code: "CONFIG_WRITE_REJECTED" }],
    [(draft) => Object.assign(draft, { tools: { allow: 1 } }), {}, { code: "CONFIG_INVALID" }],
    [(draft) => Object.assign(draft, { when: new Date() }), {}, { code: "CONFIG_INVALID" }],
    [(draft) => Object.assign(draft, { self: draft }), {}, { code: "CONFIG_TOO_LARGE" }],
    [() => mutate(() => {}), {}, { code: "CONFIG_WRITE_NESTED" }],
  ])
    await expect(mutate(edit, options)).rejects.toMatchObject(error);
  expect(read()).toEqual(text);
  expect(config.current() === snapshot).toBe(true);
  await mutate((draft) => delete draft.big, { writeOptions: { allowConfigSizeDrop: true } });
  expect(config.current()).toEqual({});
});

test("never overwrites a manual edit", async () => {
  const { config, read, mutate } = openConfig("{}");
  const editBoth = (draft) => writeFileSync(config.path, "{ half") ?? Object.assign(draft, { a: 1 });
  await expect(mutate(editBoth)).rejects.toMatchObject({ code: "CONFIG_CONFLICT" });
  await expect(config.replaceConfigFile({ nextConfig: {} })).rejects.toMatchObject({ code: "CONFIG_WRITE_REJECTED" });
  expect(read()).toBe("{ half");
});

test("writes a section that is one include to its file, and rejects other changes under includes", async () => {
  const text = "{ a: { $include: 'a.json5' }, b: { $include: 'b.json5', own: 1 } }";
  const { read, mutate } = openConfig(text, { "a.json5": "{ n: 1 } // a", "b.json5": "{ n: 1 }" });
  await mutate((draft) => draft.a.n++);
  expect(read()).toEqual(text);
  expect(read("a.json5")).toBe("{ n: 2 } // a");
  await expect(mutate((draft) => draft.b.n++)).rejects.toThrow(/b\.n .*b\.json5/);
  await mutate((draft) => draft.b.own++);
  expect(read()).toBe(text.replace("own: 1", "own: 2"));
});

test("creates a missing file, and writes through a link", async () => {
  const directory = createTempDirectory();
  const path = join(directory, "new/c.json");
  const link = join(directory, "link.json");
  expect((await createConfig({ path }).replaceConfigFile({ nextConfig: { a: 1 } })).previousHash).toBe(null);
  symlinkSync(path, link);
  await createConfig({ path: link }).replaceConfigFile({ nextConfig: { a: 2 } });
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({ a: 2 });
});

test("loses no write between processes, past a stale lock and a killed holder", async () => {
  const { config, mutate } = openConfig("{ n: 0 }", { "c.json.lock": "elsewhere" });
  utimesSync(`${config.path}.lock`, 1, 1);
  const runChild = (body) =>
    runNode([
      "--input-type=module",
      "-e",
      `import { createConfig } from "@oc/config";
      const { mutateConfigFile } = createConfig({ path: ${JSON.stringify(config.path)} }); ${body}`,
    ]);
  await runChild('await mutateConfigFile({ mutate: () => process.kill(process.pid, "SIGKILL") })');
  expect(existsSync(`${config.path}.lock`)).toBe(true);

  const add = async (draft) => Object.assign(draft, { n: (await draft.n) + 1 });
  const adding = `for (let i = 0; i < 10; i++) await mutateConfigFile({ mutate: ${add} })`;
  await Promise.all([runChild(adding), runChild(adding), ...Array.from({ length: 10 }, () => mutate(add))]);
  await config.reload();
  expect(config.current().n).toBe(30);
});
