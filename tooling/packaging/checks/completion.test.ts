import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createTempDirectory, repositoryRoot, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { getInstallBytes, runShell, TYPECHECK } from "./project.ts";

const MAX_INSTALL_BYTES = 45_000_000;

test("npm run pack gives llm-host and providers in 45 MB, without a database or image library", async () => {
  const { baseUrl } = await startModelServer('{"priority":"high"}');
  const cwd = createTempDirectory({
    "package.json": { type: "module" },
    "main.ts": `
      import { complete } from "@oc/providers";
      import * as v from "valibot";
      const { output } = await complete({
        model: "local/model",
        baseUrl: "${baseUrl}",
        messages: [{ role: "user", content: "Triage this" }],
        schema: v.object({ priority: v.string() }),
      });
      // @ts-expect-error: priority is a string
      output.priority satisfies number;
      console.log(output.priority);`,
  });
  runShell(cwd, `npm --prefix ${repositoryRoot} run -s pack -- llm-host @oc/providers`);
  runShell(cwd, "npm install --no-audit --no-fund ./tarballs/oc-*.tgz");

  const installed = ["", "@oc"].flatMap((scope) => readdirSync(join(cwd, "node_modules", scope)));
  expect(installed.filter((name) => /sqlite|^(db|pg|kysely|media|sharp|@img|heic-decode)$/.test(name))).toEqual([]);
  expect(getInstallBytes(cwd)).toBeLessThanOrEqual(MAX_INSTALL_BYTES);
  expect(await promisify(execFile)(process.execPath, ["main.ts"], { cwd })).toMatchObject({ stdout: "high\n" });
  expect(runShell(cwd, `${TYPECHECK} main.ts`)).toBe("");
});

test("npm run pack names an unknown package", () => {
  expect(() => runShell(repositoryRoot, "npm run -s pack -- no-such")).toThrow("There is no package @oc/no-such");
});
