import assert from "node:assert/strict";
import { type ConformanceOptions, defineConformance } from "@oc/core";
import type { DeviceAdapter } from "./pairing/port.ts";

const cases: Record<string, (adapter: DeviceAdapter) => Promise<void>> = {
  async "returns each text exactly, and lists by id"(adapter) {
    const json = JSON.stringify({ z: "\0 🙂 '", a: "x".repeat(100_000) });
    assert.equal(await adapter.read("b"), undefined);
    await adapter.swap("b", undefined, json);
    await adapter.swap("a", undefined, "{}");
    assert.equal(await adapter.read("b"), json);
    assert.deepEqual(
      (await adapter.list()).map((row) => [row.deviceId, row.json]),
      [
        ["a", "{}"],
        ["b", json],
      ],
    );
  },

  async "changes a device only from the expected text"(adapter) {
    assert.equal(await adapter.swap("a", "1", "2"), false);
    assert.equal(await adapter.swap("a", undefined, "1"), true);
    assert.equal(await adapter.swap("a", undefined, "2"), false);
    assert.equal(await adapter.swap("a", "3", "2"), false);
    assert.equal(await adapter.swap("a", "3", undefined), false);
    assert.equal(await adapter.swap("a", "1", "2"), true);
    assert.equal(await adapter.swap("a", "2", undefined), true);
    assert.deepEqual(await adapter.list(), []);
  },

  async "lets one of several racing writers win"(adapter) {
    for (const round of ["create", "replace"]) {
      const expected = await adapter.read("a");
      const results = await Promise.all(
        [0, 1, 2, 3].map((writer) => adapter.swap("a", expected, `"${round} ${writer}"`)),
      );
      assert.equal(results.filter(Boolean).length, 1);
      assert.equal(await adapter.read("a"), `"${round} ${results.indexOf(true)}"`);
    }
  },
};

/** Registers the tests that every device adapter must pass. */
export function testDeviceAdapter(options: ConformanceOptions<DeviceAdapter>): void {
  defineConformance(options, cases, (adapter) => adapter);
}
