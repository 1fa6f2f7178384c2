import { hasPostgres, postgres, sqlite } from "@oc/test-kit";
import { expect, test } from "vitest";
import { auditDeployment, findFirstReply } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { buildNamespacePrefix } from "../src/host-process.ts";
import { startModel } from "../src/model.ts";
import { selectByRunMode } from "../src/run-mode.ts";

/** The table of docs/several-hosts.md, in seconds. */
const STOPPED = {
  failure: "stopped gracefully",
  signal: "SIGTERM",
  limits: { lease: 0, session: 0, reply: 5, claim: 0 },
};
const DIED = {
  failure: "died on this machine",
  signal: "SIGKILL",
  limits: { lease: 0, session: 0, reply: 5, claim: 5 },
};
const REMOTE = { engine: postgres, limits: { lease: 30, session: 30, reply: 35, claim: 70 } };
const CASES = selectByRunMode(
  [
    ...[sqlite, postgres].flatMap((engine) => [STOPPED, DIED].map((row) => ({ engine, ...row }))),
    { failure: "died on another machine", signal: "SIGKILL", elsewhere: true, ...REMOTE },
    { failure: "is frozen", signal: "SIGSTOP", ...REMOTE },
  ],
  [{ engine: postgres, ...DIED }],
).filter(({ engine }) => hasPostgres || engine === sqlite);

/** The allowance for the standby host's first turn. The short mode may share its machine. */
const WORK_SECONDS = selectByRunMode(3, 15);

test.for(CASES)(
  "$engine.name: the work of a host that $failure is taken over in time",
  async ({ engine, failure, signal, elsewhere, limits }) => {
    const model = await startModel();
    const deployment = createDeployment({ model, location: (await engine.create()).location });
    const { journal } = deployment;
    const wrapper = elsewhere ? buildNamespacePrefix("u", "hostname elsewhere") : [];
    const holder = await deployment.launch({ wrapper, env: { PROBE_STALL: "claim" } }).waitFor("running");
    let requestCount = 0;
    model.onRequest = () => new Promise(() => requestCount++);
    await holder.runCommand("takeLocks");
    const adopted = await holder.runCommand("sendMessage", "alone");
    await holder.runCommand("sendMessage", "continued");
    const claimed = await holder.runCommand("sendMessage", "blocked");
    await holder.waitFor("stalled");
    await expect.poll(() => requestCount).toBe(2);
    model.onRequest = () => {};
    const standbyHost = await deployment.launch().waitFor("running");
    expect(findFirstReply(journal, adopted) ?? findFirstReply(journal, claimed)).toBeUndefined();

    if (signal === "SIGSTOP") holder.child.kill(signal);
    else await holder.kill(signal);
    const failedAt = performance.now();
    const waitForReply = (id) => expect.poll(() => findFirstReply(journal, id), { timeout: 100_000 }).toBeDefined();
    const takeovers = {
      lease: standbyHost.runCommand("takeLocks"),
      session: standbyHost.runCommand("sendMessage", "continued").then(waitForReply),
      reply: waitForReply(adopted),
      claim: waitForReply(claimed),
    };
    const seconds = {};
    await Promise.all(
      Object.entries(takeovers).map(async ([resource, done]) => {
        await done;
        seconds[resource] = Math.round((performance.now() - failedAt) / 100) / 10;
      }),
    );
    console.log(`${engine.name}, ${failure}, in seconds: ${JSON.stringify(seconds)}`);
    for (const resource in limits) expect(seconds[resource], resource).toBeLessThan(limits[resource] + WORK_SECONDS);
    await auditDeployment(standbyHost, journal);
  },
);
