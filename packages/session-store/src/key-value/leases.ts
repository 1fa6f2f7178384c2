import { runSteps, runStepsSync, type Steps } from "@oc/core";
import type { LeaseAdapter, LeaseRecord, LeaseToken, Now } from "@oc/lease";
import { getRecord, type Reader, scanRecords, type Transaction, toKey, toPrefixRange, transact } from "./records.ts";
import type { KeyValueStorage } from "./storage.ts";

interface StoredLease extends LeaseRecord {
  expiresAt: number;
  reservation?: { token: string; since: number; until: number };
}

const getLeaseKey = (name: string): string => toKey("lease", name);
const toRecord = ({ name, token, process }: StoredLease): LeaseRecord => ({ name, token, process });
/** The storage has no clock, so the hosts' clocks must agree. */
const getTime = (now: Now): number => now() ?? Date.now();
const isLive = (lease: StoredLease | undefined, now: Now): boolean => (lease?.expiresAt ?? -Infinity) > getTime(now);

export function* isLeaseLive(transaction: Transaction, name: string, now: Now): Steps<boolean> {
  return isLive(yield* transaction.get<StoredLease>(getLeaseKey(name)), now);
}

export function* isLastHolder(transaction: Transaction, { name, token }: LeaseToken): Steps<boolean> {
  return (yield* transaction.get<StoredLease>(getLeaseKey(name)))?.token === token;
}

/** Removes this token's lease or reservation, and returns whether it was the last holder. */
export function* releaseLease(transaction: Transaction, { name, token }: LeaseToken): Steps<boolean> {
  const key = getLeaseKey(name);
  const lease = yield* transaction.get<StoredLease>(key);
  if (lease?.token === token) transaction.set(key, lease.reservation && { ...lease, token: "", expiresAt: 0 });
  else if (lease?.reservation?.token === token) transaction.set(key, { ...lease, reservation: undefined });
  return lease?.token === token;
}

function* findLease(reader: Reader, name: string, now: Now): Steps<LeaseRecord | undefined> {
  const lease = yield* getRecord<StoredLease>(reader, getLeaseKey(name));
  return lease && isLive(lease, now) ? toRecord(lease) : undefined;
}

export function createLeaseAdapter(storage: KeyValueStorage): LeaseAdapter {
  const { sync } = storage;

  /** Stores the result of `update` unless it is `false`, and returns whether it did. */
  const updateLease = (
    name: string,
    update: (lease: StoredLease | undefined) => StoredLease | false,
  ): Promise<boolean> =>
    transact(storage, function* (transaction) {
      const next = update(yield* transaction.get<StoredLease>(getLeaseKey(name)));
      if (next) transaction.set(getLeaseKey(name), next);
      return next !== false;
    });

  const findOtherReservation = (lease: StoredLease | undefined, token: string, now: Now) =>
    lease?.reservation && lease.reservation.token !== token && lease.reservation.until > getTime(now)
      ? lease.reservation
      : undefined;

  return {
    claim: ({ name, token, process, leaseMs }, now) =>
      updateLease(
        name,
        (lease) =>
          !isLive(lease, now) &&
          !findOtherReservation(lease, token, now) && { name, token, process, expiresAt: getTime(now) + leaseMs },
      ),
    async reserve({ name, token }, waitedMs, forMs, now) {
      await updateLease(name, (lease) => {
        const reservation = { token, since: getTime(now) - waitedMs, until: getTime(now) + forMs };
        const isLongest = (findOtherReservation(lease, token, now)?.since ?? Infinity) > reservation.since;
        return lease !== undefined && isLongest && { ...lease, reservation };
      });
    },
    renew: ({ name, token, leaseMs }, now) =>
      updateLease(
        name,
        (lease) => lease?.token === token && isLive(lease, now) && { ...lease, expiresAt: getTime(now) + leaseMs },
      ),
    release: (lease) => transact(storage, (transaction) => releaseLease(transaction, lease)),
    find: (name, now) => runSteps(findLease(storage, name, now)),
    async list(prefix, now) {
      const range = toPrefixRange(getLeaseKey(prefix).slice(0, -1));
      return (
        await runSteps(scanRecords<StoredLease>(storage, { ...range, filter: (lease) => isLive(lease, now) }))
      ).map(toRecord);
    },
    sync: sync && { find: (name, now) => runStepsSync(findLease(sync, name, now)) },
  };
}
