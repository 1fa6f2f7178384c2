import type Sqlite from "better-sqlite3";
import type { Group } from "../group.ts";
import { assertEqual, timeEach } from "../measure.ts";

const options = { namespace: "jobs", key: "sync", database: { scope: "shared" }, leaseMs: 30_000, waitMs: 0 } as const;

export default {
  usesDatabase: true,
  rows: [
    {
      name: "lease-uncontended",
      title: "`withLease`, uncontended",
      target: 10,
      peers: ["2026.7.2-beta.5"],
      run: ({ api }) =>
        timeEach(async (index) => assertEqual(await api.runtime.state.withLease(options, async () => index), index)),
      baseline(db: Sqlite.Database) {
        db.exec("create table lease (name text primary key, expires_at integer not null) without rowid");
        const claim = db.prepare("insert into lease values ('sync', ?) on conflict do nothing");
        const release = db.prepare("delete from lease where name = 'sync'");
        return timeEach(() => assertEqual(claim.run(Date.now()).changes + release.run().changes, 2));
      },
    },
  ],
} satisfies Group;
