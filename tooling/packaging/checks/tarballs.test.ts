import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, repositoryRoot } from "@oc/test-kit";
import { expect, test } from "vitest";
import { installTarballs, runShell, tarballs } from "./project.ts";

const tools = join(repositoryRoot, "tooling/packaging/node_modules/.bin");

test.each([...tarballs])("%s passes publint and arethetypeswrong", (_, tarball) => {
  const cwd = createTempDirectory();
  expect(runShell(cwd, `${tools}/publint --strict ${tarball}`)).toContain("All good");
  expect(runShell(cwd, `${tools}/attw --profile esm-only --no-definitely-typed ${tarball}`)).toContain("🟢");
});

test("a new plugin goes from oc init through its test, typecheck and a chat to a tarball that another host runs", () => {
  const cwd = createTempDirectory({ "package.json": {} });
  installTarballs(cwd, ["cli"]);
  // Outside that project, whose node_modules would hide a dependency that the plugin lacks.
  const plugin = join(createTempDirectory(), "greeter");
  runShell(cwd, `node_modules/.bin/oc init ${plugin}`);
  const [installCommand] = /^npm install [^/]*/m.exec(readFileSync(join(plugin, "README.md"), "utf8"));
  installTarballs(plugin, ["cli", "testing"], installCommand);
  expect(runShell(plugin, "npm test")).toMatch(/pass 3\n.*fail 0/);
  runShell(plugin, "npm run typecheck");
  expect(runShell(plugin, "printf '/greet Ada\\nhello\\n' | node_modules/.bin/oc run --chat .")).toMatch(
    /^Hello, Ada! This is visit 1\.\n.*offline model.*hello/,
  );
  expect(runShell(plugin, "echo /greet Ada | npm start")).toContain("This is visit 2.");

  runShell(plugin, "npm pack");
  const packedManifest = JSON.parse(runShell(plugin, "tar -xOf greeter-0.1.0.tgz package/package.json"));
  expect(Object.keys(packedManifest.dependencies)).toEqual(["valibot"]);
  runShell(cwd, `node_modules/.bin/oc plugins install ${plugin}/greeter-0.1.0.tgz`);
  expect(runShell(cwd, "echo /greet Ada | node_modules/.bin/oc run --chat")).toContain("This is visit 1.");

  // Both schemas and OpenClaw's import path produce real types, not `any`.
  writeFileSync(
    join(plugin, "src/portable.ts"),
    'import { getSessionEntry } from "openclaw/plugin-sdk/session-store-runtime";\ngetSessionEntry({ sessionKey: "k" })?.sessionId.misspelled;',
  );
  const entry = join(plugin, "src/index.ts");
  const source = readFileSync(entry, "utf8");
  writeFileSync(
    entry,
    source.replace("pluginConfig.greeting", "pluginConfig.typo").replace("name: v.pipe", "who: v.pipe"),
  );
  expect(() => runShell(plugin, "npm run typecheck")).toThrow(
    /'typo' does not exist.*'name' does not exist.*'misspelled' does not exist/s,
  );
});

test("a project with only the keyed store runs, and typechecks", () => {
  const cwd = createTempDirectory({
    "package.json": { type: "module" },
    "main.ts": `
      import { openSqlite } from "@oc/db";
      import { createKeyedStores } from "@oc/keyed-store";
      const db = openSqlite("state.sqlite");
      const seen = createKeyedStores({ db }).forPlugin({ id: "my-plugin" }).openKeyedStore<string>({ namespace: "seen", maxEntries: 200 });
      console.log(await seen.registerIfAbsent("message", "first"));
      // @ts-expect-error: the store holds strings
      const wrong = () => seen.register("message", 1);`,
  });
  installTarballs(cwd, ["keyed-store"]);
  expect(runShell(cwd, "node main.ts")).toBe("true\n");
  expect(runShell(cwd, "node main.ts")).toBe("false\n");
  expect(readdirSync(join(cwd, "node_modules")).filter((name) => /^(pg|zod|valibot|@ai-sdk)$/.test(name))).toEqual([]);
  runShell(cwd, `${repositoryRoot}/node_modules/.bin/tsc --noEmit --strict --skipLibCheck --module nodenext main.ts`);
});
