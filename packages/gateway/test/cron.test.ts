import { expect, test } from "vitest";
import { startHost } from "./fixture.ts";

const listCronEvents = ({ events }) => events.filter(({ event }) => event === "cron").map(({ payload }) => payload);

test("only clients with operator.read receive the cron event", async () => {
  const { connect, call } = await startHost();
  const reader = await connect({ scopes: ["operator.read"] });
  const pairer = await connect({ scopes: ["operator.pairing"] });
  const { id } = await call("cron.add", {
    name: "tea",
    schedule: { kind: "at", at: new Date().toJSON() },
    wakeMode: "next-heartbeat",
    payload: { kind: "systemEvent", text: "The tea is ready" },
  });
  await expect
    .poll(() => listCronEvents(reader), { timeout: 10_000 })
    .toMatchObject([
      { action: "added", jobId: id, job: { name: "tea" } },
      { action: "started", jobId: id },
      { action: "finished", jobId: id, status: "ok", summary: "The tea is ready" },
      { action: "removed", jobId: id },
    ]);
  // A response follows every event that was sent on the same socket.
  await pairer.request("device.pair.list");
  expect(listCronEvents(pairer)).toEqual([]);
});

test("a client adds, finds, runs and removes a job, and a reader changes nothing", async () => {
  const { connect } = await startHost();
  const admin = await connect({ scopes: ["operator.admin"] });
  const reader = await connect({ scopes: ["operator.write"] });
  const { id } = await admin.request("cron.add", {
    name: "Tea",
    schedule: { kind: "cron", expr: "@yearly", tz: null },
    wakeMode: "next-heartbeat",
    payload: { kind: "systemEvent", text: "The tea is ready" },
  });
  for (const method of ["cron.add", "cron.update", "cron.run", "cron.remove"])
    await expect(reader.request(method, { id })).rejects.toThrow("missing scope: operator.admin");
  expect(await reader.request("cron.list", { query: "tea", agentId: "Main", limit: null })).toMatchObject({ total: 1 });
  expect(await reader.request("cron.list", { agentId: "ops" })).toMatchObject({ total: 0 });
  const { runId } = await admin.request("cron.run", { jobId: id });
  await expect
    .poll(() => reader.request("cron.runs", { runId }))
    .toMatchObject({ entries: [{ jobId: id, status: "ok" }] });
  expect(await admin.request("cron.remove", { id })).toEqual({ ok: true, removed: true });
  for (const method of ["cron.update", "cron.run", "cron.remove"])
    await expect(admin.request(method, { id, patch: {} })).rejects.toMatchObject({ code: "INVALID_REQUEST" });
});
