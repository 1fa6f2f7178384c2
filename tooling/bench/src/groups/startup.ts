import type Sqlite from "better-sqlite3";
import type { Group, Probe, Work } from "../group.ts";
import { assertEqual } from "../measure.ts";

/** Takes the measurement as soon as the process's first write is done. */
function measureAfterFirstWrite(reading: () => number): { run: Work<Probe>; baseline: Work<Sqlite.Database> } {
  return {
    async run({ api }) {
      const store = api.runtime.state.openKeyedStore<string>({ namespace: "startup", maxEntries: 200 });
      await store.register("first", "written");
      const figure = reading();
      assertEqual(await store.lookup("first"), "written");
      return figure;
    },
    async baseline(db) {
      db.exec("create table if not exists entry (key text primary key, json text not null)");
      const { changes } = db.prepare("replace into entry values (?, ?)").run("first", '"written"');
      assertEqual(changes, 1);
      return reading();
    },
  };
}

export default {
  rows: [
    {
      name: "startup-time",
      title: "Process start to first keyed write",
      unit: "ms",
      target: 16,
      ...measureAfterFirstWrite(() => process.uptime() * 1000),
    },
    {
      name: "startup-memory",
      title: "Resident memory after the first keyed write",
      unit: "MB",
      target: 4.3,
      ...measureAfterFirstWrite(() => process.memoryUsage.rss() / 1e6),
    },
  ],
} satisfies Group;
