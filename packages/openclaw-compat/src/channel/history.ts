// Buffers group messages that did not address the bot, as context for the next message that does.
import { pruneMapToMaxSize } from "../util/collections.ts";

export const DEFAULT_GROUP_HISTORY_LIMIT = 50;
const MAX_CHATS = 1000;

interface HistoryParams<Entry> {
  historyMap: Map<string, Entry[]>;
  historyKey: string;
  limit: number;
}

const getPendingEntries = <Entry>({ historyMap, historyKey, limit }: HistoryParams<Entry>): Entry[] =>
  limit > 0 ? (historyMap.get(historyKey) ?? []).slice(-limit) : [];

export function recordPendingHistoryEntryIfEnabled<Entry>(
  params: HistoryParams<Entry> & { entry?: Entry | null },
): Entry[] {
  const { historyMap, historyKey, limit, entry } = params;
  if (!entry || limit <= 0) return [];
  const entries = [...getPendingEntries(params), entry].slice(-limit);
  // Reinserting the key makes pruning evict the least recently active chat.
  historyMap.delete(historyKey);
  pruneMapToMaxSize(historyMap.set(historyKey, entries), MAX_CHATS);
  return entries;
}

type HistoryFormat<Entry> = { currentMessage: string; formatEntry(entry: Entry): string; lineBreak?: string };

export function buildHistoryContext({
  historyText,
  currentMessage,
  lineBreak = "\n",
}: {
  historyText: string;
  currentMessage: string;
  lineBreak?: string;
}): string {
  return historyText.trim()
    ? ["[Earlier in this chat]", historyText, "", "[The message to answer]", currentMessage].join(lineBreak)
    : currentMessage;
}

/** By default the last of `entries` is omitted, because it is the current message. */
export function buildHistoryContextFromEntries<Entry>({
  entries,
  excludeLast = true,
  ...format
}: HistoryFormat<Entry> & { entries: Entry[]; excludeLast?: boolean }): string {
  const lines = (excludeLast ? entries.slice(0, -1) : entries).map((entry) => format.formatEntry(entry));
  return buildHistoryContext({ ...format, historyText: lines.join(format.lineBreak ?? "\n") });
}

export function buildPendingHistoryContextFromMap<Entry>(params: HistoryParams<Entry> & HistoryFormat<Entry>): string {
  return buildHistoryContextFromEntries({ ...params, entries: getPendingEntries(params), excludeLast: false });
}

export const buildInboundHistoryFromEntries = <Entry>({
  entries,
  limit,
}: {
  entries: Entry[];
  limit: number;
}): Entry[] | undefined => (limit > 0 ? entries.slice(-limit) : undefined);

/** Records the entry's text. Its attachments are not downloaded, because the model receives only the text of history. */
async function recordWithMedia<Entry>(
  params: HistoryParams<Entry> & { entry?: Entry | null; shouldRecord?(): boolean },
): Promise<Entry[]> {
  return params.shouldRecord?.() === false ? [] : recordPendingHistoryEntryIfEnabled(params);
}

/** Records a group message that the channel dropped, if its preflight asks for that. */
export async function recordDroppedChannelInboundHistory(params: {
  input: { id: string; timestamp?: number; rawText: string };
  preflight: {
    message?: { senderLabel?: string; bodyForAgent?: string };
    history?: Omit<HistoryParams<object>, "historyKey"> & { key: string; recordOnDrop?: boolean };
  };
}): Promise<void> {
  const { id: messageId, timestamp, rawText } = params.input;
  const { history, message } = params.preflight;
  const entry = {
    sender: message?.senderLabel ?? "unknown",
    body: message?.bodyForAgent ?? rawText,
    timestamp,
    messageId,
  };
  if (history?.recordOnDrop) await recordWithMedia({ ...history, historyKey: history.key, entry });
}

export function clearHistoryEntriesIfEnabled({ historyMap, historyKey }: HistoryParams<unknown>): void {
  historyMap.delete(historyKey);
}

export function createChannelHistoryWindow<Entry>({ historyMap }: Pick<HistoryParams<Entry>, "historyMap">) {
  const bindHistoryMap =
    <Params, Result>(operation: (params: Params) => Result) =>
    (params: Omit<Params, "historyMap">): Result =>
      operation({ ...params, historyMap } as Params);
  return {
    record: bindHistoryMap(recordPendingHistoryEntryIfEnabled<Entry>),
    recordWithMedia: bindHistoryMap(recordWithMedia<Entry>),
    buildPendingContext: bindHistoryMap(buildPendingHistoryContextFromMap<Entry>),
    buildInboundHistory: bindHistoryMap(getPendingEntries<Entry>),
    clear: bindHistoryMap(clearHistoryEntriesIfEnabled),
  };
}
