import { hasPostgres, startPostgres } from "@oc/test-kit";
import { onTestFinished, test } from "vitest";
import { createProbeChannel } from "./deployment/probe-channel.ts";
import { runScenario, SCENARIO_TIMEOUT_MS } from "./deployment/scenario.ts";

const options = { timeout: SCENARIO_TIMEOUT_MS };

test("one host on SQLite answers in order, and runs each job and tool once", options, () =>
  runScenario({ hostCount: 1, journal: [], channel: createProbeChannel() }),
);

test.skipIf(!hasPostgres)(
  "three hosts on PostgreSQL do the same, also when the database restarts",
  options,
  async () => {
    const server = await startPostgres();
    onTestFinished(server.destroy);
    await runScenario({ hostCount: 3, server, journal: [], channel: createProbeChannel() });
  },
);
