import { createManualClock } from "@oc/core";
import { describeEngines, startModelServer } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { startHost } from "./fixture.ts";

const APPROVER = { scopes: ["operator.approvals"], caps: ["approvals"] };

/** Starts a host whose tool `pay` requires approval. */
async function startGuardedHost(options = {}) {
  const model = await startModelServer({ toolCalls: [{ name: "pay", arguments: {} }] }, "done");
  const setup = await startHost({ config: model.config, ...options });
  const execute = vi.fn(() => ({ content: [] }));
  await setup.load("guard", (api) => {
    api.registerTool({ name: "pay", description: "Pays", parameters: { type: "object" }, execute });
    api.on("before_tool_call", () => ({ requireApproval: { title: "Pay?", description: "One euro" } }));
  });
  const runTurn = () => setup.host.runtime.agent.run({ sessionKey: "agent:main:main", prompt: "pay" });
  return { ...setup, execute, runTurn };
}

const filterApprovalEvents = ({ events }) => events.filter(({ event }) => event.startsWith("plugin.approval."));

test("a client is an approver only with both the scope and the capability", async () => {
  const { connect, execute, runTurn } = await startGuardedHost();
  const reader = await connect({ ...APPROVER, scopes: ["operator.write"] });
  await connect({ scopes: APPROVER.scopes });
  await runTurn();
  await reader.request("health");
  expect(execute).not.toHaveBeenCalled();
  expect(filterApprovalEvents(reader)).toEqual([]);
});

describeEngines((engine) => {
  /** Starts a turn on one host, whose only approver is on another. Each has its own manual clock. */
  async function startRemoteRequest() {
    const database = await engine.create();
    const [clock, otherClock] = Array.from({ length: 2 }, () => createManualClock(Date.now()));
    const guarded = await startGuardedHost({ database: database.open(), clock });
    const otherHost = await startHost({ database: database.open(), clock: otherClock });
    const approver = await otherHost.connect(APPROVER);
    const listPending = () => approver.request("plugin.approval.list");
    await listPending();
    const turn = guarded.runTurn();
    await expect.poll(listPending, { timeout: 5000 }).toHaveLength(1);
    async function waitForEvents(count) {
      await vi.waitFor(async () => {
        await otherClock.advance(1000);
        expect(filterApprovalEvents(approver)).toHaveLength(count);
      });
      return filterApprovalEvents(approver).at(-1).payload;
    }
    const { id } = await waitForEvents(1);
    return { ...guarded, clock, otherClock, approver, listPending, waitForEvents, turn, id };
  }

  test("a request waits for another host's approver, which receives each event once", async () => {
    const { clock, approver, execute, waitForEvents, turn, id } = await startRemoteRequest();
    await approver.request("plugin.approval.resolve", { id, decision: "allow-once" });
    await clock.advance(250);
    await turn;
    expect(execute).toHaveBeenCalledOnce();
    expect(await waitForEvents(2)).toMatchObject({ id, decision: "allow-once" });
  });

  test("another host's approver learns of a decision on the turn's host", async () => {
    const { call, waitForEvents, turn, id } = await startRemoteRequest();
    await call("plugin.approval.resolve", { id, decision: "deny" });
    await turn;
    expect(await waitForEvents(2)).toMatchObject({ id, decision: "deny" });
  });

  test("a request stays pending while its host renews it, and is cancelled 30 s after the last renewal", async () => {
    const { host, clock, otherClock, approver, listPending, waitForEvents, turn, id } = await startRemoteRequest();
    for (let step = 0; step < 4; step++) {
      await clock.advance(10_000);
      await host.runtime.agent.approvals.list();
      await otherClock.advance(10_000);
    }
    expect(await listPending()).toMatchObject([{ id }]);

    await otherClock.advance(30_000);
    expect(await listPending()).toEqual([]);
    expect(await waitForEvents(2)).toMatchObject({ id, decision: "cancelled" });
    await expect(approver.request("plugin.approval.resolve", { id, decision: "allow-once" })).rejects.toThrow(
      "expired",
    );
    await Promise.allSettled([turn, host.close()]);
  });

  test("a request is cancelled at once after the other host's approver has disconnected", async () => {
    const database = await engine.create();
    const { execute, runTurn } = await startGuardedHost({ database: database.open() });
    const otherHost = await startHost({ database: database.open() });
    await otherHost.connect(APPROVER);
    await otherHost.host.close();
    expect((await runTurn()).payloads).toEqual([{ text: "done" }]);
    expect(execute).not.toHaveBeenCalled();
  });

  test("another host lists and decides a request, and the first decision is final", async () => {
    const database = await engine.create();
    const { connect, execute, runTurn } = await startGuardedHost({ database: database.open() });
    const otherHost = await startHost({ database: database.open() });
    const approver = await connect(APPROVER);
    const turn = runTurn();
    await expect.poll(() => filterApprovalEvents(approver), { timeout: 5000 }).toHaveLength(1);
    const [{ payload: approval }] = filterApprovalEvents(approver);
    expect(await otherHost.call("plugin.approval.list")).toEqual([approval]);

    const sendDecision = (decision, id = approval.id) =>
      otherHost.call("plugin.approval.resolve", { id, decision }).catch(({ code }) => code);
    expect(await sendDecision("allow-once", "plugin:unknown")).toBe("INVALID_REQUEST");
    expect(await sendDecision("allow-once")).toEqual({ ok: true });
    expect(await sendDecision("allow-once")).toEqual({ ok: true });
    expect(await sendDecision("deny")).toBe("INVALID_REQUEST");
    await turn;
    expect(execute).toHaveBeenCalledOnce();
    await expect
      .poll(() => filterApprovalEvents(approver)[1])
      .toMatchObject({ event: "plugin.approval.resolved", payload: { id: approval.id, decision: "allow-once" } });
  });
});
