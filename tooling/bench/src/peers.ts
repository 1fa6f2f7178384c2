import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { getLoopbackOnlyPrefix } from "@oc/test-kit/loopback";
import { PROBE_ID } from "./child/job.ts";
import { BenchError } from "./errors.ts";
import type { PeerRelease } from "./group.ts";

export const PROBE_DIRECTORY = join(import.meta.dirname, "../probe");
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "oc-bench");

/** Installs into a temporary directory and renames it, so that a partial installation is never used. */
function installPackage(spec: string, directory: string, ...extraFlags: string[]): void {
  console.error(`Installing ${spec} in ${directory}`);
  mkdirSync(CACHE, { recursive: true });
  const partial = mkdtempSync(`${directory}-`);
  try {
    const flags = ["--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    const { status } = spawnSync("npm", ["install", ...flags, ...extraFlags, spec], {
      cwd: partial,
      stdio: ["ignore", 2, 2],
    });
    if (status !== 0) throw new BenchError("BENCH_UNAVAILABLE", `npm could not install ${spec}`);
    if (!existsSync(directory)) renameSync(partial, directory);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** Returns the probe's directory inside that release: the peer opens stores only for the plugins that it bundles. */
export function preparePeer(release: PeerRelease): string {
  const directory = join(CACHE, `openclaw-${release}`);
  if (!existsSync(directory)) installPackage(`openclaw@${release}`, directory);
  const probeDirectory = join(directory, "node_modules/openclaw/dist/extensions", PROBE_ID);
  cpSync(PROBE_DIRECTORY, probeDirectory, { recursive: true });
  return probeDirectory;
}

/**
 * Returns the directory of the published Discord plugin. For a peer it is a temporary copy among the bundled plugins,
 * like the probe, because the plugin opens a store.
 */
export function prepareDiscordPlugin(peerProbeDirectory: string | undefined): { path: string } & Disposable {
  const directory = join(CACHE, "discord-2026.9.6");
  if (!existsSync(directory)) installPackage("@openclaw/discord@2026.9.6", directory, "--legacy-peer-deps");
  const installedPath = join(directory, "node_modules/@openclaw/discord");
  if (!peerProbeDirectory) return { path: installedPath, [Symbol.dispose]() {} };
  const path = join(peerProbeDirectory, "../discord");
  cpSync(installedPath, path, { recursive: true });
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}

/** Returns a command prefix that limits the network to loopback, because the peer calls real hosts. */
export function getPeerCommandPrefix(): string[] {
  const wrapper = getLoopbackOnlyPrefix();
  if (wrapper) return wrapper;
  throw new BenchError(
    "BENCH_UNAVAILABLE",
    "The peer must run without a network, which requires Linux with `unshare`, `ip` and user namespaces. Use --no-peers",
  );
}
