import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getHeapCodeStatistics } from "node:v8";
import { watchStalls } from "./stalls.js";

const CHATS = 200;
const CONCURRENCY = 8;

const toMib = (bytes) => Math.round((bytes / 2 ** 20) * 10) / 10;

async function collectGarbage() {
  await globalThis.gc({ execution: "async" });
  globalThis.gc();
}

/** Returns the live heap in MiB without compiled code, which V8 adds and discards for thousands of turns. */
export async function measureHeapData() {
  await collectGarbage();
  const { heapUsed } = process.memoryUsage();
  const { code_and_metadata_size, bytecode_and_metadata_size } = getHeapCodeStatistics();
  return toMib(heapUsed - code_and_metadata_size - bytecode_and_metadata_size);
}

/** Runs `turns` turns, every tenth with a tool call, and then measures the process. */
export async function runSoak({ state }, chat, turns) {
  const stopWatching = watchStalls();
  const startedAt = performance.now();
  let startedCount = 0;
  async function runTurns() {
    while (startedCount < turns) {
      const turn = startedCount++;
      await chat.sendAndWait(`chat${turn % CHATS}`, turn % 10 === 0);
    }
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, runTurns));
  const stall = stopWatching();
  const turnsPerSecond = Math.round((turns * 1000) / (performance.now() - startedAt));
  await new Promise((resolve) => setTimeout(resolve, 200));
  await collectGarbage();
  const wal = statSync(join(state.resolveStateDir(), "state/oc.sqlite-wal"), { throwIfNoEntry: false });
  return {
    heapMib: toMib(process.memoryUsage().heapUsed),
    peakRssMib: toMib(process.resourceUsage().maxRSS * 1024),
    handles: readdirSync("/proc/self/fd").length + process.getActiveResourcesInfo().length,
    walMib: toMib(wal?.size ?? 0),
    stallCpuMs: stall.cpuMs,
    stallOwnMs: stall.ownMs,
    stallClockMs: stall.clockMs,
    turnsPerSecond,
  };
}
