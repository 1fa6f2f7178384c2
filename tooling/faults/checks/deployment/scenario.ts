// Runs chats that compact, scheduled turns, an MCP server and approvals at once, and injects each kind of fault.
import { join } from "node:path";
import { openSqlite } from "@oc/db";
import { openPostgres } from "@oc/db-postgres";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { auditDeployment, filterJournal } from "../../src/audit.ts";
import { selectByRunMode } from "../../src/run-mode.ts";
import { injectChannelOutage, injectRateLimit, restartDatabase, restartHosts } from "./faults.ts";
import { expectHeapsFlat, sampleHeaps } from "./heap.ts";
import { startHosts } from "./hosts.ts";
import { expectJobsStartedOnce, startJobs } from "./jobs.ts";
import { WAIT_TIMEOUT_MS } from "./timing.ts";
import { startChats, startOperator } from "./users.ts";

export const SCENARIO_TIMEOUT_MS = selectByRunMode(1_200_000, 400_000);
const FAULT_ROUND_COUNT = selectByRunMode(2, 1);
/** Outlasts a reply's first retry, so that later replies are stored behind it. */
const LONG_OUTAGE_MS = 60_000;
const EXPECTED_NOTICE = /^(Approv|Denied|The approval|An earlier reply is delayed)/;

function expectToolsRanOnce({ journal, listMcpCallIds }, allowedIds) {
  const mcpCallIds = listMcpCallIds();
  const toolCallIds = [...mcpCallIds, ...filterJournal(journal, "tool").map(({ id }) => id)];
  expect(toolCallIds, "tools that ran twice").toEqual([...new Set(toolCallIds)]);
  const unapprovedIds = mcpCallIds.filter((id) => !id.startsWith("job") && !allowedIds.has(id));
  expect(unapprovedIds, "MCP calls without an approval").toEqual([]);
  return toolCallIds.length;
}

/**
 * Runs `hostCount` hosts on the PostgreSQL `server`, or on SQLite without one. `channel` writes the entries `accepted`,
 * `reply`, `statusReply` and `rejectedSend` to `journal`: see `createProbeChannel` for its members.
 */
export async function runScenario({ hostCount, server, journal, channel }) {
  const cluster = await startHosts({ hostCount, location: server?.url, journal, channel });
  const { hosts, countEntries, waitForEntries } = cluster;
  onTestFailed(() => console.log(hosts.map(({ name, log }) => `The log of ${name}:\n${log}`).join("\n")));
  const db = server ? openPostgres(server.url) : openSqlite(join(hosts[0].stateDir, "state/oc.sqlite"));
  onTestFinished(() => db.close());
  const stopChats = startChats(cluster);
  const allowedIds = startOperator(cluster);
  const jobs = startJobs(db, channel);

  const faultRound = [
    injectRateLimit,
    injectChannelOutage,
    ...(server ? [() => restartDatabase(server)] : []),
    restartHosts,
  ];
  const faults = [
    ...selectByRunMode([() => injectChannelOutage(cluster, LONG_OUTAGE_MS)], []),
    ...Array(FAULT_ROUND_COUNT).fill(faultRound).flat(),
  ];
  for (const injectFault of faults) {
    await waitForEntries("reply", 5);
    await injectFault(cluster);
  }
  const heapSamples = await sampleHeaps(cluster);
  await Promise.all([jobs.stopJobs(), stopChats(), ...hosts.map((host) => host.runCommand("stopTraffic"))]);

  await auditDeployment(hosts[0], journal, WAIT_TIMEOUT_MS, channel);
  await expectJobsStartedOnce(jobs, journal);
  const toolCalls = expectToolsRanOnce(cluster, allowedIds);
  const counts = Object.fromEntries(["accepted", "jobStarted", "compacted"].map((kind) => [kind, countEntries(kind)]));
  console.log(JSON.stringify({ ...counts, toolCalls, allowed: allowedIds.size, heapSamples }));
  expect(filterJournal(journal, "statusReply").filter(({ text }) => !EXPECTED_NOTICE.test(text))).toEqual([]);
  expectHeapsFlat(heapSamples);
}
