import { readFileSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { decodeTextFile, type Env, errorCode, type MaybePromise, resolveUserPath, type Steps, wait } from "@oc/core";
import { isInside } from "../paths.ts";
import type { SecretProviderConfig } from "../schema/secrets.ts";
import { getValueAt } from "../tree.ts";

const MAX_BYTES = 1024 * 1024;
const DEFAULT_TIMEOUT_MS = 5000;

/** Whether an `exec` provider blocks the thread, as at start-up, or is awaited. */
export type ResolveMode = "sync" | "async";

export interface ProviderRequest {
  name: string;
  settings: SecretProviderConfig;
  ids: string[];
  env: Env;
  /** The directory against which a relative `path` is resolved. */
  baseDirectory: string | undefined;
  mode: ResolveMode;
}

/** Returns the provider's value for `id`. */
export type SecretLookup = (id: string) => unknown;

/** Replaces the parser's error message, which would quote the secrets. */
function parseJson(text: string, description: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${description} is not JSON`);
  }
}

export function openEnvProvider({ name, settings: { allowlist }, env }: ProviderRequest): SecretLookup {
  return (id) => {
    if (allowlist && !allowlist.includes(id)) throw new Error(`it is not in secrets.providers.${name}.allowlist`);
    return getValueAt(env, id);
  };
}

export function openFileProvider({ name, settings, env, baseDirectory }: ProviderRequest): SecretLookup {
  if (!settings.path) throw new Error(`secrets.providers.${name} needs a path`);
  const path = resolveUserPath(settings.path, env, baseDirectory);
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error(`${path} must be a file of at most 1 MiB`);
  if (stats.mode & 0o077) throw new Error(`other users can access ${path}; chmod 600 it`);
  const text = decodeTextFile(path, readFileSync(path));
  if (settings.mode === "singleValue") return (id) => (id === "value" ? text.replace(/\r?\n$/, "") : undefined);

  const document = parseJson(text, path);
  return (pointer) => {
    if (!pointer.startsWith("/")) throw new Error("its id must be a JSON pointer, such as /openai/key");
    const keys = pointer.split("/").slice(1);
    return getValueAt(document, ...keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")));
  };
}

function runProvider(command: string, { name, settings, ids, env, mode }: ProviderRequest): MaybePromise<string> {
  const { execFile, execFileSync } = process.getBuiltinModule("node:child_process");
  const { args = [], passEnv = [], timeoutMs: timeout = DEFAULT_TIMEOUT_MS } = settings;
  const input = JSON.stringify({ protocolVersion: 1, provider: name, ids });
  const inheritedEnv = Object.fromEntries(passEnv.map((variable) => [variable, env[variable]]));
  const limits = { timeout, killSignal: "SIGKILL", maxBuffer: MAX_BYTES, encoding: "utf8" } as const;
  const options = { ...limits, env: { ...inheritedEnv, ...settings.env } };
  if (mode === "async") {
    return new Promise((resolve, reject) => {
      const child = execFile(command, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout)));
      child.stdin?.on("error", () => {}).end(input);
    });
  }
  try {
    return execFileSync(command, args, { ...options, input, stdio: ["pipe", "pipe", "ignore"] });
  } catch (error) {
    // The provider responded without reading the request.
    if (errorCode(error) === "EPIPE" && getValueAt(error, "status") === 0) return String(getValueAt(error, "stdout"));
    throw error;
  }
}

export function* openExecProvider(request: ProviderRequest): Steps<SecretLookup> {
  const { command, trustedDirs } = request.settings;
  if (!command || !isAbsolute(command)) throw new Error(`secrets.providers.${request.name} needs an absolute command`);
  if (trustedDirs?.length && !trustedDirs.some((path) => isInside(resolveUserPath(path, request.env), command)))
    throw new Error(`${command} is not in secrets.providers.${request.name}.trustedDirs`);
  let output: string;
  try {
    output = yield* wait(runProvider(command, request));
  } catch (error) {
    // The error's message is omitted: it contains the arguments and the command's output.
    const status = getValueAt(error, "code") ?? getValueAt(error, "status") ?? "stopped or timed out";
    throw new Error(`${command} failed (${status})`);
  }
  const response = parseJson(output, `the output of ${command}`);
  if (getValueAt(response, "protocolVersion") !== 1) throw new Error(`${command} must respond with protocolVersion 1`);
  return (id) => getValueAt(response, "values", id);
}
