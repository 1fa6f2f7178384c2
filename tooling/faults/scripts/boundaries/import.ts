import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { importOpenClaw } from "@oc/openclaw-import";
import { MIB, writeFile } from "../boundary-host.ts";

const SHARED_PATH = "state/openclaw.sqlite";
const AGENT_PATH = "agents/main/agent/openclaw-agent.sqlite";

/** Imports a state directory whose database at `path` is the result of `sql`, and returns the report's counts. */
async function importDatabase(directory, path, sql) {
  const source = join(directory, "source");
  {
    using database = new DatabaseSync(writeFile(source, path, ""));
    database.exec(`pragma journal_mode = off; pragma synchronous = off; create table schema_meta (meta_key); ${sql}`);
  }
  return (await importOpenClaw({ directory: source, env: { HOME: directory } })).counts;
}

const defineVersionBoundary = (limit, path) => ({
  limit,
  code: "IMPORT_SOURCE_UNSUPPORTED",
  attempt: (version, directory) => importDatabase(directory, path, `pragma user_version = ${version}`).then(Boolean),
});

export default {
  "shared schema version": defineVersionBoundary(18, SHARED_PATH),
  "agent schema version": defineVersionBoundary(23, AGENT_PATH),
  "runs of a job": {
    limit: 2000,
    async attempt(size, directory) {
      const job = {
        name: "job",
        schedule: { kind: "every", everyMs: 60_000 },
        payload: { kind: "systemEvent", text: "a" },
      };
      const sql = `
        create table cron_jobs as select 'job' as job_id, '${JSON.stringify(job)}' as job_json, '{}' as state_json, 1 as sort_order;
        create table task_runs as with recursive serials(n) as (select 1 union all select n + 1 from serials where n < ${size})
          select 'task-' || n as task_id, 'cron' as runtime, null as parent_flow_id, n as created_at, 'job' as source_id, n as ended_at from serials`;
      return (await importDatabase(directory, SHARED_PATH, sql)).cronRuns.imported === size;
    },
  },
  "transcript event": {
    limit: 128 * MIB,
    async attempt(size, directory) {
      const [start, end] = [
        '{"type":"message","id":"e","parentId":null,"message":{"role":"assistant","content":"',
        '"}}',
      ];
      const sql = `
        create table session_nodes as select 'agent:main:main' as session_key, '{"sessionId":"s","updatedAt":1}' as entry_json;
        create table transcript_events as select 's' as session_id, 1 as seq,
          '${start}' || printf('%.*c', ${size - start.length - end.length}, 'x') || '${end}' as event_json`;
      return (await importDatabase(directory, AGENT_PATH, sql)).events.imported === 1;
    },
  },
};
