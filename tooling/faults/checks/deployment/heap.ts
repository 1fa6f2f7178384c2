import { expect } from "vitest";
import { filterJournal } from "../../src/audit.ts";
import { selectByRunMode } from "../../src/run-mode.ts";
import { injectChannelOutage, injectRateLimit } from "./faults.ts";
import { pollValue } from "./timing.ts";

const SAMPLE_COUNT = selectByRunMode(6, 3);
/** For each host. */
const REPLIES_PER_SAMPLE = selectByRunMode(250, 3);
/** Bounded caches of sessions and message ids take about 2 MiB of it in the full mode. */
const GROWTH_LIMIT_MIB = 4;
const MAX_WARM_UP_TURNS = 20;

/**
 * Makes `host` load the modules that it imports on first use, which take over 20 MiB. Any host may claim a queued
 * message, so these turns bypass the queue.
 */
async function warmUpHost({ journal, channel, listMcpCallIds }, host) {
  const listOwnEntries = (kind) => filterJournal(journal, kind).filter((entry) => entry.host === host.name);
  const idPrefix = `warm-${host.name}.`;
  const isWarm = () => listOwnEntries("compacted").length > 0 && listMcpCallIds().some((id) => id.startsWith(idPrefix));
  for (let turn = 0; turn < MAX_WARM_UP_TURNS && !isWarm(); turn++)
    await host.runCommand("runLocalTurn", `warm-${host.name}`, idPrefix + turn);
  expect(isWarm(), `${host.name} has compacted and called the MCP tool`).toBe(true);
  await pollValue(() => listOwnEntries("sent").map(({ channelId }) => channelId)).toContain(channel.id);
}

/** Returns each host's heap samples in MiB. A kill resets the heap, so only the other faults are injected. */
export async function sampleHeaps(cluster) {
  const { hosts, waitForEntries } = cluster;
  await Promise.all(hosts.map((host) => warmUpHost(cluster, host)));
  const samplesByHost = hosts.map(() => []);
  for (let sample = 0; sample < SAMPLE_COUNT; sample++) {
    await injectRateLimit(cluster);
    if (selectByRunMode(true, false)) await injectChannelOutage(cluster);
    await waitForEntries("reply", REPLIES_PER_SAMPLE * hosts.length);
    await Promise.all(
      hosts.map(async (host, index) => samplesByHost[index].push(await host.runCommand("measureHeapData"))),
    );
  }
  return samplesByHost;
}

/**
 * A leak grows in every interval. The largest step is excluded, because a host imports more modules whenever it first
 * wins a job or an `/approve`, which the test cannot choose.
 */
export function expectHeapsFlat(samplesByHost) {
  for (const samples of samplesByHost) {
    const steps = samples.slice(1).map((sample, index) => sample - samples[index]);
    const growthMib = samples.at(-1) - samples[0] - Math.max(...steps);
    expect(growthMib, `the growth of the heap samples ${samples}`).toBeLessThan(GROWTH_LIMIT_MIB);
  }
}
