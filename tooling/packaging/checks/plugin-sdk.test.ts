import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import { getInstallBytes, installTarballs, runShell, TYPECHECK } from "./project.ts";

const MAX_INSTALL_BYTES = 5_000_000;

test("the SDK with its required dependencies is at most 5 MB, and runs without its optional peers", () => {
  const cwd = createTempDirectory({
    "package.json": { type: "module" },
    "main.js": `
      import { definePluginEntry, defineTool, jsonResult } from "@oc/plugin-sdk";
      console.log(definePluginEntry({ id: "p" }).id, defineTool({ name: "t" }).name, jsonResult(42).content[0].text);`,
  });
  installTarballs(cwd, ["plugin-sdk"]);
  expect(readdirSync(join(cwd, "node_modules/@oc"))).toEqual(["core", "plugin-sdk", "standard-schema"]);
  expect(getInstallBytes(cwd)).toBeLessThanOrEqual(MAX_INSTALL_BYTES);
  expect(runShell(cwd, "node main.js")).toBe("p t 42\n");
});

test("with its peers installed, the SDK types the services and binds an ingress lifecycle", () => {
  // An unresolved peer would make these types `any`, and each `@ts-expect-error` unused.
  const cwd = createTempDirectory({
    "package.json": { type: "module" },
    "main.ts": `
      import { bindIngressLifecycleToReplyOptions, definePluginEntry } from "@oc/plugin-sdk";
      export default definePluginEntry({
        register(api) {
          const store = api.runtime.state.openKeyedStore<string>({ namespace: "n", maxEntries: 1 });
          // @ts-expect-error: the store contains strings
          void store.register("key", 1);
          // @ts-expect-error: unknown hook
          api.on("no_such_hook", () => {});
          // @ts-expect-error: a command requires a handler
          api.registerCommand({ name: "c", description: "d" });
          // @ts-expect-error: a route requires a path
          api.registerHttpRoute({});
          // @ts-expect-error: unknown Commander method
          api.registerCli(({ program }) => program.noSuchMethod());
        },
      });
      // @ts-expect-error: an incomplete lifecycle
      console.log(bindIngressLifecycleToReplyOptions({}).turnAdoptionLifecycle.admission);`,
  });
  installTarballs(cwd, ["plugin-sdk", "runtime"]);
  expect(runShell(cwd, `${TYPECHECK} main.ts`)).toBe("");
  expect(runShell(cwd, "node main.ts")).toBe("exclusive\n");
});
