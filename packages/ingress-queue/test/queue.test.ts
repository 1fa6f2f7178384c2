import { createIngressQueues, createSqlIngressAdapter } from "@oc/ingress-queue";
import { testIngressAdapter } from "@oc/ingress-queue/conformance";
import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";

describeEngines((engine) => {
  testIngressAdapter({ test, createAdapter: async () => createSqlIngressAdapter((await engine.create()).open()) });

  async function createFixture() {
    const database = await engine.create();
    const queues = createIngressQueues({ db: database.open() });
    const { openChannelIngressQueue: open } = queues.forPlugin({ id: "chat" });
    return { database, queues, open, queue: open({ accountId: " ", stateDir: "/ignored" }) };
  }

  test("rejects the values that JSON would corrupt, and names their path", async () => {
    const { queue } = await createFixture();
    const values = [new Set([1]), new Map(), NaN, -Infinity, new Date(NaN), /a/, new Error("e"), new Uint8Array(1)];
    for (const value of [...values, Symbol("s"), [undefined], [() => {}]]) {
      await expect(queue.enqueue("a", { list: [{ value }] })).rejects.toMatchObject({
        code: "INGRESS_INVALID_INPUT",
        message: expect.stringMatching(/^payload\.list\.0\.value\S* is /),
      });
      await expect(queue.enqueue("a", 1, { metadata: value })).rejects.toMatchObject({ code: "INGRESS_INVALID_INPUT" });
    }
    const instance = new (class {
      id = 1;
    })();
    await queue.enqueue("a", { at: new Date(0), absent: undefined, instance, reply() {} });
    const [{ payload }] = await queue.listPending();
    expect(payload).toStrictEqual({ at: "1970-01-01T00:00:00.000Z", instance: { id: 1 } });
  });

  test("lists every plugin's queues", async () => {
    const { queues, queue } = await createFixture();
    await queue.enqueue(" a ", { at: new Date(0), gone: undefined });
    const [found, ...others] = await queues.listQueues();
    expect(found).toMatchObject({ channelId: "chat", accountId: "default", queueName: '["chat","default"]' });
    expect(others).toEqual([]);
    expect(await found.queue.listPending()).toMatchObject([{ id: "a", payload: { at: "1970-01-01T00:00:00.000Z" } }]);
  });

  test("rejects a plugin id with the reserved prefix core:", async () => {
    const { queues } = await createFixture();
    expect(() => queues.forPlugin({ id: "core:cron" }).openChannelIngressQueue()).toThrow(
      expect.objectContaining({ code: "INGRESS_INVALID_INPUT" }),
    );
  });

  test("rejects invalid input with a code, and changes nothing", async () => {
    const { open, queue } = await createFixture();
    const { record } = await queue.enqueue("a", 1);
    const invalid = [
      queue.enqueue(" ", 1),
      queue.enqueue("b", undefined),
      queue.enqueue("b", 1n),
      queue.enqueue("b", 1, { receivedAt: Number.NaN }),
      queue.listPending({ orderBy: "size" }),
      queue.claimNext({ candidateIds: "a" }),
      queue.fail("a", {}),
      queue.release(null),
      queue.prune({ pendingMaxEntries: 0, failedTtlMs: -1 }),
    ];
    const tooLarge = [queue.enqueue("b", "é".repeat(8 * 1024 * 1024)), queue.enqueue("b".repeat(1025), 1)];
    expect((await Promise.allSettled([...invalid, ...tooLarge])).map(({ reason }) => reason?.code)).toEqual([
      ...invalid.map(() => "INGRESS_INVALID_INPUT"),
      ...tooLarge.map(() => "INGRESS_LIMIT_EXCEEDED"),
    ]);
    expect(() => open({ accountId: 7 })).toThrow("accountId must be");
    expect(await queue.listPending()).toEqual([record]);
  });

  test("quarantines corrupt payloads without blocking the rest", async () => {
    const { database, queue } = await createFixture();
    for (const id of ["claimed", "direct", "again", "next", "good"]) await queue.enqueue(id, 1, { metadata: 1 });
    await queue.claim("claimed");
    await database.sql("update ingress_event set metadata = '{', payload = case id when 'good' then '1' else '{' end");

    expect(await queue.listClaims()).toEqual([]);
    expect(await queue.listPending({ limit: 1 })).toMatchObject([{ id: "good" }]);
    await expect(queue.enqueue("claimed", 1)).rejects.toMatchObject({ code: "INGRESS_CORRUPT" });
    expect(await queue.recoverStaleClaims({ shouldRecover: () => true })).toBe(0);
    expect(await queue.recoverStaleClaims()).toBe(1);
    expect(await queue.claim("direct")).toBeNull();
    expect((await queue.enqueue("again", 1)).kind).toBe("failed");
    const good = await queue.claimNext();
    expect(good.id).toBe("good");
    expect(good.metadata).toBeUndefined();
    expect((await queue.listFailed()).map(({ reason }) => reason)).toEqual(Array(4).fill("corrupt_payload"));
    expect((await queue.resubmit("next")).kind).toBe("unrecoverable");
  });
});
