import type Sqlite from "better-sqlite3";
import type { Group } from "../group.ts";
import { assertEqual, timeEach } from "../measure.ts";

const sessionKey = "agent:main:main";
const job = { controllerId: "bench", goal: "Review the new pull requests", stateJson: { seen: 0 } };

export default {
  usesDatabase: true,
  rows: [
    {
      name: "flow-update",
      title: "Task flow, create and update",
      target: 6,
      run({ api }) {
        const flows = api.runtime.tasks.managedFlows.bindSession({ sessionKey });
        return timeEach((seen) => {
          const { flowId, revision } = flows.createManaged(job);
          assertEqual(flows.setWaiting({ flowId, expectedRevision: revision, stateJson: { seen } }).applied, true);
        });
      },
      baseline(db: Sqlite.Database) {
        db.exec("create table flow (id text primary key, revision integer not null, json text not null)");
        const insert = db.prepare("insert into flow values (?, 0, ?)");
        const update = db.prepare("update flow set revision = 1, json = ? where id = ? and revision = 0");
        return timeEach((seen) => {
          const id = crypto.randomUUID();
          insert.run(id, JSON.stringify(job));
          assertEqual(update.run(JSON.stringify({ ...job, stateJson: { seen } }), id).changes, 1);
        });
      },
    },
  ],
} satisfies Group;
