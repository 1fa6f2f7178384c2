// `sdk-compare.ts <release> [<earlier release>]` lists, by subpath, the SDK names of an OpenClaw release that our export
// table lacks. With an earlier release, it lists only those added since. It reads the release, and runs none of its code.
import { execFileSync } from "node:child_process";
import { existsSync, globSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parse } from "es-module-lexer";
import table from "../../../packages/openclaw-compat/src/export-table.json" with { type: "json" };

/** Maps each SDK name of the package in `directory` to the first subpath that exports it. */
function readSdkNames(directory: string): Map<string, string> {
  const subpaths = new Map<string, string>();
  for (const file of globSync(join(directory, "dist/plugin-sdk/*.js")).sort()) {
    for (const entry of parse(readFileSync(file, "utf8"))[1])
      if ("name" in entry) subpaths.getOrInsert(entry.name, basename(file, ".js"));
  }
  if (subpaths.size === 0) throw new Error(`${directory} is not an openclaw package: it has no dist/plugin-sdk/*.js`);
  return subpaths;
}

/** `release` is the directory of an `openclaw` package, or a version to download from npm. */
function readRelease(release: string): Map<string, string> {
  if (existsSync(release)) return readSdkNames(release);
  using directory = mkdtempDisposableSync(join(tmpdir(), "oc-sdk-compare-"));
  const options = { cwd: directory.path, encoding: "utf8" } as const;
  const tarball = execFileSync("npm", ["pack", `openclaw@${release}`, "--ignore-scripts", "--loglevel=error"], options);
  execFileSync("tar", ["-xzf", tarball.trim(), "package/dist/plugin-sdk"], options);
  return readSdkNames(join(directory.path, "package"));
}

const [release, earlierRelease] = process.argv.slice(2);
if (!release) {
  console.error("Usage: npm run sdk:compare -- <version or directory> [<earlier version or directory>]");
  process.exit(2);
}
const peerNames = readRelease(release);
const earlierNames = earlierRelease ? readRelease(earlierRelease) : new Map();
const ownNames = new Set(Object.values(table).flat());
const lacking = [...peerNames].filter(([name]) => !ownNames.has(name) && !earlierNames.has(name));
for (const [subpath, entries] of Map.groupBy(lacking, ([, subpath]) => subpath))
  console.log(`${subpath}: ${entries.map(([name]) => name).join(" ")}`);
const sharedCount = ownNames.intersection(peerNames).size;
console.log(
  `\nThe release has ${peerNames.size} names. The table has ${sharedCount} of them; ${lacking.length} are listed above.`,
);
