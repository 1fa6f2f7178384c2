import type { Json } from "@oc/core";
import type { Lock, Locks } from "@oc/lease";
import { resolveTranscript } from "./identity.ts";
import { toJson } from "./limits.ts";
import type { StoredPendingTurn, TranscriptAdapter } from "./port.ts";
import type { StoreResolver } from "./store-resolver.ts";
import type { PendingTurn, PendingTurnRecord, PendingTurns } from "./types.ts";

const MAX_PENDING_BYTES = 2 ** 20;

export function serializePendingTurn(data: Json): string {
  return toJson("pending turn", data, MAX_PENDING_BYTES);
}

/** Returns the id prefix of a queue. It is a digest, because `queueKey` may exceed the size limit of an index entry. */
const getIdPrefix = (queueKey: string): string =>
  `${process.getBuiltinModule("node:crypto").hash("sha256", queueKey, "base64url").slice(0, 22)}/`;
const getPendingLockName = (id: string): string => `transcript/pending/${id}`;

/** Never throws, so that a corrupt record does not hide the others. */
function parseRecord({ id, json, attempts }: StoredPendingTurn): PendingTurnRecord {
  try {
    return { id, data: JSON.parse(json), attempts };
  } catch {
    return { id, data: null, attempts };
  }
}

/** Each record has its own lock, because the delivery of a reply continues after the turn's lease is released. */
export function createPendingTurns(adapter: TranscriptAdapter, locks: Locks, stores: StoreResolver): PendingTurns {
  const { undelivered } = adapter;

  function toOwnedTurn(record: PendingTurnRecord, lock: Lock): PendingTurn {
    const { id } = record;
    const release = async (): Promise<void> => {
      await lock.release();
    };
    const clear = (): Promise<void> => adapter.clearPending(id, lock).then(release);
    const save: PendingTurn["save"] = async (data, { failed = false, transcript } = {}) => {
      const address = transcript && resolveTranscript(stores, transcript);
      await undelivered?.save({ id, json: toJson("pending turn", data), failed, address }, lock);
      return undelivered !== undefined;
    };
    return { ...record, signal: lock.signal, verify: () => lock.verify(), save, clear, release };
  }

  async function takeOverWithLock(id: string, lock: Lock | undefined): Promise<PendingTurn | undefined> {
    if (!lock) return undefined;
    let stored: StoredPendingTurn | undefined;
    try {
      stored = await adapter.retryPending(id);
      return stored && toOwnedTurn(parseRecord(stored), lock);
    } finally {
      if (!stored) await lock.release();
    }
  }

  return {
    async open(data, queueKey = "") {
      const record = parseRecord({
        id: getIdPrefix(queueKey) + crypto.randomUUID(),
        json: serializePendingTurn(data),
        attempts: 1,
      });
      return toOwnedTurn(record, await locks.acquire(getPendingLockName(record.id)));
    },
    list: async (queueKey) =>
      (await adapter.listPending(queueKey === undefined ? undefined : getIdPrefix(queueKey))).map(parseRecord),
    listFailed: async () => (await undelivered?.listFailed())?.map(parseRecord) ?? [],
    countFailed: async () => (await undelivered?.countFailed?.()) ?? (await undelivered?.listFailed())?.length ?? 0,
    resubmit: async (id) => (await undelivered?.resubmit(id)) ?? false,
    takeOver: async (id) => takeOverWithLock(id, await locks.tryAcquire(getPendingLockName(id))),
    waitAndTakeOver: async (id, signal) =>
      takeOverWithLock(id, await locks.acquire(getPendingLockName(id), { signal })),
  };
}
