import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import { auditDeployment, expectWritesStored, filterJournal } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { buildNamespacePrefix } from "../src/host-process.ts";
import { startModel } from "../src/model.ts";
import { createRandom, selectByRunMode } from "../src/run-mode.ts";

const getDatabasePath = ({ stateDir }) => join(stateDir, "state/oc.sqlite");
const filterUncoded = (errors) =>
  errors.filter(({ code }) => !/^[A-Z]+(_[A-Z]+)+$/.test(code) || code.startsWith("SQLITE"));

/** Creates a deployment that has processed traffic and stopped gracefully. */
async function createUsedDeployment() {
  const deployment = createDeployment({ model: await startModel() });
  const host = await deployment.launch().waitFor("running");
  await host.runCommand("startTraffic", { chats: ["a"] });
  await host.waitFor("reply").then(() => host.waitForEntries(60));
  await host.runCommand("stopTraffic");
  await auditDeployment(host, deployment.journal);
  expect(await host.kill("SIGTERM")).toBe(0);
  return deployment;
}

test("on a full disk writes fail with a code, and the host recovers once there is space", async () => {
  const deployment = createDeployment({ model: await startModel() });
  const { journal } = deployment;
  const stateDir = createTempDirectory();
  const mount = `mount -t tmpfs -o size=24m tmpfs ${stateDir}; cp ${deployment.stateDir}/openclaw.json ${stateDir}`;
  const host = await deployment.launch({ stateDir, wrapper: buildNamespacePrefix("m", mount) }).waitFor("running");
  const ballast = `/proc/${host.child.pid}/root${stateDir}/ballast`;
  await host.runCommand("startTraffic", { chats: ["a", "b"] });
  await host.waitFor("reply");

  expect(() => writeFileSync(ballast, Buffer.alloc(24 * 2 ** 20))).toThrow(/ENOSPC/);
  const getFailedActions = () => new Set(filterJournal(journal, "failed").map(({ action }) => action));
  await expect
    .poll(() => [...getFailedActions()])
    .toEqual(expect.arrayContaining(["keyed", "syncKeyed", "blob", "flow", "config"]));
  rmSync(ballast);
  await host.runCommand("stopTraffic");

  const startedAt = performance.now();
  for (const write of ["keyed", "blob", "flow", "config"]) await host.runCommand(write);
  expect(performance.now() - startedAt).toBeLessThan(10_000);
  await auditDeployment(host, journal);
  const failures = filterJournal(journal, "failed");
  expect(filterUncoded(failures)).toEqual([]);
  expect(failures.filter(({ message }) => !/space/.test(message))).toEqual([]);
  expect(filterJournal(journal, "statusReply")).toEqual([]);
});

test("a read-only state directory causes an error that names it, and is intact afterwards", async () => {
  const deployment = await createUsedDeployment();
  const host = deployment.launch({
    wrapper: buildNamespacePrefix("m", `mount --bind -o ro ${deployment.stateDir} ${deployment.stateDir}`),
  });
  expect(await host.exited).toBe(1);
  expect(host.log).toContain(getDatabasePath(deployment));
  expect(host.log).toMatch(/may write to|writable/);
  await auditDeployment(await deployment.launch().waitFor("running"), deployment.journal);
});

test("a damaged database returns coded errors or correct results, and one that cannot be opened is left untouched", async () => {
  const deployment = await createUsedDeployment();
  const path = getDatabasePath(deployment);
  const intact = readFileSync(path);
  const random = createRandom(0);
  const pageSize = intact.readUInt16BE(16);
  const overwritePages = (page, count = 1) =>
    Buffer.from(intact).fill(0xa5, page * pageSize, (page + count) * pageSize);
  const pages = intact.length / pageSize;
  const randomPages = Array.from({ length: selectByRunMode(12, 1) }, () => overwritePages(1 + random(pages - 4), 3));

  let openFailureCount = 0;
  for (const damaged of [overwritePages(0), intact.subarray(0, intact.length / 2), ...randomPages]) {
    for (const suffix of ["-wal", "-shm"]) rmSync(path + suffix, { force: true });
    writeFileSync(path, damaged);
    const host = deployment.launch({ journal: [] });
    if (!(await host.waitFor("running").catch(() => false))) {
      expect(host.log).toMatch(/oc\.sqlite.*([Mm]ove (that|the) file|[Rr]estore it from a backup)/);
      expect(readFileSync(path).equals(damaged)).toBe(true);
      openFailureCount++;
      continue;
    }
    const { stored, error } = await host.runCommand("stored", ["a"]).then(
      (stored) => ({ stored }),
      (error) => ({ error }),
    );
    if (error) {
      expect(filterUncoded([error])).toEqual([]);
      expect(error.message).toEqual(expect.stringMatching(/backup/));
    }
    // SQLite has no checksums, so damage to the last page of a payload changes its bytes unnoticed.
    else
      expectWritesStored(
        deployment.journal.filter(({ kind }) => kind !== "blob"),
        stored,
      );
    expect(await host.kill("SIGTERM")).toBe(0);
  }
  expect(openFailureCount).toBeGreaterThanOrEqual(2);
});
