import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";

const runScript = (name, ...args) =>
  spawnSync(process.execPath, ["--conditions=@oc/source", join(import.meta.dirname, "../src", name), ...args], {
    encoding: "utf8",
  });

test("the export table lists each name of each family once", () => {
  expect(runScript("sdk-table.ts", "--check")).toMatchObject({ stderr: "", status: 0 });
});

test("sdk:compare lists the names of a release that the table lacks, or only those added since another", () => {
  const writeRelease = (names) =>
    createTempDirectory({ "dist/plugin-sdk/core.js": `throw new Error("ran"); export { ${names} } from "../x.js";` });
  const release = writeRelease("normalizeAccountId, a as older, newer");
  expect(runScript("sdk-compare.ts", release).stdout).toMatch(/^core: older newer\n/);
  expect(runScript("sdk-compare.ts", release, writeRelease("older")).stdout).toMatch(/^core: newer\n/);
});
