import { setTimeout as sleep } from "node:timers/promises";
import { selectByRunMode } from "../../src/run-mode.ts";
import { pollValue } from "./timing.ts";

const KILL_INTERVAL_MS = selectByRunMode(4000, 1000);

/** Rejects five model requests, which is less than one call's retries. */
export async function injectRateLimit({ model }) {
  let remainingCount = 5;
  model.isRateLimited = () => remainingCount-- > 0;
  await pollValue(() => remainingCount).toBeLessThan(0);
}

/** Rejects at least eight sends, and every send for `durationMs`. */
export async function injectChannelOutage({ channel, waitForEntries }, durationMs = 0) {
  channel.setOutage(true);
  await Promise.all([waitForEntries("rejectedSend", 8), sleep(durationMs)]);
  channel.setOutage(false);
}

export async function restartDatabase(server) {
  await server.stop();
  await sleep(1000);
  await server.start();
}

export async function restartHosts({ hosts, launchHost }) {
  async function restartHost(index) {
    await sleep(index * KILL_INTERVAL_MS);
    await hosts[index].kill();
    await launchHost(index);
  }
  await Promise.all(hosts.keys().map(restartHost));
}
