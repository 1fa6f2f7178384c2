import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { lazy } from "@oc/core";
import Sqlite from "better-sqlite3";
import type { Group } from "../group.ts";
import { assertEqual } from "../measure.ts";

const LARGE_EVENT_COUNT = 1_000_000;
/** Half of the events are in one transcript, and the others in transcripts of this length. */
const SHORT_TRANSCRIPT_LENGTH = 250;
const USAGE_REPORTER = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

interface Usage {
  wallMs: number;
  cpuMs: number;
  peakMegabytes: number;
}

/** Writes an agent database with OpenClaw's tables. An event is a message of about 400 bytes. */
function writeSource(directory: string, eventCount: number): void {
  const path = join(directory, "agents/main/agent/openclaw-agent.sqlite");
  mkdirSync(dirname(path), { recursive: true });
  const database = new Sqlite(path);
  const longLength = eventCount / 2;
  const formatEventId = (serial: string): string =>
    `printf('%08x-0000-4000-8000-%012x', (${serial}) * 2654435761 % 4294967296, ${serial})`;
  database.exec(`
    pragma journal_mode = off;
    pragma synchronous = off;
    pragma user_version = 23;
    create table schema_meta (meta_key text primary key);
    create table session_nodes (session_key text primary key, entry_json text);
    create table session_windows (session_id text primary key, session_key text, created_at integer);
    create table transcript_events (session_id text, seq integer, event_json text, primary key (session_id, seq));
    with recursive serials(n) as (select 0 union all select n + 1 from serials where n + 1 < ${eventCount}),
      events as (select n, iif(n < ${longLength}, 0, n / ${SHORT_TRANSCRIPT_LENGTH}) as session,
        iif(n < ${longLength}, n, n % ${SHORT_TRANSCRIPT_LENGTH}) as seq from serials)
    insert into transcript_events select 's-' || session, seq, iif(seq = 0,
      json_object('type', 'session', 'version', 4, 'id', 's-' || session),
      json_object('type', 'message', 'id', ${formatEventId("n")}, 'parentId', iif(seq > 1, ${formatEventId("n - 1")}, null),
        'timestamp', '2027-01-01T00:00:00.000Z',
        'message', json_object('role', iif(seq % 2, 'user', 'assistant'), 'content', printf('%.200c', 'x') || n)))
      from events;
    insert into session_windows select session_id, 'agent:main:chat:direct:' || session_id, 1 from transcript_events where seq = 0;
    insert into session_nodes select session_key, json_object('sessionId', session_id, 'updatedAt', 1) from session_windows;
  `);
  database.close();
}

/** Runs `oc import openclaw` in a new process, into an empty SQLite database. */
function measureImport(eventCount: number): Usage {
  using root = mkdtempDisposableSync(join(tmpdir(), "oc-bench-import-"));
  const directory = join(root.path, "source");
  writeSource(directory, eventCount);
  const oc = fileURLToPath(new URL("main.js", import.meta.resolve("@oc/cli")));
  const args = ["--import", USAGE_REPORTER, oc, "import", "openclaw", directory, "--json"];
  const env = { HOME: root.path, TMPDIR: root.path };
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
  const wallMs = performance.now() - startedAt;
  if (status !== 0) throw new Error(`The import failed: ${stderr}`);
  assertEqual(JSON.parse(stdout).counts.events.imported, eventCount);
  const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trim().split("\n").at(-1) as string);
  return { wallMs, cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000, peakMegabytes: usage.maxRSS / 1024 };
}

/** The rows share one run. */
const measureLargeImport = lazy(() => measureImport(LARGE_EVENT_COUNT));

export default {
  rows: [
    {
      name: "import-time",
      title: "`oc import openclaw`, 1,000,000 transcript events",
      unit: "ms",
      limit: 120_000,
      run: async () => measureLargeImport().wallMs,
    },
    {
      name: "import-cpu",
      title: "CPU time to import 1,000,000 events",
      unit: "ms",
      run: async () => measureLargeImport().cpuMs,
    },
    {
      name: "import-memory",
      title: "Peak memory to import 1,000,000 events",
      unit: "MB",
      limit: 300,
      run: async () => measureLargeImport().peakMegabytes,
    },
    {
      name: "import-growth",
      title: "`oc import openclaw`, 100,000 and 1,000,000 events",
      unit: "ms",
      maxRatio: 12,
      small: async () => measureImport(LARGE_EVENT_COUNT / 10).wallMs,
      large: async () => measureLargeImport().wallMs,
    },
  ],
} satisfies Group;
