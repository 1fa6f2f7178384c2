// `npm run pack -- [--out <directory>] [package...]` builds and packs packages with the `@oc` packages that they require.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { listRequiredPackages, packPackages, repositoryRoot, toFilters } from "./pack-packages.ts";

try {
  const { values, positionals } = parseArgs({
    options: { out: { type: "string", default: "tarballs" } },
    allowPositionals: true,
  });
  const packages = listRequiredPackages(positionals);
  execFileSync("npm", ["run", "-s", "build", "--", ...toFilters(packages)], {
    cwd: repositoryRoot,
    stdio: ["ignore", process.stderr, process.stderr],
  });
  // npm runs scripts in the repository's root, and sets `INIT_CWD` to the caller's directory.
  console.log(packPackages(packages, resolve(process.env.INIT_CWD ?? "", values.out)).join("\n"));
} catch (error) {
  console.error(Error.isError(error) ? error.message : error);
  process.exitCode = 1;
}
