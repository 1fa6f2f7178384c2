import { statSync } from "node:fs";
import { type Clock, errorCode, repeat } from "@oc/core";

const INTERVAL_MS = 300;

/** Returns a string that changes whenever the file at `path` does. */
export function getFingerprint(path: string): string | undefined {
  try {
    const { ino, size, ctimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
    return `${ino}:${size}:${ctimeMs}`;
  } catch (error) {
    return errorCode(error);
  }
}

/**
 * Calls `onSettled` once initially, and whenever the files have changed and then been stable for 300 ms. Returns the
 * function that stops it. It polls: change events miss a missing directory, a swapped link and a network mount.
 */
export function watchFiles(
  clock: Clock,
  listPaths: () => Iterable<string>,
  onSettled: () => Promise<void>,
): () => void {
  const readFingerprints = (): string => [...listPaths()].map(getFingerprint).join();
  let latest = readFingerprints();
  let handled: string | undefined;
  return repeat(clock, INTERVAL_MS, async () => {
    const before = latest;
    latest = readFingerprints();
    if (latest !== before || latest === handled) return;
    handled = latest;
    await onSettled();
  });
}
