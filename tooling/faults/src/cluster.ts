import { expect } from "vitest";
import { filterJournal } from "./audit.ts";
import { createDeployment } from "./deployment.ts";
import { buildNamespacePrefix, type HostProcess, type JournalEntry } from "./host-process.ts";
import { type Model, startModel } from "./model.ts";
import { selectByRunMode } from "./run-mode.ts";

/** The full mode uses the default. */
export const CLAIM_LEASE_MS: number = selectByRunMode(60_000, 15_000);

export interface Cluster {
  model: Model;
  journal: JournalEntry[];
  hosts: HostProcess[];
  /** Each host accepts messages for three separate chats, to which any host may reply. */
  startTraffic(label: string): Promise<unknown>;
  /** Waits for `count` more replies. */
  replies(count: number): Promise<void>;
}

/** Starts hosts that share only a database. Their host names differ, so none can inspect another's process. */
export async function startCluster(
  location: string,
  names: string[],
  getEnv: (name: string) => Record<string, string> = () => ({}),
): Promise<Cluster> {
  const model = await startModel();
  const journal: JournalEntry[] = [];
  const launchHost = (name: string): HostProcess =>
    createDeployment({ model, location, journal }).launch({
      name,
      wrapper: buildNamespacePrefix("u", `hostname ${name}`),
      env: { PROBE_CLAIM_MS: `${CLAIM_LEASE_MS}`, ...getEnv(name) },
    });
  const hosts = await Promise.all(names.map((name) => launchHost(name).waitFor("running")));
  const countReplies = (): number => filterJournal(journal, "reply").length;

  return {
    model,
    journal,
    hosts,
    startTraffic: (label) =>
      Promise.all(
        hosts.map((host, index) => {
          const chats = ["a", "b", "c"].map((chat) => `${label}${chat}${index}`);
          return host.runCommand("startTraffic", { chats, pauseMs: 100, without: ["config"] });
        }),
      ),
    replies: (count) => expect.poll(countReplies).toBeGreaterThanOrEqual(countReplies() + count),
  };
}
