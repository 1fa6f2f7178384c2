// Installs the plugins, then runs their checks with loopback as the only network: they default to real hosts.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { getLoopbackOnlyPrefix } from "@oc/test-kit/loopback";
import dependencies from "../plugins.json" with { type: "json" };

const pluginsDirectory = join(import.meta.dirname, "../.plugins");

function installPlugins(): void {
  const stamp = join(pluginsDirectory, "installed.json");
  const manifest = JSON.stringify({ private: true, dependencies });
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === manifest) return;
  mkdirSync(pluginsDirectory, { recursive: true });
  writeFileSync(join(pluginsDirectory, "package.json"), manifest);
  // Without its peer dependencies, so that OpenClaw itself is not installed.
  const flags = [
    "--prefix",
    pluginsDirectory,
    "--ignore-scripts",
    "--legacy-peer-deps",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  const { status } = spawnSync("npm", ["install", ...flags], { cwd: pluginsDirectory, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, manifest);
}

const [wrapper, ...wrapperArgs] = getLoopbackOnlyPrefix() ?? [];
if (!wrapper) {
  console.error(
    "The plugins must run without a network, which requires Linux with `unshare`, `ip` and user namespaces",
  );
  process.exit(1);
}
installPlugins();

// The plugins get no credentials, and a temporary home and working directory.
const home = mkdtempSync(join(tmpdir(), "oc-corpus-"));
const PATH = [process.env.PATH, join(homedir(), ".cache/oc/llama.cpp/bin")].join(delimiter);
const { CI, NO_COLOR, OC_SYNAPSE, OC_FAULTS = "short", OC_FAULTS_SEED } = process.env;
const env = { PATH, CI, NO_COLOR, OC_SYNAPSE, OC_FAULTS, OC_FAULTS_SEED, HOME: home };
const command = ["vitest", "run", "--config", join(import.meta.dirname, "vitest.config.ts"), ...process.argv.slice(2)];
const { status } = spawnSync(wrapper, [...wrapperArgs, ...command], {
  cwd: home,
  env: { ...env, ...(process.argv.length === 2 && { OC_CORPUS_COMPLETE: "1" }) },
  stdio: "inherit",
});
rmSync(home, { recursive: true, force: true });
process.exitCode = status ?? 1;
