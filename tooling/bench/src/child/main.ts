// One run: one group on one side. Whatever this file imports counts towards every side's start-up.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type Sqlite from "better-sqlite3";
import type { Group, Row } from "../group.ts";
import { loadProbe } from "./hosts.ts";
import type { Figures, Job } from "./job.ts";

function openBaselineDatabase(stateDir: string): Sqlite.Database {
  const Driver: typeof Sqlite = createRequire(import.meta.url)("better-sqlite3");
  return new Driver(join(stateDir, "baseline.sqlite")).exec("pragma synchronous = normal; pragma journal_mode = wal");
}

async function prepareSide(job: Job, group: Group): Promise<(row: Row) => Promise<number[]>> {
  if (job.side === "baseline") {
    const db = openBaselineDatabase(job.stateDir);
    return async (row) => ("baseline" in row && row.baseline ? [await row.baseline(db)] : []);
  }
  if (job.side === "library") {
    const db = openBaselineDatabase(job.stateDir);
    return async (row) => ("run" in row && row.library ? [await row.library.run(db)] : []);
  }
  const probe = await loadProbe(job, group);
  return async (row) => {
    if ("run" in row) return [await row.run(probe)];
    if ("runOurs" in row) return [await row.runOurs(), await row.runLibrary()];
    return [await row.small(probe), await row.large(probe)];
  };
}

const job: Job = JSON.parse(process.argv[2] as string);
const group: Group = (await import(new URL(`../groups/${job.group}.mjs`, import.meta.url).href)).default;
const measure = await prepareSide(job, group);
const figures: Figures = {};
for (const row of group.rows) if (job.rows.includes(row.name)) figures[row.name] = await measure(row);
writeFileSync(job.resultFile, JSON.stringify(figures));
// The peer has no way to be closed, and a group's servers are still listening.
process.exit(0);
