import { type Clock, type Env, type Logger, silentLogger, systemClock } from "@oc/core";
import type { CommandResult, RunCommand } from "./command-types.ts";
import { formatNativeDependencyHint } from "./dependency-hint.ts";
import { SystemError } from "./errors.ts";
import { createSystemEvents, type EnqueueSystemEvent, type SystemEvents } from "./events.ts";
import { parseCommand } from "./parse-command.ts";
import { runCommand, type Spawn } from "./run-command.ts";

export interface SystemDeps {
  clock?: Clock;
  env?: Env;
  logger?: Logger;
  spawn?: Spawn;
}

/** This package's part of `api.runtime.system`. */
export interface PluginSystem {
  /** Runs an executable and collects its output. Rejects with `SYSTEM_INVALID_INPUT`, `SYSTEM_CLOSED` or Node's spawn error. */
  runCommandWithTimeout: RunCommand;
  /** Queues a line of text, in memory, for a session's next turn. */
  enqueueSystemEvent: EnqueueSystemEvent;
  /** Returns a sentence with the commands that build a package's native addon. */
  formatNativeDependencyHint: typeof formatNativeDependencyHint;
}

export interface System extends PluginSystem, SystemEvents {
  forPlugin(): PluginSystem;
  /** Stops the commands that are still running, and waits for them. */
  close(): Promise<void>;
}

const spawnChild: Spawn = (...args) => process.getBuiltinModule("node:child_process").spawn(...args);

/** Creates the service for child processes and system events. */
export function createSystem({
  clock = systemClock,
  env = process.env,
  logger = silentLogger,
  spawn = spawnChild,
}: SystemDeps = {}): System {
  const events = createSystemEvents(clock, logger);
  const running = new Map<Promise<CommandResult>, AbortController>();
  let closed = false;

  async function runCommandWithTimeout(...args: unknown[]): Promise<CommandResult> {
    if (closed) throw new SystemError("SYSTEM_CLOSED", "Cannot run the command: the runtime is closed");
    const command = parseCommand(args);
    const closeController = new AbortController();
    const signal = command.signal ? AbortSignal.any([command.signal, closeController.signal]) : closeController.signal;
    const result = runCommand({ ...command, signal }, { clock, env, spawn });
    running.set(result, closeController);
    return result.finally(() => running.delete(result));
  }

  const members = { runCommandWithTimeout, enqueueSystemEvent: events.enqueueSystemEvent, formatNativeDependencyHint };
  return {
    ...events,
    ...members,
    forPlugin: () => ({ ...members }),
    async close() {
      closed = true;
      for (const closeController of running.values()) closeController.abort();
      await Promise.allSettled(running.keys());
    },
  };
}
