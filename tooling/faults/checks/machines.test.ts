import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { hasPostgres, postgres } from "@oc/test-kit";
import { describe, expect, test } from "vitest";
import { auditDeployment, filterJournal, listUnrepliedIds } from "../src/audit.ts";
import { CLAIM_LEASE_MS, startCluster } from "../src/cluster.ts";

/** As in docs/several-hosts.md: a lease, the polling intervals, and a frozen host's open transaction. */
const TAKEOVER_MS = Math.max(CLAIM_LEASE_MS, 30_000) + 10_000 + 15_000;

/** Records each pair of concurrent model requests for one chat. */
function watchOverlaps(model, journal) {
  const activeRequests = new Map();
  const overlaps = [];
  model.onRequest = async (id) => {
    if (id === "summary") return;
    const chat = journal.findLast((entry) => entry.kind === "accepted" && entry.id === id)?.chat ?? id;
    if (activeRequests.has(chat)) overlaps.push([activeRequests.get(chat), id]);
    activeRequests.set(chat, id);
    await sleep(40);
    activeRequests.delete(chat);
  };
  return overlaps;
}

/** Resolves, with the message ids by host, once each of these hosts waits for the model. They block until `release`. */
async function blockHostsInTurns(model, journal, names) {
  const caught = {};
  const barrier = Promise.withResolvers();
  const previousHandler = model.onRequest;
  model.onRequest = (id) => {
    const host = journal.findLast((entry) => entry.kind === "adopted" && entry.id === id)?.host;
    if (!names.includes(host) || caught[host]) return previousHandler(id);
    caught[host] = id;
    return barrier.promise;
  };
  await expect.poll(() => Object.keys(caught)).toHaveLength(names.length);
  return { caught, release: barrier.resolve };
}

describe.skipIf(!hasPostgres)("three machines on one PostgreSQL database", () => {
  test("one is killed and one frozen: the third takes over, and the resumed one has lost its locks", async () => {
    const cluster = await startCluster((await postgres.create()).location, ["killed", "frozen", "survivor"]);
    const { model, journal, hosts, startTraffic, replies } = cluster;
    const [killed, frozen, survivor] = hosts;
    const overlaps = watchOverlaps(model, journal);
    await frozen.runCommand("takeLocks");
    expect(await frozen.runCommand("useLocks")).toEqual(["done", "done"]);
    await startTraffic("");
    await replies(60);
    await expect.poll(() => new Set(filterJournal(journal, "reply").map(({ host }) => host)).size).toBe(3);

    const { caught, release } = await blockHostsInTurns(model, journal, ["killed", "frozen"]);
    frozen.child.kill("SIGSTOP");
    await killed.kill();
    release();
    const failedAt = performance.now();
    const getElapsedSeconds = () => ((performance.now() - failedAt) / 1000).toFixed(1);
    await survivor.runCommand("stopTraffic");
    await survivor.runCommand("takeLocks");
    const locksAfter = getElapsedSeconds();
    await expect.poll(() => listUnrepliedIds(journal), { timeout: TAKEOVER_MS, interval: 200 }).toEqual([]);
    console.log(
      `Locks were taken over after ${locksAfter} s, and every message was answered after ${getElapsedSeconds()} s`,
    );
    expect(performance.now() - failedAt).toBeLessThan(TAKEOVER_MS);

    frozen.child.kill("SIGCONT");
    expect(await frozen.runCommand("useLocks")).toEqual(["PLUGIN_STATE_LEASE_LOST", "PLUGIN_STATE_LEASE_LOST"]);
    expect(await survivor.runCommand("useLocks")).toEqual(["done", "done"]);
    expect(await survivor.runCommand("lockedWrites")).toEqual(["frozen", "survivor"]);
    await replies(10);
    await frozen.runCommand("stopTraffic");
    await auditDeployment(frozen, journal);
    for (const id of Object.values(caught)) {
      const replies = filterJournal(journal, "reply").filter((entry) => entry.id === id);
      expect(replies, "replies to a turn that was in flight").toMatchObject([{ host: "survivor" }]);
    }
    const local = hosts.flatMap(({ stateDir }) => readdirSync(stateDir));
    expect(
      local.filter((name) => !/^(openclaw\.json|logs|workspace)$/.test(name)),
      "state in local files",
    ).toEqual([]);
    expect(overlaps).toEqual([]);
    expect(filterJournal(journal, "statusReply"), frozen.log).toEqual([]);
  });
});
