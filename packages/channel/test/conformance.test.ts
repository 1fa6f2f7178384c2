import { testPairingAdapter } from "@oc/channel/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";

/** Written from the port's documentation alone. */
function createMemoryAdapter() {
  const requests = new Map();
  const allowlists = new Map();
  const getAllowlist = (channel, accountId) => allowlists.getOrInsert(JSON.stringify([channel, accountId]), new Set());
  return {
    readWaiting: async (channel) => requests.get(channel) ?? "",
    async swapWaiting(channel, expected, next, allow) {
      if ((requests.get(channel) ?? "") !== expected) return false;
      requests.set(channel, next);
      if (allow) getAllowlist(channel, allow.accountId).add(allow.entry);
      return true;
    },
    listAllowed: async (channel, accountId) => [...getAllowlist(channel, accountId)],
    async removeAllowed(channel, { accountId, entry }) {
      const allowlist = getAllowlist(channel, accountId);
      return { changed: allowlist.delete(entry), allowFrom: [...allowlist] };
    },
  };
}

testPairingAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testPairingAdapter, createMemoryAdapter, {
  "ignores expected": ({ swapWaiting, readWaiting }) => ({
    swapWaiting: async (channel, _, ...args) => swapWaiting(channel, await readWaiting(channel), ...args),
  }),
  "ignores the account": ({ listAllowed }) => ({ listAllowed: (channel) => listAllowed(channel, "default") }),
  "ignores the channel": ({ removeAllowed }) => ({ removeAllowed: (_, entry) => removeAllowed("irc", entry) }),
  "sorts the allowlist": ({ listAllowed }) => ({ listAllowed: async (...args) => (await listAllowed(...args)).sort() }),
});
