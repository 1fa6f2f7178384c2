import assert from "node:assert/strict";
import { type ConformanceOptions, defineConformance } from "@oc/core";
import type { Claim, LeaseAdapter } from "./port.ts";

const createClaim = (token: string, name = "lease"): Claim => ({ name, token, leaseMs: 1000, process: "{}" });
const createFixedNow = (time: number) => () => time;

const cases: Record<string, (adapter: LeaseAdapter) => Promise<void>> = {
  async "has one winner among concurrent claims, using the storage clock"(adapter) {
    const useStorageClock = (): undefined => undefined;
    const tokens = ["a", "b", "c", "d"];
    const results = await Promise.all(
      tokens.map((token) => adapter.claim({ ...createClaim(token), leaseMs: 60_000 }, useStorageClock)),
    );
    const holder = await adapter.find("lease", useStorageClock);
    assert.deepEqual(
      tokens.filter((_, index) => results[index]),
      [holder?.token],
    );
  },

  async "renews only a live lease of the same token"(adapter) {
    await adapter.claim(createClaim("a"), createFixedNow(1));
    assert.equal(await adapter.renew(createClaim("b"), createFixedNow(2)), false);
    assert.equal(await adapter.renew(createClaim("a"), createFixedNow(1000)), true);
    assert.equal(await adapter.claim(createClaim("b"), createFixedNow(1999)), false);
    assert.equal(await adapter.renew(createClaim("a"), createFixedNow(2000)), false);
    assert.equal(await adapter.find("lease", createFixedNow(2000)), undefined);
    assert.equal(await adapter.claim(createClaim("b"), createFixedNow(2000)), true);
  },

  async "releases only the lease of the same token"(adapter) {
    await adapter.claim(createClaim("a"), createFixedNow(1));
    assert.equal(await adapter.release(createClaim("b")), false);
    assert.equal((await adapter.find("lease", createFixedNow(1)))?.token, "a");
    assert.equal(await adapter.release(createClaim("a")), true);
    assert.equal(await adapter.claim(createClaim("b"), createFixedNow(1)), true);
  },

  async "reserves a released lease for the longest waiter"(adapter) {
    await adapter.claim(createClaim("a"), createFixedNow(100));
    await adapter.reserve(createClaim("b"), 10, 500, createFixedNow(100));
    await adapter.reserve(createClaim("c"), 50, 500, createFixedNow(100));
    await adapter.reserve(createClaim("d"), 20, 500, createFixedNow(100));
    assert.equal(await adapter.release(createClaim("a")), true);
    for (const token of ["a", "b", "d"])
      assert.equal(await adapter.claim(createClaim(token), createFixedNow(101)), false);
    assert.equal(await adapter.claim(createClaim("c"), createFixedNow(101)), true);
  },

  async "ignores a reservation that has expired or was cancelled"(adapter) {
    await adapter.claim(createClaim("a"), createFixedNow(100));
    await adapter.reserve(createClaim("b"), 0, 500, createFixedNow(100));
    await adapter.release(createClaim("a"));
    assert.equal(await adapter.claim(createClaim("c"), createFixedNow(600)), true);
    await adapter.reserve(createClaim("b"), 0, 500, createFixedNow(600));
    await adapter.release(createClaim("b"));
    await adapter.release(createClaim("c"));
    assert.equal(await adapter.claim(createClaim("a"), createFixedNow(600)), true);
  },

  async "lists the live leases under a prefix"(adapter) {
    await adapter.claim(createClaim("a", "x/old"), createFixedNow(1));
    for (const name of ["x/\u{1f600}", "x0", "x", "X/1"])
      await adapter.claim(createClaim("a", name), createFixedNow(2000));
    assert.deepEqual(await adapter.list("x/", createFixedNow(2000)), [
      { name: "x/\u{1f600}", token: "a", process: "{}" },
    ]);
  },
};

/** Registers the tests that every lease adapter must pass. */
export function testLeaseAdapter(options: ConformanceOptions<LeaseAdapter>): void {
  defineConformance(options, cases, (adapter) => adapter);
}
