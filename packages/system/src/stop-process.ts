import type { ChildProcess } from "node:child_process";
import { type Clock, systemClock } from "@oc/core";

export interface StopOptions {
  /** Default `SIGTERM`. */
  signal?: NodeJS.Signals | number;
  /** The delay before SIGKILL, in milliseconds. Default 300. */
  graceMs?: number;
  /** Whether to signal the child's process group, which requires a `detached` child. Default `true`. */
  group?: boolean;
  clock?: Clock;
}

/** Returns whether the process group exists and received `signal`. */
function signalGroup(pid: number, signal: NodeJS.Signals | number): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

/** Sends `signal`, then SIGKILL after `graceMs`. Resolves once `child` has exited and its group is empty or killed. */
export async function stopProcess(child: ChildProcess, options: StopOptions = {}): Promise<void> {
  const { signal = "SIGTERM", graceMs = 300, group = true, clock = systemClock } = options;
  const { pid } = child;
  if (pid === undefined) return;
  const sendSignal = (signalToSend: NodeJS.Signals | number): boolean =>
    (group && signalGroup(pid, signalToSend)) || child.kill(signalToSend);
  const running = child.exitCode === null && child.signalCode === null;
  const exited = running ? new Promise((resolve) => child.once("exit", resolve)) : undefined;

  sendSignal(signal);
  const killed = Promise.withResolvers<boolean>();
  const cancelKillTimer = clock.after(graceMs, () => killed.resolve(sendSignal("SIGKILL")));
  await exited;
  // A descendant that ignores the signal outlives the child.
  if (group && signalGroup(pid, 0)) await killed.promise;
  cancelKillTimer();
}
