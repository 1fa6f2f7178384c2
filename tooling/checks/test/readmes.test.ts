import { globSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createTempDirectory, hasPostgres, postgres, repositoryRoot, runNode } from "@oc/test-kit";
import { expect, test } from "vitest";

// The first `ts` block of each library's README is a complete script, and its `// => ` comments are what it prints.

const packages = globSync("packages/*/package.json", { cwd: repositoryRoot })
  .map(dirname)
  .filter((directory) => directory !== "packages/cli");

test.for(packages)("the example of %s prints its expected output", async (directory, { skip }) => {
  const [, example] =
    /^```ts\n(.*?)^```/ms.exec(readFileSync(join(repositoryRoot, directory, "README.md"), "utf8")) ?? [];
  const needsPostgres = example.includes("DATABASE_URL");
  skip(needsPostgres && !hasPostgres);

  const cwd = createTempDirectory({ "example.mts": example });
  for (const shared of ["node_modules", "examples"]) symlinkSync(join(repositoryRoot, shared), join(cwd, shared));
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    DATABASE_URL: needsPostgres ? (await postgres.create()).location : undefined,
  };
  const expected = [...example.matchAll(/\/\/ => (.*)/g)].map(([, line]) => `${line}\n`).join("");
  expect(expected).not.toBe("");
  expect(await runNode(["example.mts"], { cwd, env })).toEqual({ code: 0, stdout: expected, stderr: "" });
});
