import { createIngressQueues } from "@oc/ingress-queue";
import { describeEngines } from "@oc/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { QueueModel } from "./model.ts";

const id = fc.constantFrom(..."abcdefgh");
const lane = fc.constantFrom("x", "y", undefined);
const orderBy = fc.constantFrom("received", "received", "id");
const smallInteger = fc.nat(4);
const getLaneKey = (event) => event.laneKey ?? (event.id < "e" ? "x" : "z");
const planRetry = ({ attempts, lastAttemptAt }) => ({
  holdsLane: attempts < 2,
  dueAt: attempts ? lastAttemptAt + 3 : undefined,
});

/** Defines a step whose `run` resolves to `[actual, expected]`: the queue's result and the model's. */
const defineStep = (name, args, run) =>
  fc
    .tuple(...args)
    .map((values) => ({ run: (fixture) => run(fixture, ...values), toString: () => `${name} ${values}` }));

const enqueueStep = defineStep(
  "enqueue",
  [id, lane, fc.option(smallInteger, { nil: undefined })],
  async ({ queue, model }, id, laneKey, receivedAt) => {
    const { kind, record } = await queue.enqueue(id, { id }, { laneKey, receivedAt });
    // Without an explicit receivedAt, the queue may raise it to that of a later row in the lane.
    const inLane = model.rows.filter((row) => laneKey && getLaneKey(row) === laneKey && row.receivedAt > model.now);
    const raised = inLane.find((row) => row.receivedAt === record.receivedAt)?.receivedAt;
    return [kind, model.enqueue(id, { id }, { laneKey, receivedAt: receivedAt ?? raised })];
  },
);
const claimHeadsStep = defineStep(
  "heads",
  [orderBy, smallInteger, lane],
  async ({ queue, model }, orderBy, limit, blocked) => {
    const fixed = {
      ownerId: "o",
      scanLimit: 2,
      policyKey: "p",
      yieldedIds: [],
      inspectLaneKeys: [],
      getLaneKey,
      planRetry,
    };
    const options = { ...fixed, orderBy, limit, now: model.now, blockedLaneKeys: blocked === "y" ? ["y"] : [] };
    return [(await queue.claimLaneHeads(options)).claims.map(({ id }) => id), model.claimHeads(options)];
  },
);
const settleStep = defineStep(
  "end",
  [fc.constantFrom("complete", "fail", "release", "release", "delete"), id],
  async ({ queue, model }, method, id) => {
    const claim = (await queue.listClaims()).find((claim) => claim.id === id);
    return [
      await queue[method](claim ?? id, { reason: "bad" }),
      model.settle(method, id, claim ? "claimed" : "pending"),
    ];
  },
);
const steps = fc.oneof(
  { arbitrary: enqueueStep, weight: 5 },
  { arbitrary: claimHeadsStep, weight: 4 },
  { arbitrary: settleStep, weight: 5 },
  defineStep("claim", [id], async ({ queue, model }, id) => [(await queue.claim(id))?.id, model.claim(id)]),
  defineStep("claimNext", [orderBy], async ({ queue, model }, orderBy) => [
    (await queue.claimNext({ orderBy, scanLimit: 2, blockedLaneKeys: ["x"], deriveLaneKey: getLaneKey }))?.id,
    model.claim(model.listPending(orderBy).find((row) => getLaneKey(row) !== "x")?.id),
  ]),
  defineStep("resubmit", [id], async ({ queue, model }, id) => [(await queue.resubmit(id)).kind, model.resubmit(id)]),
  defineStep("recover", [smallInteger], async ({ queue, model }, staleMs) => [
    await queue.recoverStaleClaims({ staleMs }),
    model.recover(staleMs),
  ]),
  defineStep(
    "prune",
    [fc.constantFrom("pending", "completed", "failed"), smallInteger, smallInteger],
    async ({ queue, model }, status, ttlMs, keep) => [
      await queue.prune({ [`${status}TtlMs`]: ttlMs, [`${status}MaxEntries`]: keep, protectIds: ["a"] }),
      model.prune(status, ttlMs, keep),
    ],
  ),
  defineStep("wait", [smallInteger], async ({ model }, ms) => {
    model.now += ms;
    return [];
  }),
);

const summarizeRow = (row) => [
  row.id,
  row.payload,
  getLaneKey(row),
  row.receivedAt,
  row.updatedAt,
  row.attempts,
  row.lastAttemptAt,
];

describeEngines((engine) => {
  test("the queue agrees with a model", { timeout: 60_000 }, async () => {
    const plugin = createIngressQueues({ db: (await engine.create()).open() }).forPlugin({ id: "plugin" });
    let runs = 0;
    const property = fc.asyncProperty(
      fc.array(steps, { minLength: 20, maxLength: 60, size: "max" }),
      async (script) => {
        const model = new QueueModel();
        const queue = plugin.openChannelIngressQueue({ accountId: `${runs++}`, now: () => model.now });
        for (const { run } of script) {
          const [actual, expected] = await run({ queue, model });
          expect(actual).toEqual(expected);
        }
        expect((await queue.listPending()).map(summarizeRow)).toEqual(model.listPending("received").map(summarizeRow));
        expect((await queue.listClaims()).map(summarizeRow).sort()).toEqual(
          model.listByStatus("claimed").map(summarizeRow).sort(),
        );
        expect((await queue.listFailed()).map(summarizeRow).sort()).toEqual(
          model.listByStatus("failed").map(summarizeRow).sort(),
        );
      },
    );
    await fc.assert(property, { seed: 3, numRuns: engine.name === "sqlite" ? 250 : 15 });
  });
});
