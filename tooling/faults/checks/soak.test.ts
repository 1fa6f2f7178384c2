import { hasPostgres, postgres, sqlite } from "@oc/test-kit";
import { expect, test } from "vitest";
import { STALL_LIMIT_MS } from "../probe-plugin/stalls.js";
import { filterJournal } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { startModel } from "../src/model.ts";
import { selectByRunMode } from "../src/run-mode.ts";

/** By default, V8 sizes its heap by the machine's memory. */
const DEFAULT_HEAP = { heap: "default heap", flags: [], residentMib: 1024 };
const SMALL_HEAP = {
  heap: "small heap",
  flags: ["--max-semi-space-size=8", "--max-old-space-size=256"],
  residentMib: 400,
};
const RUNS = selectByRunMode(
  [
    { engine: sqlite, batchCount: 10, turns: 10_000, ...DEFAULT_HEAP },
    ...(hasPostgres ? [{ engine: postgres, batchCount: 10, turns: 10_000, ...DEFAULT_HEAP }] : []),
    { engine: sqlite, batchCount: 5, turns: 10_000, ...SMALL_HEAP },
  ],
  [{ engine: sqlite, batchCount: 4, turns: 300, ...SMALL_HEAP }],
);

test.for(RUNS)(
  "$engine.name, $heap: $batchCount times $turns turns leave heap, handles and WAL flat",
  { timeout: 3_600_000 },
  async ({ engine, batchCount, turns, heap, flags, residentMib }) => {
    const deployment = createDeployment({ model: await startModel(), location: (await engine.create()).location });
    const host = await deployment.launch({ nodeFlags: ["--expose-gc", ...flags] }).waitFor("running");
    const printSample = (label, sample) => console.log(`${engine.name}, ${heap}, ${label}: ${JSON.stringify(sample)}`);
    printSample("the turn that loads the modules", await host.runCommand("soak", 1));
    const samples = [];
    for (let batch = 1; batch <= batchCount; batch++) {
      samples.push(await host.runCommand("soak", turns));
      printSample(`${batch * turns} turns`, samples.at(-1));
    }
    const getValues = (field, subset = samples) => subset.map((sample) => sample[field]);
    const maximums = Object.fromEntries(Object.keys(samples[0]).map((field) => [field, Math.max(...getValues(field))]));
    printSample("at most", maximums);

    // A sample includes objects that are about to be released, so a leak shows in the minimum.
    const getMinHeap = (subset) => Math.min(...getValues("heapMib", subset));
    expect(getMinHeap(samples.slice(-2))).toBeLessThan(getMinHeap(samples.slice(0, -2)) + selectByRunMode(5, 10));
    expect(maximums.peakRssMib).toBeLessThan(residentMib);
    expect(maximums.handles).toBeLessThan(samples[0].handles + 10);
    expect(maximums.walMib).toBeLessThan(16);
    // Own time includes waits for the disk and for locks. It excludes only the time that other processes had the core.
    expect(maximums.stallOwnMs).toBeLessThanOrEqual(STALL_LIMIT_MS);
    expect(filterJournal(deployment.journal, "tool")).toHaveLength(1 + (batchCount * turns) / 10);
    expect(filterJournal(deployment.journal, "statusReply")).toEqual([]);
  },
);
