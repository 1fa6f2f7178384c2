import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { dirname } from "node:path";
import { errorCode, getProcessIdentity, isProcessAlive, repeat, sleep, systemClock } from "@oc/core";
import { ConfigError } from "../errors.ts";

// These use the system clock, not the injected one: they are compared with file modification times.
const STALE_MS = 30_000;
const WAIT_MS = 60_000;
const RETRY_MS = 10;

export interface FileLock {
  /** `false` once another writer has removed the lock as stale. */
  isHeld(): boolean;
  release(): void;
}

function tryCreate(path: string, holder: string): boolean {
  try {
    writeFileSync(path, holder, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    // On a full disk the file is created empty, which would look like a live holder's lock.
    if ((error as NodeJS.ErrnoException).syscall === "write") rmSync(path, { force: true });
    throw error;
  }
}

function readLock(path: string): { holder: string; ageMs: number } | undefined {
  try {
    return { holder: readFileSync(path, "utf8"), ageMs: Date.now() - statSync(path).mtimeMs };
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

function isStale(path: string): boolean {
  const { holder = "", ageMs = 0 } = readLock(path) ?? {};
  return ageMs > STALE_MS || isProcessAlive(holder.split("\n")[0] ?? "") === false;
}

/** Runs under a second lock, or one of two waiters could remove the lock that the other has just acquired. */
function removeIfStale(path: string, holder: string): void {
  const guard = `${path}.break`;
  if (!isStale(path)) return;
  if (isStale(guard)) rmSync(guard, { force: true });
  if (!tryCreate(guard, holder)) return;
  if (isStale(path)) rmSync(path, { force: true });
  rmSync(guard, { force: true });
}

/** Acquires the cross-process write lock of `file`. The holder renews it, so only a dead or stalled one loses it. */
export async function lockFile(file: string): Promise<FileLock> {
  const path = `${file}.lock`;
  const holder = `${getProcessIdentity()}\n${randomUUID()}`;
  const deadline = performance.now() + WAIT_MS;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  while (!tryCreate(path, holder)) {
    if (performance.now() > deadline)
      throw new ConfigError("CONFIG_LOCK_TIMEOUT", `Timed out after ${WAIT_MS} ms waiting for the lock ${path}`);
    removeIfStale(path, holder);
    await sleep(systemClock, RETRY_MS * (1 + Math.random()));
  }

  const isHeld = (): boolean => readLock(path)?.holder === holder;
  // A failed renewal is detected by `isHeld` before the commit.
  const stopRenewing = repeat(systemClock, STALE_MS / 3, () => utimes(path, new Date(), new Date()).catch(() => {}));
  return {
    isHeld,
    release() {
      stopRenewing();
      if (isHeld()) rmSync(path, { force: true });
    },
  };
}
