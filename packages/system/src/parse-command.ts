import { constants } from "node:os";
import type { CommandOptions } from "./command-types.ts";
import { SystemError } from "./errors.ts";

export interface Command extends CommandOptions {
  executable: string;
  args: string[];
}

function throwInvalidInput(message: string): never {
  throw new SystemError("SYSTEM_INVALID_INPUT", `runCommandWithTimeout: ${message}`);
}

/** Normalizes both call forms. Throws `SYSTEM_INVALID_INPUT` for input that would otherwise fail after the spawn. */
export function parseCommand([first, second, third]: unknown[]): Command {
  const hasSeparateArgs = typeof first === "string" && Array.isArray(second);
  const rawArgv = hasSeparateArgs ? [first, ...second] : first;
  const rawOptions = hasSeparateArgs ? third : second;
  // Untyped plugins pass ports and sizes as numbers, which Node's `spawn` also accepts.
  const argv = Array.isArray(rawArgv)
    ? rawArgv.map((argument) => (Number.isFinite(argument) ? String(argument) : argument))
    : [];
  if (!argv[0] || argv.some((argument) => typeof argument !== "string" || argument.includes("\0")))
    throwInvalidInput("the command must be an array of strings without NUL, starting with the executable");
  const options: CommandOptions = typeof rawOptions === "number" ? { timeoutMs: rawOptions } : (rawOptions ?? {});

  const { timeoutMs, noOutputTimeoutMs, maxOutputBytes: max, killSignal, input } = options;
  const limits = typeof max === "object" ? [max?.stdout, max?.stderr] : [max];
  if ([timeoutMs, noOutputTimeoutMs, ...limits].some((value) => value !== undefined && !(value >= 0)))
    throwInvalidInput("timeoutMs, noOutputTimeoutMs and maxOutputBytes must be non-negative numbers");
  if (killSignal !== undefined && !Object.entries(constants.signals).flat().includes(killSignal))
    throwInvalidInput("killSignal must be a signal name or number, such as SIGTERM");
  if (input !== undefined && typeof input !== "string" && !(input instanceof Uint8Array))
    throwInvalidInput("input must be a string or a Uint8Array");
  return { ...options, executable: argv[0], args: argv.slice(1) };
}
