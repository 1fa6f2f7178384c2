import {
  type Clock,
  createListeners,
  type Listener,
  type Logger,
  silentLogger,
  systemClock,
  withTimeout,
} from "@oc/core";
import type { Database } from "@oc/db";
import { createLeases, type Lock, type LockOptions, type Locks } from "@oc/lease";
import { readActiveEvents } from "./active-events.ts";
import { type ApiDeps, createApi } from "./api.ts";
import { createEventsWrite, serializeEvent } from "./append.ts";
import { createCompactionWrite } from "./append-compaction.ts";
import { TranscriptError } from "./errors.ts";
import { getLockName, resolveTranscript } from "./identity.ts";
import { type Masker, maskCredentials } from "./mask.ts";
import { createPendingTurns } from "./pending-turns.ts";
import type { Archive, TranscriptAdapter } from "./port.ts";
import { createFullPageRequest, parseEvents, readArchiveLines, readTail } from "./read.ts";
import { createSqlTranscriptAdapter } from "./sql/adapter.ts";
import { createStoreResolver, type StoreResolver, type StoreSettings } from "./store-resolver.ts";
import type {
  ActiveEventsPage,
  ActiveEventsRange,
  CompactionFields,
  EventJson,
  PendingTurns,
  StoreScope,
  TailPage,
  TranscriptApi,
  TranscriptEvent,
  TranscriptId,
  TranscriptUpdate,
  TurnOptions,
} from "./types.ts";
import { Writer } from "./writer.ts";

const CLOSE_TIMEOUT_MS = 5000;

export interface TranscriptSettings extends StoreSettings {
  /** Replaces `maskCredentials`. `false` stores messages unmasked. */
  mask?: Masker | false;
  /** Replaces the host's known secret values in `text`. It applies only with the default `mask`. */
  redactSecrets?(text: string): string;
  /** The config's `logging.redactPatterns`. */
  redactPatterns?(): readonly string[] | undefined;
  clock?: Clock;
  logger?: Logger;
}

export type TranscriptsDeps = ({ db: Database } | { adapter: TranscriptAdapter }) & TranscriptSettings;

/** The host's API for transcripts. */
export interface Transcripts extends TranscriptApi {
  /** Only the functions of `TranscriptApi`, for the SDK. */
  api: TranscriptApi;
  stores: StoreResolver;
  /** Locks in the same storage as the transcripts, so that a write can check them atomically. */
  locks: Locks;
  pendingTurns: PendingTurns;
  /** Calls `listener` for each update that this process publishes. Returns the function that unsubscribes. */
  onSessionTranscriptUpdate(listener: Listener<TranscriptUpdate>): () => void;
  /** Reads all events synchronously. Throws `TRANSCRIPT_SYNC_UNSUPPORTED` if the adapter has no `sync`. */
  loadTranscriptEventsSync(id: TranscriptId): TranscriptEvent[];
  /** Pages the visible messages backwards from the newest. `maxMessages` defaults to 100. */
  readVisibleTail(params: TranscriptId & { before?: number; maxMessages?: number }): Promise<TailPage>;
  /** Reads the latest `limit` events of the active branch, of any type, between the `seq` values `after` and `before`. */
  readActiveEvents(params: TranscriptId & ActiveEventsRange): Promise<ActiveEventsPage>;
  /** Appends a `compaction` event. Resolves to `false`, and writes nothing, if `firstKeptEntryId` is not active. */
  appendCompaction(params: TranscriptId & Pick<TurnOptions, "lease">, fields: CompactionFields): Promise<boolean>;
  /** Acquires the transcript's exclusive turn lease. Pass it to each append as `lease`, and release it afterwards. */
  acquireTurnLease(params: TranscriptId & LockOptions): Promise<Lock>;
  /** Atomically appends events of any type, unmasked, skipping existing ids. Resolves to the number written. */
  appendEvents(id: TranscriptId, events: readonly TranscriptEvent[]): Promise<number>;
  /** As `appendEvents`, for results of `serializeEvent`. A large batch then takes about half the memory. */
  appendSerializedEvents(id: TranscriptId, jsons: readonly EventJson[]): Promise<number>;
  /** As `appendEvents`, but replaces the whole log, which resets all cursors. */
  replaceEvents(id: TranscriptId, events: readonly TranscriptEvent[]): Promise<number>;
  /** Archives a transcript, which then reads as missing. Resolves to whether it existed. */
  archive(id: TranscriptId): Promise<boolean>;
  /** Lists a store's archived transcripts. */
  listArchives(scope: StoreScope): Promise<Archive[]>;
  /** Yields the archive as JSON Lines, each line with its newline. */
  exportArchive(archive: Archive): AsyncIterable<string>;
  /** Waits up to 5 s for `work` and for accepted writes, and then releases every lock. */
  close(work?: Promise<unknown>): Promise<void>;
}

/** Creates the transcript store on `deps.adapter`, or else on `deps.db`. */
export function createTranscripts(deps: TranscriptsDeps): Transcripts {
  const { clock = systemClock, logger = silentLogger, mask = maskCredentials, redactPatterns } = deps;
  const adapter = "adapter" in deps ? deps.adapter : createSqlTranscriptAdapter(deps.db);
  const stores = createStoreResolver(deps);
  const locks = createLeases({ adapter: adapter.leases, clock, logger });
  const writer = new Writer(adapter, locks, clock);
  const listeners = createListeners<TranscriptUpdate>("transcript updates", logger);
  const apiDeps: ApiDeps = {
    adapter,
    clock,
    mask,
    stores,
    writer,
    listeners,
    redactPatterns,
    redactSecrets: deps.redactSecrets,
  };
  const api = createApi(apiDeps);

  function writeEvents(id: TranscriptId, jsons: readonly EventJson[], mode: "append" | "replace"): Promise<number> {
    const transcript = resolveTranscript(stores, id);
    return writer.write(transcript, createEventsWrite(apiDeps, transcript, jsons, mode));
  }

  return {
    ...api,
    api,
    stores,
    locks,
    pendingTurns: createPendingTurns(adapter, locks, stores),
    onSessionTranscriptUpdate: listeners.add,

    loadTranscriptEventsSync(id) {
      if (adapter.sync)
        return parseEvents(adapter.sync.page(resolveTranscript(stores, id), createFullPageRequest("log")));
      const message = "This host's transcript adapter has no synchronous form. Use readSessionTranscriptEvents";
      throw new TranscriptError("TRANSCRIPT_SYNC_UNSUPPORTED", message);
    },

    readVisibleTail: async (params) => readTail(adapter, resolveTranscript(stores, params), params),
    readActiveEvents: async (params) => readActiveEvents(adapter, resolveTranscript(stores, params), params),
    async appendCompaction(params, fields) {
      const transcript = resolveTranscript(stores, params);
      return writer.write(transcript, createCompactionWrite(apiDeps, transcript, fields, params.lease));
    },
    async acquireTurnLease(params) {
      const transcript = resolveTranscript(stores, params);
      const lease = await locks.acquire(getLockName("turn", transcript), params);
      writer.prefetchHead(transcript, lease);
      return lease;
    },
    appendEvents: async (id, events) => writeEvents(id, events.map(serializeEvent), "append"),
    appendSerializedEvents: async (id, jsons) => writeEvents(id, [...jsons], "append"),
    replaceEvents: async (id, events) => writeEvents(id, events.map(serializeEvent), "replace"),

    async archive(id) {
      const transcript = resolveTranscript(stores, id);
      return writer.withLock(transcript, () => adapter.remove(transcript, clock.now()));
    },
    listArchives: async (scope) => adapter.listArchives(stores.resolve(scope).store),
    exportArchive: (archive) => readArchiveLines(adapter, archive),

    async close(work) {
      const finished = Promise.resolve(work).then(() => writer.idle());
      await withTimeout(systemClock, CLOSE_TIMEOUT_MS, finished).catch(() =>
        logger.warn("Closing while a callback still holds a session or transcript lock"),
      );
      await locks.close();
      listeners.clear();
    },
  };
}
