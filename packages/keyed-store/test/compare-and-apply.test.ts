import { createKeyedStores } from "@oc/keyed-store";
import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";

const createSetIntent = (value) => ({ operation: "update", action: "set", value });
const DELETE = { operation: "delete", action: "delete" };

describeEngines((engine) => {
  async function openStore() {
    const plugin = createKeyedStores({ db: (await engine.create()).open() }).forPlugin({ id: "plugin" });
    return plugin.openKeyedStore({ namespace: "test", maxEntries: 10 });
  }

  test("one of several writers with the same observation applies, and the others get the new value", async () => {
    const store = await openStore();
    const { comparison } = await store.observe("key");
    const results = await Promise.all(
      [1, 2].map((value) => store.compareAndApply("key", comparison, createSetIntent(value))),
    );
    expect(results).toEqual([{ status: "applied" }, { status: "conflict", current: await store.observe("key") }]);
    expect(await store.lookup("key")).toBe(1);
  });

  test("deletes or keeps only the observed value", async () => {
    const store = await openStore();
    const missing = await store.observe("key");
    expect(await store.compareAndApply("key", missing.comparison, DELETE)).toEqual({ status: "unchanged" });
    await store.register("key", null);
    expect(await store.compareAndApply("key", missing.comparison, DELETE)).toMatchObject({ status: "conflict" });
    const { comparison } = await store.observe("key");
    expect(await store.compareAndApply("key", comparison, { operation: "update", action: "keep" })).toEqual({
      status: "unchanged",
    });
    expect(await store.compareAndApply("key", comparison, DELETE)).toEqual({ status: "applied" });
    expect(await store.count()).toBe(0);
  });

  test("rejects the comparison of another key", async () => {
    const store = await openStore();
    const { comparison } = await store.observe("other");
    await expect(store.compareAndApply("key", comparison, DELETE)).rejects.toMatchObject({
      code: "PLUGIN_STATE_INVALID_INPUT",
    });
  });
});
