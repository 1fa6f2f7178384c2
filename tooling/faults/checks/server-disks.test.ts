import { dirname } from "node:path";
import { connectPostgres, hasPostgres, startPostgres } from "@oc/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";
import { set } from "../../../packages/db/test/counters.ts";
import { auditDeployment, filterJournal } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { buildNamespacePrefix } from "../src/host-process.ts";
import { startModel } from "../src/model.ts";
import { selectByRunMode } from "../src/run-mode.ts";

const SMALL_DISK = "mkdir disk; mount -t tmpfs -o size=16m,uid=$(stat -c %u data) tmpfs disk";

/** Starts a host with traffic, on a server whose tables, but not its write-ahead log, are on a small disk. */
async function startOnSmallDisk() {
  const server = await startPostgres(buildNamespacePrefix("m", SMALL_DISK));
  onTestFinished(server.destroy);
  const { sql, open } = await connectPostgres(server.url);
  const [{ data_directory }] = await sql("show data_directory");
  await sql(`create tablespace small location '${dirname(data_directory)}/disk'`);
  await sql("alter database postgres set default_tablespace = small");
  const deployment = createDeployment({ model: await startModel(), location: server.url });
  const host = await deployment.launch({ env: { PROBE_RETRY_MS: "1000" } }).waitFor("running");
  await host.runCommand("startTraffic", { chats: ["a", "b"], without: ["config"] });
  await host.waitFor("reply");
  return { sql, open, host, journal: deployment.journal };
}

/** Stores wrap the driver's code in their own, so the driver is also called directly. */
async function expectWriteFailures({ journal, open }, code) {
  const getFailedActions = () => [...new Set(filterJournal(journal, "failed").map(({ action }) => action))];
  await expect.poll(getFailedActions).toEqual(expect.arrayContaining(["keyed", "syncKeyed", "blob", "flow"]));
  await expect(open().run(set("n", 1))).rejects.toMatchObject({ code });
}

async function expectRecovery({ host, journal }, advice) {
  await host.runCommand("stopTraffic");
  // A connection that was opened before the repair may fail once more.
  for (const write of ["keyed", "blob", "flow"])
    await expect.poll(() => host.runCommand(write).then(() => true)).toBe(true);
  await auditDeployment(host, journal, 100_000);
  const failures = filterJournal(journal, "failed");
  expect(failures.filter(({ code, message }) => !/^[A-Z_]+$/.test(code) || !advice.test(message))).toEqual([]);
  expect(filterJournal(journal, "statusReply"), host.log).toEqual([]);
}

describe.skipIf(!hasPostgres)("PostgreSQL", () => {
  test("with a full disk fails writes with a code, and the host recovers once there is space", async () => {
    const run = await startOnSmallDisk();
    await run.sql("create table ballast (n int) tablespace small");
    await expect(run.sql("insert into ballast select generate_series(1, 1000000)")).rejects.toThrow(/No space/);
    await expectWriteFailures(run, "DB_FULL");
    await run.sql("drop table ballast");
    await expectRecovery(run, /Free some disk space/);
  });

  // Skipped in the short mode: it waits for the leases that could not be released.
  test.runIf(selectByRunMode(true, false))(
    "that turns read-only fails writes with a code, and the host recovers once it accepts them",
    async () => {
      const run = await startOnSmallDisk();
      async function setReadOnly(value) {
        await run.sql(`alter system set default_transaction_read_only = ${value}`);
        await run.sql("select pg_reload_conf()");
      }
      await setReadOnly("on");
      await expectWriteFailures(run, "DB_UNAVAILABLE");
      await setReadOnly("off");
      await expectRecovery(run, /may be written to/);
    },
  );
});
