import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { watchFiles } from "@oc/config";
import { MAX_TIMER_MS, OcError, resolveStateDir, systemClock } from "@oc/core";
import { stopOnInterrupt } from "../with-host.ts";

/** Only code and manifests are watched, so that a plugin which writes data files does not trigger its own reload. */
const SOURCE_GLOBS = ["**/*.{ts,mts,cts,tsx,js,mjs,cjs,jsx}", "package.json", "*.plugin.json"];

/** How long the host may take to close before it is killed, for example when a plugin is in an infinite loop. */
const CLOSE_TIMEOUT_MS = 10_000;

function resolvePluginDirectory(plugin: string): string {
  if (!existsSync(plugin)) throw new OcError("PLUGIN_NOT_FOUND", `There is no plugin file or directory at ${plugin}`);
  return resolve(statSync(plugin).isFile() ? dirname(plugin) : plugin);
}

function listSources(directories: string[]): string[] {
  const stateDir = resolveStateDir(process.env);
  return directories.flatMap((cwd) =>
    globSync(SOURCE_GLOBS, {
      cwd,
      withFileTypes: true,
      exclude: ({ name, parentPath }) => name === "node_modules" || join(parentPath, name) === stateDir,
    }).map(({ parentPath, name }) => join(parentPath, name)),
  );
}

/** Runs `oc` with `args` in a child process, and returns the function that stops it. */
function startRun(args: string[], onQuit: () => void): () => Promise<void> {
  const child = fork(process.argv[1] ?? "", args, { env: { ...process.env, OC_WATCHED: "1" } });
  let isExitExpected = false;
  child.on("message", (message) => {
    if (message !== "quit") return;
    isExitExpected = true;
    onQuit();
  });
  const exited = once(child, "exit").then(
    () => isExitExpected || console.error("oc: waiting for a change to the plugin"),
  );
  return async () => {
    isExitExpected = true;
    if (child.connected) child.disconnect();
    const timer = setTimeout(() => child.kill("SIGKILL"), CLOSE_TIMEOUT_MS);
    await exited;
    clearTimeout(timer);
  };
}

/** Restarts the host in a new process on each change, so that no timer, socket or module of the old code remains. */
export async function watchPlugins(plugins: string[], { chat }: { chat?: boolean }): Promise<void> {
  if (plugins.length === 0) throw new OcError("PLUGIN_NOT_FOUND", "Name the plugin to watch, as in: oc run --watch .");
  const directories = plugins.map(resolvePluginDirectory);
  const args = ["run", ...(chat ? ["--chat"] : []), "--", ...plugins];
  const stop = stopOnInterrupt();
  const keepAlive = setInterval(() => {}, MAX_TIMER_MS);
  let stopRun: (() => Promise<void>) | undefined;

  async function restartRun(): Promise<void> {
    if (stopRun) console.error("oc: reloading");
    await stopRun?.();
    if (!stop.signal.aborted) stopRun = startRun(args, () => stop.abort());
  }

  const stopWatching = watchFiles(systemClock, () => listSources(directories), restartRun);
  await once(stop.signal, "abort");
  stopWatching();
  await stopRun?.();
  clearInterval(keepAlive);
}
