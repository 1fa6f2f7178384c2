import { globSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createTempDirectory, describeEngines, hasPostgres, postgres, reportMissingExecutable } from "@oc/test-kit";
import { describe, expect, test } from "vitest";
import { auditDeployment, filterJournal } from "../src/audit.ts";
import { startCluster } from "../src/cluster.ts";
import { createDeployment } from "../src/deployment.ts";
import { startModel } from "../src/model.ts";
import { selectByRunMode } from "../src/run-mode.ts";

const [library] = globSync("/usr/lib/*/faketime/libfaketimeMT.so.1");
if (!library) reportMissingExecutable("libfaketime", "apt-get install libfaketime");

/** Sets the wall clock of one process, SQLite included. Its monotonic clock is unaffected, as with a real change. */
function createSettableClock(offset) {
  const file = join(createTempDirectory({ offset }), "offset");
  return {
    env: {
      LD_PRELOAD: library,
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_NO_CACHE: "1",
      DONT_FAKE_MONOTONIC: "1",
      NO_FAKE_STAT: "1",
    },
    set(next) {
      writeFileSync(`${file}.next`, next);
      renameSync(`${file}.next`, file);
    },
  };
}

describe.skipIf(!library)("clocks", () => {
  describeEngines((engine) => {
    test("jumps forwards and backwards during traffic lose nothing, and keep each chat in order", async () => {
      const model = await startModel();
      model.onRequest = () => sleep(20);
      const deployment = createDeployment({ model, location: (await engine.create()).location });
      const { journal } = deployment;
      const clock = createSettableClock("+0");
      const host = await deployment.launch({ env: clock.env }).waitFor("running");
      await host.runCommand("startTraffic", { chats: ["a", "b"] });
      for (const offset of selectByRunMode(["-1h", "+2d", "-1y", "+1y", "+0"], ["+2d", "-1y"])) {
        await host.waitFor("reply").then(() => host.waitForEntries(100));
        clock.set(offset);
      }
      await host.waitForEntries(100);
      expect(new Date(await host.runCommand("now")).getFullYear()).toBe(
        new Date().getFullYear() - selectByRunMode(0, 1),
      );
      await host.runCommand("stopTraffic");
      await auditDeployment(host, journal);
      expect([...filterJournal(journal, "failed"), ...filterJournal(journal, "statusReply")]).toEqual([]);
    });

    test("a host that restarts with its clock set back takes over the previous host's claims", async () => {
      const deployment = createDeployment({ model: await startModel(), location: (await engine.create()).location });
      const first = await deployment.launch({ env: { PROBE_STALL: "adoption" } }).waitFor("running");
      await first.runCommand("sendMessage", "a");
      await first.waitFor("stalled");
      await first.kill();
      await auditDeployment(
        await deployment.launch({ env: createSettableClock("-1d").env }).waitFor("running"),
        deployment.journal,
        20_000,
      );
    });
  });

  test.skipIf(!hasPostgres)("machines whose clocks are hours apart share a queue", async () => {
    const offsets = { slow: "-3h", fast: "+3h" };
    const { location } = await postgres.create();
    const cluster = await startCluster(
      location,
      Object.keys(offsets),
      (name) => createSettableClock(offsets[name]).env,
    );
    const { model, hosts, journal } = cluster;
    // Longer than the interval of a drain's search for dead owners, while a claimed message waits behind it.
    const slowTurn = sleep(selectByRunMode(12_000, 6000));
    model.onRequest = () => slowTurn;
    for (let turn = 0; turn < 12; turn++) await hosts[turn % 2].runCommand("sendMessage", `chat${turn % 3}`, true);
    await auditDeployment(hosts[0], journal);
    expect(filterJournal(journal, "reply")).toHaveLength(filterJournal(journal, "accepted").length);
    expect(filterJournal(journal, "retry")).toEqual([]);
  });
});
