import { hasPostgres, postgres } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createFixture } from "./create-fixture.ts";

const BACKLOG = 10_000;

// Statements are planned while the table is nearly empty, and the backlog arrives before any statistics do.
test.skipIf(!hasPostgres).each([100, BACKLOG])(
  "on PostgreSQL a pass reads little of a backlog in %i lanes",
  async (lanes) => {
    const database = await postgres.create();
    const db = database.open({ maxConnections: 1 });
    const { queue, openDrain } = createFixture({ db });
    const drain = openDrain();
    for (let serial = 0; serial < 10; serial++) {
      await queue.enqueue(`early${serial}`, 1, { laneKey: "early" });
      await drain.runPass();
    }
    await database.sql(`
    insert into ingress_event (queue, id, status, listed_at, gate, aside, place, lane_key, received_at, updated_at, attempts, payload)
    select queue, 'm' || n, 'pending', n, case when n <= ${lanes} then 2 else 3 end, 0, '', 'l' || n % ${lanes}, n, n, 0, '1'
    from ingress_queue, generate_series(1, ${BACKLOG}) n`);
    expect(await drain.runPass()).toBe(32);
    expect(await drain.runPass()).toBe(32);

    // A connection reports its counts when it ends.
    await db.close();
    const readTableStatistics = async () => {
      const [row] = await database.sql(`
      select n_tup_upd::int as updated, (seq_tup_read + idx_tup_fetch)::int as read
      from pg_stat_user_tables where relid = 'ingress_event'::regclass`);
      return row;
    };
    await expect
      .poll(async () => (await readTableStatistics()).updated, { timeout: 10_000 })
      .toBeGreaterThanOrEqual(148);
    expect((await readTableStatistics()).read).toBeLessThan(BACKLOG / 2);
  },
);
