import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { createTempDirectory, runNode } from "@oc/test-kit";
import { expect, test } from "vitest";

test("input just past each limit is rejected quickly, with a short coded error, under a cap on memory", async () => {
  const script = join(import.meta.dirname, "../scripts/exceed-limits.ts");
  const { code, stdout, stderr } = await runNode(["--max-old-space-size=384", script, createTempDirectory()]);
  expect(code).toBe(0);
  expect(stderr).toBe("");
  const { outcomes, stored, peakMib } = JSON.parse(stdout);
  console.log(
    `${outcomes.length} limits, ${Math.max(...outcomes.map(({ cpuMs }) => cpuMs))} ms at most, ${peakMib} MiB`,
  );
  expect(outcomes.filter(({ code, message, cpuMs }) => !code || message.length > 500 || cpuMs > 2000)).toEqual([]);
  expect(stored).toEqual([]);
  expect(peakMib).toBeLessThan(768);
});

const DEFAULT_CAPS = { maxHeapMib: 384, maxPeakMib: 1024, maxCpuMs: 6000 };
/** An imported event of 128 MiB is in the heap as a row, as an object and as JSON. */
const IMPORT_CAPS = { maxHeapMib: 512, maxPeakMib: 2048, maxCpuMs: 15_000 };
const topics = readdirSync(join(import.meta.dirname, "../scripts/boundaries")).map((name) => basename(name, ".ts"));

test.for(topics)("%s: input at each limit takes effect, and no input past it, under a cap on memory", async (topic) => {
  const script = join(import.meta.dirname, "../scripts/probe-boundaries.ts");
  const { maxHeapMib, maxPeakMib, maxCpuMs } = topic === "import" ? IMPORT_CAPS : DEFAULT_CAPS;
  const { code, stdout, stderr } = await runNode([
    `--max-old-space-size=${maxHeapMib}`,
    script,
    topic,
    createTempDirectory(),
  ]);
  expect(stderr).toBe("");
  expect(code).toBe(0);
  const { attempts, peakMib } = JSON.parse(stdout);
  console.log(
    `${attempts.length / 2} limits, ${Math.max(...attempts.map(({ cpuMs }) => cpuMs))} ms at most, ${peakMib} MiB`,
  );
  expect(attempts.filter(({ outcome, expected }) => outcome !== expected)).toEqual([]);
  expect(attempts.filter(({ cpuMs }) => cpuMs > maxCpuMs)).toEqual([]);
  expect(peakMib).toBeLessThan(maxPeakMib);
});
