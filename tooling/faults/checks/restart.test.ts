import { setTimeout as sleep } from "node:timers/promises";
import { hasPostgres, startPostgres } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { auditDeployment, filterJournal } from "../src/audit.ts";
import { startCluster } from "../src/cluster.ts";
import { selectByRunMode } from "../src/run-mode.ts";

test.skipIf(!hasPostgres)("PostgreSQL restarts under load: calls fail with a code, and all recovers", async () => {
  const server = await startPostgres();
  onTestFinished(server.destroy);
  const { journal, hosts, replies, startTraffic } = await startCluster(server.url, ["first", "second"]);
  for (let restart = 0; restart < selectByRunMode(3, 1); restart++) {
    await startTraffic(`${restart}`);
    await replies(20);
    await server.stop();
    await sleep(1500);
    await server.start();
    await replies(1);
    // stopTraffic waits for every call in progress, so none has hung.
    await Promise.all(hosts.map((host) => host.runCommand("stopTraffic")));
  }

  await auditDeployment(hosts[0], journal, 100_000);
  const failures = filterJournal(journal, "failed");
  expect(failures.length).toBeGreaterThan(0);
  expect(failures.filter(({ code, ms }) => !/^[A-Z_]+$/.test(code) || ms > 15_000)).toEqual([]);
  expect(filterJournal(journal, "statusReply")).toEqual([]);
});
