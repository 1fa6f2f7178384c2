import type { Env } from "@oc/core";

export interface CommandOptions {
  /** Stops the command after this many milliseconds. Default: no timeout. */
  timeoutMs?: number;
  /** Stops a command that writes to neither stdout nor stderr for this many milliseconds. */
  noOutputTimeoutMs?: number;
  /** Stops the command when it aborts. */
  signal?: AbortSignal;
  cwd?: string;
  /** The whole of standard input. Default: empty. */
  input?: string | Uint8Array;
  /** Overrides `baseEnv`. An `undefined` value removes the variable. */
  env?: Env;
  /** Default: the host's environment. */
  baseEnv?: Env;
  /** The number of trailing bytes to retain, per stream. Default 16 MiB. */
  maxOutputBytes?: number | { stdout?: number; stderr?: number };
  /** Whether stopping the command also stops its process group. Default `true`. */
  killProcessTree?: boolean;
  /** Default `SIGTERM`. SIGKILL follows 300 ms later. */
  killSignal?: NodeJS.Signals | number;
}

export type Termination = "exit" | "timeout" | "no-output-timeout" | "signal";

export interface CommandResult {
  pid?: number;
  stdout: string;
  stderr: string;
  stdoutTruncatedBytes?: number;
  stderrTruncatedBytes?: number;
  /** The exit code, or `null` after a signal. After a timeout, a zero or `null` code becomes 124. */
  code: number | null;
  signal: string | null;
  /** Whether a timeout, an abort or `close()` stopped the process. */
  killed: boolean;
  termination: Termination;
  noOutputTimedOut: boolean;
}

/** Runs an executable without a shell. A number is short for `{ timeoutMs }`. It rejects only if the process cannot start. */
export interface RunCommand {
  (argv: readonly string[], options?: number | CommandOptions): Promise<CommandResult>;
  (command: string, args: readonly string[], options?: number | CommandOptions): Promise<CommandResult>;
}
