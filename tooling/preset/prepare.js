// npm runs this when it installs the repository from a git URL, in a clone of its own. It leaves in dist/ the built
// `oc` command with its dependencies, which is all that npm then packs. Anywhere else it does nothing.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";

if (
  process.env.npm_config_user_agent?.startsWith("npm/") &&
  !process.env.OC_PREPARING &&
  /[\\/]git-clone/.test(process.cwd())
) {
  // These configure the outer install, and would make the inner one use the same prefix.
  const outer = /^npm_config_(global|prefix|location)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name)));
  // The inner install runs this script too.
  env.OC_PREPARING = "1";
  const run = (command, ...args) =>
    execFileSync(command, args, { env, stdio: ["ignore", process.stderr, process.stderr] });

  // npm runs this script twice in one clone.
  for (const directory of ["node_modules", ".deploy", "dist"]) rmSync(directory, { recursive: true, force: true });
  run("npm", "run", "-s", "build");
  run("pnpm", "--filter=@oc/cli", "deploy", "--prod", "--legacy", "--config.node-linker=hoisted", ".deploy");
  // pnpm makes hard links, on which npm's packing hangs.
  cpSync(".deploy", "dist", { recursive: true, dereference: true });
}
