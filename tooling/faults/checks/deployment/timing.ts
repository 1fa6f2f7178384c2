import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";

/** Covers the longest backoff of an undelivered reply, or a lease that expires after a database restart. */
export const WAIT_TIMEOUT_MS = 150_000;

/** `expect.poll` with `WAIT_TIMEOUT_MS`. */
export const pollValue = (getValue, message?) =>
  expect.poll(getValue, { timeout: WAIT_TIMEOUT_MS, interval: 50, message });

/** Calls `action` every `intervalMs`. Returns the function that stops it and waits for the last call. */
export function startLoop(intervalMs, action) {
  let isRunning = true;
  const loop = (async () => {
    while (isRunning) await action().then(() => sleep(intervalMs));
  })();
  function stopLoop() {
    isRunning = false;
    return loop;
  }
  onTestFinished(stopLoop);
  return stopLoop;
}
