import { expect } from "vitest";
import type { HostProcess, JournalEntry } from "./host-process.ts";

/** What the probe plugin reads from storage. A chat is a list of `user <id>`, `call <id>`, `result` and `reply <id>`. */
export interface Stored {
  keyed: string[];
  blobs: string[];
  flows: Record<string, number>;
  config: Record<string, number>;
  chats: Record<string, string[]>;
  deadLetters: unknown[];
}

/** How an audit writes to the chats of a channel, and reads them back. */
export interface Chats {
  /** Resolves to the message's id once `host` has accepted it. */
  sendMessage(host: HostProcess, chat: string, withTool: boolean): Promise<string>;
  readStored(host: HostProcess, chats: string[]): Promise<Stored>;
}

export const probeChats: Chats = {
  sendMessage: (host, chat, withTool) => host.runCommand("sendMessage", chat, withTool),
  readStored: (host, chats) => host.runCommand("stored", chats),
};

export const filterJournal = (journal: JournalEntry[], expected: string): JournalEntry[] =>
  journal.filter(({ kind }) => kind === expected);
const listIds = (journal: JournalEntry[], kind: string): string[] =>
  filterJournal(journal, kind).map(({ id }) => String(id));
const findDuplicates = (items: string[]): string[] =>
  [...Map.groupBy(items, String)].flatMap(([item, copies]) => (copies.length > 1 ? [item] : []));
const findMissing = (expected: string[], found: string[]): string[] => [
  ...new Set(expected).difference(new Set(found)),
];

/** Returns the ids of the accepted messages that have no reply yet. */
export const listUnrepliedIds = (journal: JournalEntry[]): string[] =>
  findMissing(listIds(journal, "accepted"), listIds(journal, "reply"));

export const findFirstReply = (journal: JournalEntry[], id: string): JournalEntry | undefined =>
  filterJournal(journal, "reply").find((entry) => entry.id === id);

export function expectWritesStored(journal: JournalEntry[], stored: Stored): void {
  expect(findMissing(listIds(journal, "keyed"), stored.keyed), "lost keyed writes").toEqual([]);
  expect(findMissing(listIds(journal, "blob"), stored.blobs), "lost or altered blobs").toEqual([]);
  const findStale = (kind: string, found: Record<string, number>): JournalEntry[] =>
    filterJournal(journal, kind).filter(({ id, revision }) => (found[String(id)] ?? -1) < Number(revision));
  expect(findStale("flow", stored.flows), "lost flow updates").toEqual([]);
  const declined = filterJournal(journal, "declined").filter(({ code }) => code !== "persist_failed");
  expect(declined, "flow updates that failed for a reason other than storage").toEqual([]);
  expect(findStale("config", stored.config), "lost config writes").toEqual([]);
}

function expectChatsIntact(journal: JournalEntry[], { chats, deadLetters }: Stored): void {
  expect(deadLetters, "dead letters").toEqual([]);
  expect(findDuplicates(listIds(journal, "tool")), "tools that ran twice").toEqual([]);
  for (const [chat, entries] of Map.groupBy(filterJournal(journal, "accepted"), ({ chat }) => String(chat))) {
    const lines = chats[chat] ?? [];
    const accepted = new Set(entries.map(({ id }) => `user ${id}`));
    expect(findDuplicates(lines.filter((line) => line !== "result")), `recorded twice in ${chat}`).toEqual([]);
    expect(
      lines.filter((line) => accepted.has(line)),
      `the order of ${chat}`,
    ).toEqual([...accepted]);
    // Two turns at once would put the messages of one between the call and the result of the other.
    const orphanResults = lines.filter((line, index) => line === "result" && !lines[index - 1]?.startsWith("call"));
    expect(orphanResults, `results apart from their calls in ${chat}`).toEqual([]);
  }
}

/**
 * A repeated reply may arrive at any time, so only the first of each counts. The pipes of several hosts are read in any
 * order, so `sentAt` decides.
 */
function expectRepliesInOrder(journal: JournalEntry[]): void {
  for (const [chat, entries] of Map.groupBy(journal, ({ chat }) => chat)) {
    const accepted = new Set(listIds(entries, "accepted"));
    const sortedEntries = entries.toSorted((a, b) => Number(a.sentAt ?? 0) - Number(b.sentAt ?? 0));
    const repliedIds = new Set(listIds(sortedEntries, "reply").filter((id) => accepted.has(id)));
    expect([...repliedIds], `the order of replies in ${chat}`).toEqual([...accepted]);
  }
}

/** Waits for a reply to every accepted message and to one more in each chat, then verifies the stored data. */
export async function auditDeployment(
  host: HostProcess,
  journal: JournalEntry[],
  timeout = 60_000,
  channel: Chats = probeChats,
): Promise<Stored> {
  const waitForReplies = () =>
    expect
      .poll(() => listUnrepliedIds(journal), { timeout })
      .toEqual([])
      .catch((error: Error) =>
        Promise.reject(new Error(`${error.message}: ${listUnrepliedIds(journal)}\n${host.log}`)),
      );
  await waitForReplies();
  const chats = [...new Set(filterJournal(journal, "accepted").map(({ chat }) => String(chat)))];
  for (const chat of chats) await channel.sendMessage(host, chat, false);
  await waitForReplies();
  const stored = await channel.readStored(host, chats);
  expectWritesStored(journal, stored);
  expectChatsIntact(journal, stored);
  expectRepliesInOrder(journal);
  return stored;
}
