import { type Clock, exceedsBytes, KeyedQueue, systemClock } from "@oc/core";
import { ChannelError } from "../errors.ts";
import type { PairingRules } from "../model/channel-adapters.ts";
import { normalizePlatformId, stringifyId } from "../model/ids.ts";
import type { AllowlistEntry, PairingStoreAdapter } from "./port.ts";
import type { Pairing, PairingRequest, PairingScope, PluginPairing } from "./types.ts";

/** 32 characters, so that a random byte selects one without bias. */
const CODE_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const REQUEST_TTL_MS = 3_600_000;
const MAX_PENDING_REQUESTS = 3;
const MAX_ID_BYTES = 512;
const MAX_META_BYTES = 65_536;

export interface PairingDeps {
  adapter: PairingStoreAdapter;
  getRules?(channel: string): PairingRules | undefined;
  onRequested?(channel: string, request: Omit<PairingRequest, "createdAt">): void;
  clock?: Clock;
}

type Decision<Result> = { result: Result; pending?: PairingRequest[]; allow?: AllowlistEntry };

function validateId(name: string, text: string): string {
  if (text && !exceedsBytes(text, MAX_ID_BYTES)) return text;
  throw new ChannelError("CHANNEL_INVALID_INPUT", `The pairing ${name} must be 1 to ${MAX_ID_BYTES} bytes`);
}

const getChannelId = ({ channel }: PairingScope): string => validateId("channel", normalizePlatformId(channel));
const getAccountId = ({ accountId }: PairingScope): string =>
  validateId("accountId", normalizePlatformId(accountId) || "default");
const createScopeFilter = (scope: PairingScope) => (request: PairingRequest) =>
  !normalizePlatformId(scope.accountId) || request.accountId === getAccountId(scope);

function generateCode(pending: PairingRequest[]): string {
  const code = Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => CODE_ALPHABET[byte % 32]).join("");
  return pending.some((request) => request.code === code) ? generateCode(pending) : code;
}

function normalizeMeta(meta: object | undefined): PairingRequest["meta"] {
  const entries = Object.entries(meta ?? {}).flatMap(([key, value]) =>
    stringifyId(value) ? [[key, stringifyId(value)]] : [],
  );
  if (exceedsBytes(JSON.stringify(entries), MAX_META_BYTES)) {
    throw new ChannelError("CHANNEL_INVALID_INPUT", `The pairing meta must be at most ${MAX_META_BYTES} bytes as JSON`);
  }
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Returns `""` for an entry that must not be stored: a blank one, or `"*"`, which would allow every sender. */
function normalizeAllowEntry(input: unknown, rules: PairingRules | undefined): string {
  const text = stringifyId(input);
  const entry = text && text !== "*" ? stringifyId(rules?.normalizeAllowEntry?.(text) ?? text) : "";
  return entry === "*" ? "" : entry;
}

const buildPairingReply: PluginPairing["buildPairingReply"] = ({ channel, idLine, code }) =>
  [
    "This bot answers only people whom its owner has approved.",
    idLine,
    `Pairing code: ${code}`,
    `Ask the owner to run: oc pairing approve ${channel} ${code}`,
  ].join("\n");

export function createPairing({ adapter, getRules, onRequested, clock = systemClock }: PairingDeps): Pairing {
  const queue = new KeyedQueue();

  /** Applies `decide` to the unexpired requests with a compare-and-set, and retries if another host wrote first. */
  function updateRequests<Result>(scope: PairingScope, decide: (pending: PairingRequest[]) => Decision<Result>) {
    const channel = getChannelId(scope);
    return queue.run(channel, async () => {
      for (;;) {
        const stored = await adapter.readWaiting(channel);
        const requests: PairingRequest[] = JSON.parse(stored || "[]");
        const unexpired = requests.filter(({ createdAt }) => clock.now() - createdAt < REQUEST_TTL_MS);
        const { result, pending, allow } = decide(unexpired);
        if (!pending || (await adapter.swapWaiting(channel, stored, JSON.stringify(pending), allow))) return result;
      }
    });
  }

  async function resolveRequest(
    params: PairingScope & { code: string },
    getAllowEntry?: (request: PairingRequest) => string,
  ) {
    const code = stringifyId(params.code).toUpperCase();
    return updateRequests(params, (pending) => {
      const request = pending.filter(createScopeFilter(params)).find((other) => other.code === code);
      if (!request) return { result: undefined };
      const entry = getAllowEntry?.(request);
      const allow = entry ? { accountId: request.accountId, entry } : undefined;
      return { result: request, pending: pending.filter((other) => other !== request), allow };
    });
  }

  const api: PluginPairing = {
    async upsertPairingRequest(params) {
      const id = validateId("sender id", stringifyId(params.id));
      const accountId = getAccountId(params);
      const meta = normalizeMeta(params.meta);
      const result = await updateRequests(params, (pending): Decision<{ code: string; created: boolean }> => {
        const accountRequests = pending.filter((request) => request.accountId === accountId);
        const existing = accountRequests.find((request) => request.id === id);
        if (existing) {
          const updated = pending.with(pending.indexOf(existing), { ...existing, meta });
          return { result: { code: existing.code, created: false }, pending: updated };
        }
        if (accountRequests.length >= MAX_PENDING_REQUESTS) return { result: { code: "", created: false } };
        const request = { id, accountId, code: generateCode(pending), createdAt: clock.now(), meta };
        return { result: { code: request.code, created: true }, pending: [...pending, request] };
      });
      if (result.created) onRequested?.(getChannelId(params), { id, accountId, meta, code: result.code });
      return result;
    },
    readAllowFromStore: async (params) => adapter.listAllowed(getChannelId(params), getAccountId(params)),
    async removeAllowFromStoreEntry(params) {
      const entry = normalizeAllowEntry(params.entry, params.pairingAdapter ?? getRules?.(params.channel));
      return adapter.removeAllowed(getChannelId(params), { accountId: getAccountId(params), entry });
    },
    buildPairingReply,
  };

  return {
    api,
    list: async (scope) => updateRequests(scope, (pending) => ({ result: pending.filter(createScopeFilter(scope)) })),
    approve: (params) =>
      resolveRequest(params, ({ id, meta }) => {
        const rules = params.pairingAdapter ?? getRules?.(params.channel);
        return normalizeAllowEntry(
          rules?.resolveApprovalStoreEntry ? rules.resolveApprovalStoreEntry({ id, meta }) : id,
          rules,
        );
      }),
    dismiss: (params) => resolveRequest(params),
  };
}
