import { hostname } from "node:os";
import { getErrorMessage, InFlight, type Logger, lazy, repeat, systemClock } from "@oc/core";
import type { Runtime } from "@oc/runtime";
import manifest from "../../package.json" with { type: "json" };
import type { ChannelAccounts } from "../lifecycle/channel-accounts.ts";
import { type HostStatus, openStatusStore, STATUS_TTL_MS } from "./status-store.ts";

const SAMPLE_INTERVAL_MS = 1000;
const MAX_LISTED_TURNS = 100;
const MAX_ERROR_LENGTH = 200;

interface StatusPublisherDeps {
  runtime: Pick<Runtime, "agent" | "config" | "database" | "gateway">;
  accounts: Pick<ChannelAccounts, "status">;
  logger: Logger;
}

function sampleStatus({
  runtime,
  accounts,
}: StatusPublisherDeps): Pick<HostStatus, "gatewayPort" | "channels" | "turnCount" | "turns"> {
  const turns = runtime.agent.listRunningTurns();
  const channels = accounts.status().map(({ channel, accountId, running, connected, lastError }) => ({
    channel,
    accountId,
    running,
    connected,
    lastError: lastError
      ? runtime.config.redactor.redactText(getErrorMessage(lastError)).slice(0, MAX_ERROR_LENGTH)
      : undefined,
  }));
  return {
    gatewayPort: runtime.gateway.port(),
    channels,
    turnCount: turns.length,
    turns: turns.slice(0, MAX_LISTED_TURNS),
  };
}

/**
 * Stores this host's status for `oc status` when it has changed, and before it expires. Returns the function that stops
 * and deletes the record. Other processes judge its age, so it always uses the system clock.
 */
export function startStatusPublisher(deps: StatusPublisherDeps): () => Promise<void> {
  const getKey = lazy(() => crypto.randomUUID());
  const identity = { hostname: hostname(), pid: process.pid, version: manifest.version, startedAt: Date.now() };
  const getStore = lazy(() => openStatusStore(deps.runtime.database));
  const writes = new InFlight();
  let published: { json: string; at: number } | undefined;
  const logFailure = (error: unknown): void =>
    deps.logger.warn(`Cannot store the host's status: ${getErrorMessage(error)}`);

  async function publishStatus(): Promise<void> {
    const json = JSON.stringify(sampleStatus(deps));
    if (json === published?.json && performance.now() - published.at < STATUS_TTL_MS / 3) return;
    published = { json, at: performance.now() };
    await getStore().register(getKey(), { ...identity, ...JSON.parse(json), updatedAt: Date.now() });
  }

  const stopSampling = repeat(systemClock, SAMPLE_INTERVAL_MS, () => writes.track(publishStatus().catch(logFailure)));
  return async () => {
    stopSampling();
    await writes.idle();
    if (published) await getStore().delete(getKey()).catch(logFailure).finally(getStore().close);
  };
}
