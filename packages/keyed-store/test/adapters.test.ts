import { createSqlKeyedAdapter } from "@oc/keyed-store";
import { testKeyedStoreAdapter } from "@oc/keyed-store/conformance";
import { describeEngines } from "@oc/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createMemoryAdapter } from "./memory-adapter.ts";

const callArbitrary = fc.record({
  method: fc.constantFrom("put", "put", "put", "put", "remove", "clear", "wait"),
  namespace: fc.constantFrom("a", "b", "c"),
  key: fc.constantFrom("1", "2", "3", "4"),
  json: fc.constantFrom("0", "1"),
  ttlMs: fc.constantFrom(undefined, 1, 2),
  expected: fc.constantFrom(undefined, undefined, undefined, null, "0"),
  quota: fc.record({ maxInSpace: fc.integer({ min: 1, max: 4 }), maxInPlugin: fc.constant(4), evict: fc.boolean() }),
});

describeEngines((engine) => {
  const createAdapter = async () => createSqlKeyedAdapter((await engine.create()).open());

  testKeyedStoreAdapter({ test, createAdapter });

  test("agrees with the in-memory model on random calls", async () => {
    const adapter = await createAdapter();
    let runIndex = 0;
    const property = fc.asyncProperty(fc.array(callArbitrary, { minLength: 30, maxLength: 60 }), async (calls) => {
      const model = createMemoryAdapter();
      const pluginId = `plugin-${runIndex++}`;
      let time = 0;
      const now = () => time;
      for (const { method, namespace, key, json, ttlMs, expected, quota } of calls) {
        if (method === "wait") time++;
        const qualifiedNamespace = { id: `${pluginId}/${namespace}`, pluginId };
        const change = { kind: method, json, ttlMs, quota };
        const applyAndRead = async (target) => [
          method === "clear"
            ? await target.clear(qualifiedNamespace)
            : method !== "wait" && (await target.write(qualifiedNamespace, key, change, now, expected)),
          await target.list(qualifiedNamespace, now),
          await target.count(qualifiedNamespace, now),
          await target.read(qualifiedNamespace, [key, "1"], now),
        ];
        expect(await applyAndRead(adapter)).toEqual(await applyAndRead(model));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
  });

  test("concurrent calls have the results that they would have one at a time", async () => {
    const adapter = await createAdapter();
    let runIndex = 0;
    const burstArbitrary = fc.record({
      call: callArbitrary,
      keys: fc.array(fc.constantFrom("1", "2", "3", "4", "5", "6"), { minLength: 2, maxLength: 6 }),
    });
    const property = fc.asyncProperty(fc.array(burstArbitrary, { minLength: 8, maxLength: 12 }), async (bursts) => {
      const model = createMemoryAdapter();
      const pluginId = `plugin-${runIndex++}`;
      const namespace = { id: `${pluginId}/a`, pluginId };
      for (const [time, { call, keys }] of bursts.entries()) {
        const quota = { ...call.quota, maxInPlugin: 100 };
        const change = { ...call, quota, kind: call.method === "remove" ? "remove" : "put" };
        const write = (target, key) => target.write(namespace, key, change, () => time, call.expected);
        const expectedOutcomes = [];
        for (const key of keys) expectedOutcomes.push(await write(model, key));
        expect(await Promise.all(keys.map((key) => write(adapter, key)))).toEqual(expectedOutcomes);
        expect(await adapter.list(namespace, () => time)).toEqual(await model.list(namespace, () => time));
        expect(await adapter.count(namespace, () => time)).toBe(await model.count(namespace, () => time));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
  });
});
