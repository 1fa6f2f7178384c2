// Whole turns on PostgreSQL, from enqueue to delivery, with an instant model.
import { setTimeout as sleep } from "node:timers/promises";
import { startChats } from "../chats.ts";
import type { Group } from "../group.ts";
import { startLatencyProxy } from "../latency-proxy.ts";
import { getMedian } from "../measure.ts";
import { startRemoteHost } from "../remote-host.ts";

const LATENCY_MS = 20;
const CHAT_COUNT = 48;
const IDLE_QUEUE_COUNT = 50;
const IDLE_SECONDS = 10;

/** Returns the median milliseconds of a turn in an existing chat, on an otherwise idle host. */
async function timeTurn(latencyMs: number): Promise<number> {
  await using host = await startRemoteHost(await startLatencyProxy(latencyMs));
  await using chats = await startChats([host]);
  const durations: number[] = [];
  for (let turn = 0; turn < 12; turn++) {
    const startedAt = performance.now();
    await chats.runTurn(`latency-${latencyMs}`);
    durations.push(performance.now() - startedAt);
    await sleep(5 * LATENCY_MS);
  }
  return getMedian(durations.slice(4));
}

/** Returns the turns per second while each chat sends its next message after each reply. */
async function measureThroughput(hostCount: number): Promise<number> {
  const url = await startLatencyProxy(LATENCY_MS);
  await using stack = new AsyncDisposableStack();
  const hosts = [];
  while (hosts.length < hostCount) hosts.push(stack.use(await startRemoteHost(url)));
  const chats = stack.use(await startChats(hosts));
  let turnCount = 0;
  let isRunning = true;
  const conversations = Array.from({ length: CHAT_COUNT }, async (_, chat) => {
    for (; isRunning; turnCount++) await chats.runTurn(`${hostCount}-${chat}`);
  });
  while (turnCount < 2 * CHAT_COUNT) await sleep(100);
  const [firstCount, startedAt] = [turnCount, performance.now()];
  await sleep(6000);
  const throughput = ((turnCount - firstCount) * 1000) / (performance.now() - startedAt);
  isRunning = false;
  await Promise.all(conversations);
  return throughput;
}

async function countIdleStatements(): Promise<number> {
  let statementCount = 0;
  await using host = await startRemoteHost(process.env.OC_DATABASE_URL as string, () => statementCount++);
  for (let index = 0; index < IDLE_QUEUE_COUNT; index++)
    host.api.runtime.state.runChannelIngressDrain({ accountId: `idle-${index}`, dispatchClaimedEvent() {} });
  await sleep(2000);
  statementCount = 0;
  await sleep(IDLE_SECONDS * 1000);
  return statementCount / IDLE_SECONDS;
}

const POSTGRES = { requiresPostgres: true };

export default {
  usesDatabase: true,
  rows: [
    {
      ...POSTGRES,
      name: "cluster-round-trips",
      title: "PostgreSQL: sequential round trips of a whole turn",
      unit: "count",
      limit: 15,
      run: async () => ((await timeTurn(LATENCY_MS)) - (await timeTurn(0))) / LATENCY_MS,
    },
    {
      ...POSTGRES,
      name: "cluster-scaling",
      title: "PostgreSQL at 20 ms: turns per second of 3 hosts ÷ of 1, with 48 chats",
      unit: "ratio",
      minimum: 2.4,
      run: async () => (await measureThroughput(3)) / (await measureThroughput(1)),
    },
    {
      ...POSTGRES,
      name: "cluster-idle",
      title: "PostgreSQL: statements per second with 50 idle queues",
      unit: "count",
      limit: 10,
      run: countIdleStatements,
    },
  ],
} satisfies Group;
