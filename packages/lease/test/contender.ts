// A competing process. `race` acquires the lease repeatedly and logs each acquisition; `hold` never releases it.
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { createLeases } from "@oc/lease";
import { openDatabase } from "@oc/test-kit/open";

const [mode, location, log] = process.argv.slice(2);
const db = openDatabase(location);
const leases = createLeases({ db });

if (mode === "hold") {
  await leases.acquire("test/lock", { leaseMs: 600_000 });
  console.log("held");
  await setTimeout(600_000);
}

// No process stops until all four have acquired the lease five times, so a starved process times out.
function haveAllAcquired() {
  const linesByProcess = Object.values(
    Object.groupBy(readFileSync(log, "utf8").match(/in \d+/g) ?? [], (line) => line),
  );
  return linesByProcess.filter((lines) => lines.length >= 5).length === 4;
}

async function acquireRepeatedly() {
  while (!haveAllAcquired()) {
    await leases.withLock("test/lock", { waitMs: 15_000 }, async () => {
      appendFileSync(log, `in ${process.pid}\n`);
      await setTimeout(5);
      appendFileSync(log, `out ${process.pid}\n`);
    });
  }
}
await Promise.all([acquireRepeatedly(), acquireRepeatedly()]);
await db.close();
