import type { AllowlistEntry, PairingRequest, PairingStoreAdapter } from "@oc/channel";
import { SkipError } from "../errors.ts";
import type { RecordWriter } from "../record-writer.ts";
import { parseObject } from "../source/parse-json.ts";
import type { SourceDatabase } from "../source/source-database.ts";

/** The lifetime of a pairing code on both hosts. */
const REQUEST_TTL_MS = 3_600_000;

interface AllowRow {
  channel_key: string;
  account_id: string;
  entry: string;
}

interface RequestRow extends Omit<AllowRow, "entry"> {
  request_id: string;
  code: string;
  /** An ISO 8601 time. */
  created_at: string;
  meta_json: string | null;
}

const parseRequests = (stored: string): PairingRequest[] => JSON.parse(stored || "[]");

/** Adds `requests` and `allow` to a channel, and retries if a host wrote first. */
async function addToChannel(
  adapter: PairingStoreAdapter,
  channel: string,
  requests: PairingRequest[],
  allow?: AllowlistEntry,
): Promise<void> {
  for (;;) {
    const stored = await adapter.readWaiting(channel);
    if (await adapter.swapWaiting(channel, stored, JSON.stringify([...parseRequests(stored), ...requests]), allow))
      return;
  }
}

/** Imports the approved senders in their order, and the requests whose codes are still valid. */
export async function importPairing(writer: RecordWriter, source: SourceDatabase): Promise<void> {
  // Imported here, so that the package and the agent that it loads use no memory while transcripts are imported.
  const { createSqlPairingAdapter } = await import("@oc/channel");
  const adapter = createSqlPairingAdapter(writer.database);
  const allowlists = new Map<string, Promise<Set<string>>>();
  for (const row of source.select<AllowRow>("channel_pairing_allow_entries", "ORDER BY sort_order")) {
    const { channel_key: channel, account_id: accountId, entry } = row;
    await writer.importRecord("pairedSenders", `${channel}/${accountId}/${entry}`, async () => {
      if (entry.trim() === "*") throw new SkipError("A wildcard would allow every sender");
      const readAllowlist = async () => new Set(await adapter.listAllowed(channel, accountId));
      if ((await allowlists.getOrInsertComputed(`${channel}/${accountId}`, readAllowlist)).has(entry))
        return "existing";
      return () => addToChannel(adapter, channel, [], { accountId, entry });
    });
  }

  for (const row of source.select<RequestRow>("channel_pairing_requests", "ORDER BY created_at")) {
    const { channel_key: channel, account_id: accountId, request_id: id, code } = row;
    await writer.importRecord("pairingRequests", `${channel}/${accountId}/${id}`, async () => {
      const createdAt = Date.parse(row.created_at);
      if (!(Date.now() - createdAt < REQUEST_TTL_MS)) throw new SkipError("It has expired");
      const pending = parseRequests(await adapter.readWaiting(channel));
      if (pending.some((request) => request.id === id && request.accountId === accountId)) return "existing";
      const meta = row.meta_json ? parseObject<PairingRequest["meta"]>(row.meta_json) : undefined;
      return () => addToChannel(adapter, channel, [{ id, accountId, code, createdAt, meta }]);
    });
  }
}
