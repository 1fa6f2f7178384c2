import { type Database, type Statements, together } from "@oc/db";
import type { Claim, LeaseAdapter, LeaseToken, Now } from "../port.ts";
import * as queries from "./queries.ts";

const { schema } = queries;

const claim = schema.write(function* (request: Claim, now: Now) {
  return (yield* queries.claim.run({ ...request, now: now() })) > 0;
});

const reserve = schema.write(function* ({ name, token }: LeaseToken, waitedMs: number, forMs: number, now: Now) {
  yield* queries.reserve.run({ name, token, waitedMs, forMs, now: now() });
});

const renew = schema.write(function* (request: Claim, now: Now) {
  return (yield* queries.renew.run({ ...request, now: now() })) > 0;
});

/** Its statements are independent, so it needs no transaction. Returns whether `lease` was the last holder. */
const release = schema.write(function* (lease: LeaseToken) {
  if ((yield* queries.deleteUnreserved.run(lease)) || (yield* queries.clearHolder.run(lease))) return true;
  yield* queries.cancelReservation.run(lease);
  return false;
});

/** The failure of `requireLease`, which rolls its transaction back. */
export class LeaseNotHeldError extends Error {}

const createNotHeldError = (): Error => new LeaseNotHeldError();

/** Fails the transaction unless `lease` is still the last holder, and locks its row. It needs no round trip. */
export function requireLease(lease: LeaseToken): Statements<void> {
  return queries.lockLease.require(lease, createNotHeldError);
}

/** As `requireLease`, and releases the lease with the transaction. */
export function* requireAndReleaseLease(lease: LeaseToken): Statements<void> {
  yield* requireLease(lease);
  yield* queries.deleteUnreserved.send(lease);
  yield* queries.clearHolder.send(lease);
}

/** Runs `statements` between an attempt to claim a lease and its release. They must test `isLeaseHeld`. */
export function* withTransientLease<Result>(
  request: Claim,
  now: Now,
  statements: Statements<Result>,
): Statements<Result> {
  yield* queries.claim.send({ ...request, now: now() });
  return (yield* together(statements, queries.deleteUnreserved.send(request)))[0];
}

const find = schema.read((name: string, now: Now) => queries.find.first({ name, now: now() }));

// "0" follows "/".
const list = schema.read((prefix: string, now: Now) =>
  queries.list.all({ from: prefix, to: `${prefix.slice(0, -1)}0`, now: now() }),
);

/** Creates the `LeaseAdapter` for SQLite and PostgreSQL. */
export function createSqlLeaseAdapter(db: Database): LeaseAdapter {
  return {
    claim: (request, now) => db.run(claim(request, now), request.name),
    reserve: (lease, ...args) => db.run(reserve(lease, ...args), lease.name),
    renew: (request, now) => db.run(renew(request, now), request.name),
    release: (lease) => db.run(release(lease), lease.name),
    find: (name, now) => db.run(find(name, now)),
    list: (prefix, now) => db.run(list(prefix, now)),
    sync: { find: (name, now) => db.runSync(find(name, now)) },
  };
}
