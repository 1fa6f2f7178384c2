import { basename } from "node:path";
import { type Env, errorCode } from "@oc/core";

/** Returns the environment of the login shell `env.SHELL`. Throws an error that does not contain the shell's output. */
export function readLoginShellEnv(env: Env, timeoutMs: number): Env {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const shell = env.SHELL || "/bin/sh";
  // Most `.bashrc` files return early in a shell that is not interactive.
  const flags = basename(shell) === "bash" ? ["-lic"] : ["-l", "-c"];
  // `detached` keeps an interactive shell from taking over the terminal.
  const options = { env, timeout: timeoutMs, killSignal: "SIGKILL", encoding: "utf8", detached: true } as const;
  // The leading NUL separates the output of the startup files.
  const { status, error, stdout } = spawnSync(shell, [...flags, "printf '\\0'; env -0"], options);
  if (status !== 0) throw new Error(`${shell} failed (${errorCode(error) ?? status})`);
  const assignments = stdout.split("\0").slice(1);
  return Object.fromEntries(assignments.map((assignment) => assignment.split(/=(.*)/s)));
}
