// Records the pending-turn fixtures of a release. It runs only when OC_RECORD_DIRECTORY is set: see docs/reliability.md.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { startPostgres } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { createDeployment } from "../src/deployment.ts";
import { dumpPostgres } from "../src/dump-postgres.ts";
import { startModel } from "../src/model.ts";

const { OC_RECORD_DIRECTORY: directory, OC_RECORD_CLI: cliPath } = process.env;

const saveFixture = (name, content) => writeFileSync(join(directory, `pending-turns.${name}.gz`), gzipSync(content));

/** Kills a host that has one turn in a model call, one in a tool call and one in its delivery. */
async function interruptTurns(engineName, location?) {
  const model = await startModel();
  const deployment = createDeployment({ model, location });
  const launchOptions = { name: "released", cliPath, env: { PROBE_STALL: "tool,delivery" } };
  const host = await deployment.launch(launchOptions).waitFor("running");
  await host.runCommand("sendMessage", "in-tool", true);
  await host.runCommand("sendMessage", "in-delivery");
  await expect.poll(() => deployment.journal.filter(({ kind }) => kind === "stalled")).toHaveLength(2);
  const modelRequested = Promise.withResolvers();
  model.onRequest = () => new Promise(modelRequested.resolve);
  await host.runCommand("sendMessage", "in-model");
  await modelRequested.promise;
  await host.kill();
  saveFixture(`${engineName}.json`, JSON.stringify(deployment.journal));
  return deployment;
}

test.runIf(directory)("records pending turns on SQLite", async () => {
  const { stateDir } = await interruptTurns("sqlite");
  for (const name of ["oc.sqlite", "oc.sqlite-wal"]) saveFixture(name, readFileSync(join(stateDir, "state", name)));
  expect(readFileSync(join(stateDir, "state/oc.sqlite-wal"), "latin1")).toContain("in-delivery");
});

test.runIf(directory)("records pending turns on PostgreSQL", async () => {
  const server = await startPostgres();
  onTestFinished(server.destroy);
  await interruptTurns("postgres", server.url);
  const dump = dumpPostgres(server.url);
  saveFixture("postgres.sql", dump);
  expect(dump.match(/^INSERT INTO pending_turn /gm)).toHaveLength(3);
});
