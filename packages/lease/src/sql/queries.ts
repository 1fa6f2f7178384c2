import { defineSchema, type Expression, type Fragments, type SqlBool, sql } from "@oc/db";
import type { Claim, LeaseToken } from "../port.ts";

interface Tables {
  lease: {
    name: string;
    token: string;
    process: string;
    expires_at: number;
    /** The longest waiter. Without it, a busy process would pass the lease only among its own callers. */
    next_token: string | null;
    next_since: number | null;
    next_until: number | null;
  };
}

export const schema = defineSchema<Tables>({
  area: "lease",
  backup: { omit: { lease: "true" } },
  migrations: [
    ({ text, integer, keyedTable }) => [
      `create table lease (
        name ${text} primary key,
        token ${text} not null,
        process ${text} not null,
        expires_at ${integer} not null,
        next_token ${text},
        next_since ${integer},
        next_until ${integer}
      ) ${keyedTable}`,
    ],
  ],
});

type TimeArgs = { now: number | undefined };

const resolveNow = (now: number | undefined, fragments: Fragments): Expression<number> =>
  sql`coalesce(${now}, ${fragments.now})`;

const noReservation = { next_token: null, next_since: null, next_until: null };

/** A SQL condition for another store's write: the lease `name` is not live. */
export function isLeaseFree(name: string, now: number | undefined, fragments: Fragments): Expression<SqlBool> {
  return sql`not exists (select 1 from lease where name = ${name} and expires_at > ${resolveNow(now, fragments)})`;
}

/** A SQL condition for another store's write: this token is the last holder of its lease. */
export function isLeaseHeld({ name, token }: LeaseToken): Expression<SqlBool> {
  return sql`exists (select 1 from lease where name = ${name} and token = ${token})`;
}

export const claim = schema.query((db, { name, token, process, leaseMs, now }: Claim & TimeArgs, fragments) => {
  const currentTime = resolveNow(now, fragments);
  const leaseColumns = { token, process, expires_at: sql<number>`${currentTime} + ${leaseMs}` };
  return db
    .insertInto("lease")
    .values({ name, ...leaseColumns })
    .onConflict((conflict) =>
      conflict
        .column("name")
        .doUpdateSet(({ ref }) => ({
          token: ref("excluded.token"),
          process: ref("excluded.process"),
          expires_at: ref("excluded.expires_at"),
          ...noReservation,
        }))
        .where("lease.expires_at", "<=", currentTime)
        .where(
          sql<SqlBool>`(lease.next_token is null or lease.next_token = excluded.token or lease.next_until <= ${currentTime})`,
        ),
    );
});

export const reserve = schema.query(
  (
    db,
    { name, token, waitedMs, forMs, now }: LeaseToken & TimeArgs & { waitedMs: number; forMs: number },
    fragments,
  ) => {
    const currentTime = resolveNow(now, fragments);
    const since = sql<number>`${currentTime} - ${waitedMs}`;
    return db
      .updateTable("lease")
      .set({ next_token: token, next_since: since, next_until: sql`${currentTime} + ${forMs}` })
      .where("name", "=", name)
      .where(
        sql<SqlBool>`(next_token is null or next_token = ${token} or next_until <= ${currentTime} or next_since > ${since})`,
      );
  },
);

export const renew = schema.query((db, { name, token, leaseMs, now }: Claim & TimeArgs, fragments) =>
  db
    .updateTable("lease")
    .set({ expires_at: sql`${resolveNow(now, fragments)} + ${leaseMs}` })
    .where("name", "=", name)
    .where("token", "=", token)
    .where("expires_at", ">", resolveNow(now, fragments)),
);

export const deleteUnreserved = schema.query((db, { name, token }: LeaseToken) =>
  db.deleteFrom("lease").where("name", "=", name).where("token", "=", token).where("next_token", "is", null),
);

export const clearHolder = schema.query((db, { name, token }: LeaseToken) =>
  db.updateTable("lease").set({ token: "", expires_at: 0 }).where("name", "=", name).where("token", "=", token),
);

export const cancelReservation = schema.query((db, { name, token }: LeaseToken) =>
  db.updateTable("lease").set(noReservation).where("name", "=", name).where("next_token", "=", token),
);

export const find = schema.query((db, { name, now }: { name: string } & TimeArgs, fragments) =>
  db
    .selectFrom("lease")
    .select(["name", "token", "process"])
    .where("name", "=", name)
    .where("expires_at", ">", resolveNow(now, fragments)),
);

export const lockLease = schema.query((db, { name, token }: LeaseToken, { locking }) =>
  locking(db.selectFrom("lease").select("expires_at").where("name", "=", name).where("token", "=", token)),
);

export const list = schema.query((db, { from, to, now }: { from: string; to: string } & TimeArgs, fragments) =>
  db
    .selectFrom("lease")
    .select(["name", "token", "process"])
    .where("name", ">=", from)
    .where("name", "<", to)
    .where("expires_at", ">", resolveNow(now, fragments)),
);
