import { createKeyedStores } from "@oc/keyed-store";
import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";

const invalidInput = { code: "PLUGIN_STATE_INVALID_INPUT" };

describeEngines((engine) => {
  async function openStores() {
    const plugin = createKeyedStores({ db: (await engine.create()).open() }).forPlugin({ id: "plugin" });
    return {
      plugin,
      bounded: plugin.openKeyedStore({ namespace: "test", maxEntries: 3 }),
      retained: plugin.openKeyedStore({ namespace: "test", retention: "retained" }),
    };
  }

  test("a retained store is separate from the bounded one, evicts nothing, and accepts no limit or TTL", async () => {
    const { plugin, bounded, retained } = await openStores();
    await Promise.all([..."abcde"].map((key) => retained.register(key, 1)));
    await retained.update("f", () => 1);
    expect(await retained.count()).toBe(6);
    expect(await bounded.count()).toBe(0);
    await expect(retained.register("a", 1, { ttlMs: 5 })).rejects.toMatchObject(invalidInput);
    expect(() => plugin.openKeyedStore({ namespace: "x", retention: "retained", maxEntries: 1 })).toThrow("maxEntries");
    await expect(retained.entriesInKeyRange({ keyStartInclusive: "", keyEndExclusive: "z" })).rejects.toMatchObject(
      invalidInput,
    );
  });

  test("moveEntriesFrom keeps existing targets, skips missing sources, and rejects a source with a TTL", async () => {
    const { bounded, retained } = await openStores();
    const moveKeys = (store, keys) =>
      store.moveEntriesFrom({
        namespace: "test",
        entries: [...keys].map((key) => ({ sourceKey: key, targetKey: `new-${key}` })),
      });
    await bounded.register("a", "moved");
    await bounded.register("b", "dropped");
    await bounded.register("c", "temporary", { ttlMs: 60_000 });
    await retained.register("new-b", "existing");
    await expect(moveKeys(retained, "abc")).rejects.toMatchObject(invalidInput);
    await expect(moveKeys(bounded, "a")).rejects.toMatchObject(invalidInput);
    expect(await bounded.count()).toBe(3);

    expect(await moveKeys(retained, "abz")).toBe(2);
    expect(await moveKeys(retained, "abz")).toBe(0);
    expect(await retained.entries()).toMatchObject([{ value: "existing" }, { key: "new-a", value: "moved" }]);
    expect(await bounded.entries()).toMatchObject([{ key: "c" }]);
  });

  test("a revoked authority rejects reads and writes, including a write that was already queued", async () => {
    const { bounded } = await openStores();
    const controller = new AbortController();
    const authority = { assertCurrent: () => controller.signal.throwIfAborted() };
    const view = bounded.withCurrent(authority);
    expect(await view.registerIfAbsent("key", 1)).toBe(true);
    expect(await view.registerIfAbsent("key", 2)).toBe(false);
    const queued = view.register("key", 3);
    controller.abort(new Error("revoked"));
    await expect(queued).rejects.toThrow("revoked");
    await expect(bounded.register("key", 4, authority)).rejects.toThrow("revoked");
    await expect(bounded.delete("key", authority)).rejects.toThrow("revoked");
    for (const method of ["lookup", "consume", "entries", "count", "clear"])
      await expect(view[method]("key")).rejects.toThrow("revoked");
    expect(await bounded.lookup("key")).toBe(1);
  });
});
