import assert from "node:assert/strict";
import { type ConformanceOptions, defineConformance } from "@oc/core";
import type { AuthProfileAdapter } from "./port.ts";

const UNUSED = { lastUsedAt: 0, failures: 0, coolUntil: 0 };
const USED = { lastUsedAt: 1_800_000_000_000, failures: 2, coolUntil: 1_800_000_060_000 };

const cases: Record<string, (adapter: AuthProfileAdapter) => Promise<void>> = {
  async "isolates the profiles of each agent"(adapter) {
    await adapter.put("a", "p", "1");
    await adapter.put("b", "p", "2");
    assert.deepEqual([await adapter.remove("b", "p"), await adapter.remove("b", "p")], [true, false]);
    assert.deepEqual(await adapter.list("b"), []);
    assert.deepEqual(await adapter.list("a"), [{ id: "p", json: "1", ...UNUSED }]);
    if (adapter.listSync) assert.deepEqual(adapter.listSync("a"), await adapter.list("a"));
  },

  async "replace retains the usage fields, and put resets them"(adapter) {
    await adapter.put("a", "p", "1");
    await adapter.recordUse("a", "p", USED);
    await adapter.replace("a", "p", "2", "1");
    assert.deepEqual(await adapter.list("a"), [{ id: "p", json: "2", ...USED }]);
    await adapter.put("a", "p", "3");
    assert.deepEqual(await adapter.list("a"), [{ id: "p", json: "3", ...UNUSED }]);
  },

  async "exactly one of several concurrent replace calls succeeds"(adapter) {
    await adapter.put("a", "p", "0");
    const results = await Promise.all(["1", "2", "3"].map((json) => adapter.replace("a", "p", json, "0")));
    assert.equal(results.filter(Boolean).length, 1);
    assert.equal((await adapter.list("a"))[0]?.json, String(results.indexOf(true) + 1));
  },

  async "recordUse and replace do not recreate a removed profile"(adapter) {
    await adapter.recordUse("a", "p", USED);
    assert.equal(await adapter.replace("a", "p", "2", "1"), false);
    assert.deepEqual(await adapter.list("a"), []);
  },
};

/** Registers the tests that every `AuthProfileAdapter` must pass. */
export function testAuthProfileAdapter(options: ConformanceOptions<AuthProfileAdapter>): void {
  defineConformance(options, cases, (adapter) => adapter);
}
