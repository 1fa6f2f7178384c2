// Helpers for channels that run a companion executable or a worker thread.
import { existsSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export async function detectBinary(name: string): Promise<boolean> {
  const candidates = name.includes("/")
    ? [name]
    : (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, name));
  return name.trim() !== "" && candidates.some((path) => existsSync(path));
}

/** Sends SIGTERM to the process group of `pid`, and SIGKILL after `graceMs`. */
export function killProcessTree(pid: number, { graceMs = 3000, detached = true } = {}): void {
  function sendSignal(signal: NodeJS.Signals): void {
    try {
      process.kill(detached ? -pid : pid, signal);
    } catch {
      // The process has exited.
    }
  }
  if (!(pid > 1)) return;
  sendSignal("SIGTERM");
  setTimeout(sendSignal, graceMs, "SIGKILL").unref();
}

/** Rejects with `EADDRINUSE` if another process listens on `port`. */
export function ensurePortAvailable(port: number, host?: string): Promise<void> {
  const server = process.getBuiltinModule("node:net").createServer();
  return new Promise((resolve, reject) =>
    server.once("error", reject).listen({ port, host }, () => server.close(() => resolve())),
  );
}

/** Returns the URL of a worker script in the `dist` directory of the calling package. */
export function resolveRuntimeWorkerUrl(params: {
  currentModuleUrl: string;
  package: { distWorkerPath: string };
}): URL {
  const manifestPath = findPackageJSON(params.currentModuleUrl) ?? "";
  return pathToFileURL(join(dirname(manifestPath), "dist", params.package.distWorkerPath));
}

export const resolveRuntimeWorkerArgv = (url: URL): string[] => [fileURLToPath(url)];

/** Returns `host` or `user@host`, or `undefined` if `scp` could read `value` as an option or a path. */
export function normalizeScpRemoteHost(value?: string | null): string | undefined {
  return /^(?:\w[\w.-]*@)?(?:\w[\w.-]*|\[[\da-f:.]+\])$/i.exec(value?.trim() ?? "")?.[0];
}

export const isSafeScpRemoteHost = (value?: string | null): boolean => normalizeScpRemoteHost(value) !== undefined;
