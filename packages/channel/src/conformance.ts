import assert from "node:assert/strict";
import { type ConformanceOptions, defineConformance } from "@oc/core";
import { createPairing } from "./pairing/pairing.ts";
import type { PairingStoreAdapter } from "./pairing/port.ts";

const createEntry = (entry: string, accountId = "default") => ({ accountId, entry });

const cases: Record<string, (adapter: PairingStoreAdapter) => Promise<void>> = {
  async "replaces the requests only if they equal expected, and adds the allowlist entry atomically"(adapter) {
    assert.equal(await adapter.readWaiting("irc"), "");
    assert.equal(await adapter.swapWaiting("irc", "other", "a", createEntry("eve")), false);
    assert.equal(await adapter.swapWaiting("irc", "", "a", createEntry("ada")), true);
    assert.equal(await adapter.swapWaiting("irc", "", "b", createEntry("eve")), false);
    assert.equal(await adapter.readWaiting("irc"), "a");
    assert.equal(await adapter.readWaiting("sms"), "");
    assert.deepEqual(await adapter.listAllowed("irc", "default"), ["ada"]);
  },

  async "stores allowlist entries verbatim, once, in order, and separately for each channel and account"(adapter) {
    const entries = ["z", "Z", "a\0b", "é", "%"];
    for (const entry of [...entries, "z"]) await adapter.swapWaiting("irc", "", "", createEntry(entry));
    await adapter.swapWaiting("irc", "", "", createEntry("z", "work"));
    assert.deepEqual(await adapter.listAllowed("irc", "default"), entries);
    assert.deepEqual(await adapter.removeAllowed("sms", createEntry("z")), { changed: false, allowFrom: [] });
    assert.deepEqual(await adapter.removeAllowed("irc", createEntry("z")), {
      changed: true,
      allowFrom: entries.slice(1),
    });
    assert.deepEqual(await adapter.listAllowed("irc", "work"), ["z"]);
  },

  async "accepts three requests from concurrent hosts, and approves each once"(adapter) {
    const hosts = Array.from({ length: 8 }, () => createPairing({ adapter }));
    const results = await Promise.all(hosts.map(({ api }, id) => api.upsertPairingRequest({ channel: "irc", id })));
    const codes = results.filter(({ created }) => created).map(({ code }) => code);
    assert.equal(codes.length, 3);
    const approved = await Promise.all(hosts.map((host) => host.approve({ channel: "irc", code: codes[0] ?? "" })));
    assert.equal(approved.filter(Boolean).length, 1);
    assert.equal((await adapter.listAllowed("irc", "default")).length, 1);
  },
};

/** Registers the tests that every pairing adapter must pass. */
export function testPairingAdapter(options: ConformanceOptions<PairingStoreAdapter>): void {
  defineConformance(options, cases, (adapter) => adapter);
}
