import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createChannelIngressDrain } from "@oc/ingress-drain";
import { createIngressQueues } from "@oc/ingress-queue";
import { createTempDirectory, describeEngines, startNode } from "@oc/test-kit";
import { expect, test, vi } from "vitest";

const WORKER = join(import.meta.dirname, "drain-worker.ts");
const SLOW = { timeout: 60_000 };
const waitForOutput = ({ output }, word) =>
  vi.waitFor(() => expect(output.stdout + output.stderr).toContain(word), SLOW);

describeEngines((engine) => {
  async function createFixture() {
    const database = await engine.create();
    const queue = createIngressQueues({ db: database.open() }).forPlugin({ id: "chat" }).openChannelIngressQueue();
    return { location: database.location, queue };
  }

  test("four processes claim each event once, and preserve each lane's order", SLOW, async () => {
    const { location, queue } = await createFixture();
    const log = join(createTempDirectory({ log: "" }), "log");
    const workers = Array.from({ length: 4 }, () => startNode([WORKER, location, log]));
    for (const worker of workers) await waitForOutput(worker, "ready");
    const lanes = [..."abcdefgh"];
    const serials = Array.from({ length: 20 }, (_, serial) => serial);
    const enqueueEvent = (lane, serial) =>
      queue.enqueue(lane + serial, serial, { laneKey: lane < "e" ? lane : undefined });
    await Promise.all(serials.flatMap((serial) => lanes.map((lane) => enqueueEvent(lane, serial))));
    const readLogLines = () =>
      readFileSync(log, "utf8")
        .trim()
        .split("\n")
        .map((line) => line.split(" "));
    await vi.waitFor(() => expect(readLogLines().length).toBeGreaterThanOrEqual(320), SLOW);
    for (const { child } of workers) child.stdin.end();
    for (const { exited } of workers) expect(await exited).toMatchObject({ code: 0, stderr: "" });

    for (const lane of lanes) {
      const steps = readLogLines().flatMap(([id, step]) => (id[0] === lane ? `${id} ${step}` : []));
      expect(steps).toEqual(serials.flatMap((serial) => [`${lane}${serial} start`, `${lane}${serial} end`]));
    }
    expect(new Set(readLogLines().map(([, , pid]) => pid)).size).toBeGreaterThan(1);
  });

  test("a live process keeps its claim, and a killed one loses it immediately", SLOW, async () => {
    const { location, queue } = await createFixture();
    for (const id of ["a1", "a2"]) await queue.enqueue(id, id, { laneKey: "a" });
    const worker = startNode([WORKER, location]);
    await waitForOutput(worker, "holding");
    const handledIds = [];
    const drain = createChannelIngressDrain({
      queue,
      dispatchClaimedEvent: ({ id, attempts }) => void handledIds.push([id, attempts]),
    });
    expect(await drain.drainOnce()).toEqual({ started: 0 });
    worker.child.kill("SIGKILL");
    await worker.exited;
    while ((await drain.drainOnce()).started) await drain.waitForIdle();
    expect(handledIds).toEqual([
      ["a1", 1],
      ["a2", 0],
    ]);
  });
});
