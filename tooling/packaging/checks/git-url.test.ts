import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createTempDirectory, repositoryRoot } from "@oc/test-kit";
import { expect, test } from "vitest";
import { machinePath, runShell } from "./project.ts";

test("the last commit, installed from a git URL with the machine's own Node, chats", () => {
  const cwd = createTempDirectory({ "package.json": {} });
  const commit = runShell(repositoryRoot, "git rev-parse HEAD").trim();
  runShell(cwd, `npm install --no-audit --no-fund "git+${pathToFileURL(repositoryRoot)}#${commit}"`, machinePath);
  runShell(cwd, `cp -R ${join(repositoryRoot, "examples/notes")} notes && rm -rf notes/node_modules`);
  expect(runShell(cwd, "printf '/note milk\\nhello\\n' | node_modules/.bin/oc run --chat notes", machinePath)).toMatch(
    /^Saved: milk\n.*offline model.*hello/s,
  );
});
