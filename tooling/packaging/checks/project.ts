import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { repositoryRoot } from "@oc/test-kit";
import { listRequiredPackages } from "../src/pack-packages.ts";

export const TYPECHECK = `${repositoryRoot}/node_modules/.bin/tsc --noEmit --strict --skipLibCheck --module nodenext --target esnext`;

export const tarballs = new Map(
  globSync(join(process.env.OC_TARBALLS, "*.tgz")).map((file) => [/^oc-(.*)-\d.*$/.exec(basename(file))[1], file]),
);

/** The `PATH` without the workspace's directories. */
export const machinePath = process.env.PATH.split(delimiter)
  .filter((directory) => !directory.startsWith(repositoryRoot))
  .join(delimiter);

/** Runs a shell command as a user would, by default with the current Node first in `PATH`. Returns stdout, or throws. */
export function runShell(cwd, command, PATH = dirname(process.execPath) + delimiter + machinePath) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_registry)|OC_|OPENCLAW_|VITEST)|_API_KEY$/i.test(name),
  );
  const env = { ...Object.fromEntries(kept), PATH, OPENCLAW_STATE_DIR: join(cwd, ".oc") };
  const { status, stdout, stderr } = spawnSync(command, { shell: true, cwd, env, encoding: "utf8", timeout: 500_000 });
  if (status !== 0) throw new Error(`${command} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** Installs the packages `names` with the tarballs that `npm run pack` would select for them. */
export function installTarballs(cwd, names, command = "npm install") {
  const paths = listRequiredPackages(names).map(({ name }) => tarballs.get(name.slice("@oc/".length)));
  runShell(cwd, `${command} --no-audit --no-fund ${paths.join(" ")}`);
}

export function getInstallBytes(cwd) {
  return Number.parseInt(runShell(cwd, "du -sk node_modules"), 10) * 1024;
}
