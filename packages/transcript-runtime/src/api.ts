import type { Listeners } from "@oc/core";
import { type AppendDeps, createMessageWrite } from "./append.ts";
import { TranscriptError } from "./errors.ts";
import { createUpdate, type ResolvedTranscript, resolveTranscript, toIdentity, toTarget } from "./identity.ts";
import { createFullPageRequest, parseEvents, readAllEvents, readDelta, toVisibleEntry } from "./read.ts";
import type { StoreResolver } from "./store-resolver.ts";
import type { LockedTranscript, TranscriptApi, TranscriptUpdate, WriteScope } from "./types.ts";
import type { LockScope, Writer } from "./writer.ts";

export interface ApiDeps extends AppendDeps {
  stores: StoreResolver;
  writer: Writer;
  listeners: Listeners<TranscriptUpdate>;
  redactPatterns?(): readonly string[] | undefined;
}

function getRedactPatterns(deps: ApiDeps, { config }: WriteScope): string[] {
  return [...(deps.redactPatterns?.() ?? []), ...(config?.logging?.redactPatterns ?? [])];
}

function createLockedTranscript(
  deps: ApiDeps,
  scope: WriteScope,
  transcript: ResolvedTranscript,
  lockScope: LockScope,
): LockedTranscript {
  const { adapter, writer, listeners } = deps;
  const assertOpen = (): void => {
    if (lockScope.isOpen) return;
    throw new TranscriptError(
      "TRANSCRIPT_LOCK_RELEASED",
      "The write lock was released when its callback ended: await this call inside the callback",
    );
  };
  return {
    target: toTarget(transcript),
    readEvents: () =>
      writer.enqueue(lockScope, () => adapter.page(transcript, createFullPageRequest("log"))).then(parseEvents),
    async appendMessage(options) {
      assertOpen();
      return writer.write(
        transcript,
        createMessageWrite(deps, transcript, options, getRedactPatterns(deps, scope)),
        lockScope,
      );
    },
    async publishUpdate(fields) {
      assertOpen();
      const update = createUpdate(transcript, scope.storePath, fields);
      lockScope.afterRelease.push(() => listeners.emit(update));
    },
  };
}

export function createApi(deps: ApiDeps): TranscriptApi {
  const { adapter, stores, writer, listeners } = deps;
  return {
    resolveSessionTranscriptIdentity: async (id) => toIdentity(resolveTranscript(stores, id)),
    resolveSessionTranscriptTarget: async (id) => toTarget(resolveTranscript(stores, id)),

    async appendSessionTranscriptMessageByIdentity(params) {
      const transcript = resolveTranscript(stores, params);
      return await writer.write(
        transcript,
        createMessageWrite(deps, transcript, params, getRedactPatterns(deps, params)),
      );
    },

    readSessionTranscriptEvents: async (id) => readAllEvents(adapter, resolveTranscript(stores, id)),

    async readVisibleSessionTranscriptMessageEntries(id) {
      const page = await adapter.page(resolveTranscript(stores, id), createFullPageRequest("branch"));
      return page?.rows.map((row) => toVisibleEntry(row, row.seq + 1)) ?? [];
    },

    readSessionTranscriptRawDelta: async (params) =>
      readDelta(adapter, resolveTranscript(stores, params), "log", params, (rows, firstSeq) => ({
        events: rows.map(({ json }, index) => ({ event: JSON.parse(json), seq: firstSeq + index })),
      })),

    readSessionTranscriptVisibleMessageDelta: async (params) =>
      readDelta(adapter, resolveTranscript(stores, params), "branch", params, (rows) => ({
        entries: rows.map((row) => toVisibleEntry(row, row.position)),
      })),

    async withSessionTranscriptWriteLock(scope, run) {
      const transcript = resolveTranscript(stores, scope);
      return writer.withLock(transcript, async (lockScope) =>
        run(createLockedTranscript(deps, scope, transcript, lockScope)),
      );
    },

    publishSessionTranscriptUpdateByIdentity: async (params) =>
      listeners.emit(createUpdate(resolveTranscript(stores, params), params.storePath, params.update)),
  };
}
