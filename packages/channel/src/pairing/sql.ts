import { bindOperations, type Database, defineSchema, type Generated } from "@oc/db";
import type { AllowlistEntry, PairingStoreAdapter } from "./port.ts";

export const schema = defineSchema<{
  pairing_waiting: { channel: string; requests: string };
  pairing_allowed: { id: Generated<number>; channel: string; account: string; entry: string };
}>({
  area: "pairing",
  migrations: [
    ({ serial, text }) => [
      `create table pairing_waiting (channel ${text} primary key, requests ${text} not null)`,
      `create table pairing_allowed (
        id ${serial},
        channel ${text} not null,
        account ${text} not null,
        entry ${text} not null
      )`,
      "create unique index pairing_allowed_by_entry on pairing_allowed (channel, account, entry)",
    ],
  ],
});

type InChannel = { channel: string };

const findRequests = schema.query((db, { channel }: InChannel) =>
  db.selectFrom("pairing_waiting").select("requests").where("channel", "=", channel),
);

const insertChannel = schema.query((db, { channel }: InChannel) =>
  db
    .insertInto("pairing_waiting")
    .values({ channel, requests: "" })
    .onConflict((conflict) => conflict.doNothing()),
);

const updateRequests = schema.query((db, { channel, expected, next }: InChannel & { expected: string; next: string }) =>
  db
    .updateTable("pairing_waiting")
    .set({ requests: next })
    .where("channel", "=", channel)
    .where("requests", "=", expected),
);

const insertAllowed = schema.query((db, { channel, accountId, entry }: InChannel & AllowlistEntry) =>
  db
    .insertInto("pairing_allowed")
    .values({ channel, account: accountId, entry })
    .onConflict((conflict) => conflict.doNothing()),
);

const findAllowed = schema.query((db, { channel, accountId }: InChannel & { accountId: string }) =>
  db
    .selectFrom("pairing_allowed")
    .select("entry")
    .where("channel", "=", channel)
    .where("account", "=", accountId)
    .orderBy("id"),
);

const deleteAllowed = schema.query((db, { channel, accountId, entry }: InChannel & AllowlistEntry) =>
  db
    .deleteFrom("pairing_allowed")
    .where("channel", "=", channel)
    .where("account", "=", accountId)
    .where("entry", "=", entry),
);

const readWaiting = schema.read(function* (channel: string) {
  return (yield* findRequests.first({ channel }))?.requests ?? "";
});

const swapWaiting = schema.transaction(function* (
  channel: string,
  expected: string,
  next: string,
  allow?: AllowlistEntry,
) {
  if (expected === "") yield* insertChannel.run({ channel });
  if ((yield* updateRequests.run({ channel, expected, next })) === 0) return false;
  if (allow) yield* insertAllowed.run({ channel, ...allow });
  return true;
});

const listAllowed = schema.read(function* (channel: string, accountId: string) {
  return (yield* findAllowed.all({ channel, accountId })).map(({ entry }) => entry);
});

const removeAllowed = schema.transaction(function* (channel: string, allowlistEntry: AllowlistEntry) {
  const changed = (yield* deleteAllowed.run({ channel, ...allowlistEntry })) > 0;
  return { changed, allowFrom: yield* listAllowed(channel, allowlistEntry.accountId) };
});

/** Creates the pairing adapter for SQLite or PostgreSQL. */
export function createSqlPairingAdapter(db: Database): PairingStoreAdapter {
  const operations = { readWaiting, swapWaiting, listAllowed, removeAllowed };
  return bindOperations(db, (channel: string) => `pairing/${channel}`, operations);
}
