import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describeEngines, runNode } from "@oc/test-kit";
import { afterAll, expect, test } from "vitest";
import { auditDeployment, filterJournal } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { startModel } from "../src/model.ts";
import { createRandom, selectByRunMode } from "../src/run-mode.ts";

/** Each series starts on an empty database, so that its first kills come among the first uses. */
const [SERIES, ROUNDS] = selectByRunMode([20, 10], [1, 5]);

const KINDS = ["keyed", "blob", "flow", "config", "accepted", "reply", "tool"];

describeEngines((engine) => {
  const totals = Object.fromEntries([...KINDS, "kills", "sentAgain"].map((kind) => [kind, 0]));
  afterAll(() => {
    const { kills, keyed, blob, flow, config, accepted, sentAgain, tool } = totals;
    console.log(
      `${engine.name}: ${kills} kills, ${keyed + blob + flow + config} acknowledged writes, ` +
        `${accepted} accepted messages, ${sentAgain} replies sent again, ${tool} tool calls`,
    );
  });

  test("a kill inside each schema's first migration loses nothing, and leaves it to be run again", async () => {
    const { location } = await engine.create();
    const deployment = createDeployment({ model: await startModel(), location });
    const script = join(import.meta.dirname, "../scripts/kill-during-migration.ts");
    const database = engine.name === "sqlite" ? join(deployment.stateDir, "state/oc.sqlite") : location;
    for (const schemaName of selectByRunMode(
      ["keyed", "blob", "flow", "ingress", "lease", "session"],
      ["ingress", "session"],
    )) {
      const env = { PROBE_NAME: schemaName };
      const { code, stdout, stderr } = await runNode([script, deployment.stateDir, database, schemaName], { env });
      const entries = stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      expect(code).toBe(null);
      expect(stderr).toBe("");
      expect(entries.at(-1)?.kind).toBe("migrating");
      deployment.journal.push(...entries);
    }
    expect(filterJournal(deployment.journal, "accepted")).not.toEqual([]);
    await auditDeployment(await deployment.launch().waitFor("running"), deployment.journal);
  });

  test.for(Array.from({ length: SERIES }, (_, series) => series))(
    `series %i: ${ROUNDS} kills during mixed traffic lose nothing`,
    async (series) => {
      const random = createRandom(series);
      const deployment = createDeployment({ model: await startModel(), location: (await engine.create()).location });
      const { journal } = deployment;
      for (let round = 0; round < ROUNDS; round++) {
        const host = await deployment.launch().waitFor("registered");
        host.runCommand("startTraffic", { chats: ["a", "b", "c"] }).catch(() => {});
        // Measured in progress and not in time, so that a slow machine is killed at the same points.
        if (round >= 2) await host.waitFor("reply").then(() => host.waitForEntries(random(80)));
        await sleep(random(round >= 2 ? 20 : 120));
        await host.kill();
        totals.kills++;
      }

      await auditDeployment(await deployment.launch().waitFor("running"), journal);
      expect(["failed", "declined", "statusReply"].flatMap((kind) => filterJournal(journal, kind))).toEqual([]);
      expect(KINDS.filter((kind) => filterJournal(journal, kind).length === 0)).toEqual([]);
      for (const kind of KINDS) totals[kind] += filterJournal(journal, kind).length;
      const repliedIds = filterJournal(journal, "reply").map(({ id }) => id);
      totals.sentAgain += repliedIds.length - new Set(repliedIds).size;
    },
  );
});
