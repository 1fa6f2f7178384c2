import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, repositoryRoot } from "@oc/test-kit";

/** A library that the samples import, and that the workspace's root lacks. */
const paths = { valibot: [join(repositoryRoot, "packages/plugin-sdk/node_modules/valibot/dist/index.d.mts")] };

/** Returns the errors of `tsc` for `files`, which maps `.mts` paths to their text, or `""`. */
export function typecheckFiles(files: Record<string, string>): string {
  const cwd = createTempDirectory({
    ...files,
    "tsconfig.json": {
      extends: join(repositoryRoot, "tsconfig.json"),
      include: ["**/*.mts"],
      compilerOptions: { paths },
    },
  });
  symlinkSync(join(repositoryRoot, "node_modules"), join(cwd, "node_modules"));
  const { status, stdout, stderr } = spawnSync(join(cwd, "node_modules/.bin/tsc"), { cwd, encoding: "utf8" });
  return status === 0 ? "" : `tsc failed:\n${stdout}${stderr}`;
}
