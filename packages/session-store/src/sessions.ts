import {
  createListeners,
  DEFAULT_AGENT_ID,
  InFlight,
  type Listener,
  type PluginScope,
  silentLogger,
  systemClock,
} from "@oc/core";
import type { Database } from "@oc/db";
import { createTranscripts, type StoreScope, type TranscriptSettings, type Transcripts } from "@oc/transcript-runtime";
import { resolveAddress } from "./entry/address.ts";
import {
  formatSqliteSessionFileMarker,
  parseSqliteSessionFileMarker,
  sqliteSessionFileMarkerMatchesSession,
} from "./entry/markers.ts";
import { createSessionReader } from "./entry/session-reader.ts";
import { SessionLifecycleLock } from "./locking/lifecycle-lock.ts";
import { RowWriter } from "./locking/row-writer.ts";
import { cleanUpArtifacts } from "./operations/clean-up-artifacts.ts";
import { createEntry } from "./operations/create-entry.ts";
import { validateCreation } from "./operations/creation-request.ts";
import { archiveEntry, deleteEntry, resetEntry, runWithAdmission } from "./operations/lifecycle.ts";
import { type LockedSession, runWithTurnLease, type TurnScope } from "./operations/lock-turn.ts";
import { createMaintenance } from "./operations/maintenance.ts";
import { sweepStores } from "./operations/sweep.ts";
import { ensureEntry, patchEntry, upsertEntry } from "./operations/write-entry.ts";
import { type Authorizer, createAuthorizer } from "./ownership/authorizer.ts";
import { type CallerId, type OwnerRegistry, Owners } from "./ownership/owners.ts";
import type { SessionAdapter } from "./port.ts";
import { createSqlSessionAdapter } from "./sql/adapter.ts";
import type {
  CreatedSession,
  CreateParams,
  DeleteParams,
  MaintenanceSettings,
  PluginSessions,
  SessionApi,
  SessionChange,
  SessionConfig,
  SessionEntry,
  SessionRow,
  SessionScope,
  SessionTarget,
  SweepResult,
} from "./types.ts";

export interface SessionSettings extends TranscriptSettings {
  /** The config's `session.maintenance`. Without it, nothing is ever removed. */
  maintenance?(): MaintenanceSettings | undefined;
  /** Returns the default agent of `config`, or of the host's config. Default: `main`. */
  defaultAgentId?(config?: SessionConfig): string;
}

export type SessionsDeps = ({ db: Database; adapter?: SessionAdapter } | { adapter: SessionAdapter }) & SessionSettings;

/** The host's API for sessions. No ownership rule applies to its writes. Its additions to `SessionApi` are async. */
export interface Sessions extends SessionApi, Authorizer, Pick<PluginSessions, "runWithWorkAdmission"> {
  /** Only the functions of `SessionApi`, for the SDK. */
  api: SessionApi;
  transcripts: Transcripts;
  owners: OwnerRegistry;
  /** Returns `api.runtime.agent.session`, which applies the ownership rules to the plugin. */
  forPlugin(scope: PluginScope): PluginSessions;
  /** Calls `listener` for each row that this process writes or removes. Returns the function that unsubscribes. */
  onChange(listener: Listener<SessionChange>): () => void;
  /** The async form of `getSessionEntry`. */
  get(scope: SessionScope): Promise<SessionEntry | undefined>;
  /** The async form of `listSessionEntries`. */
  list(scope?: Omit<StoreScope, "sessionKey">): Promise<SessionRow[]>;
  /** Lists the most recently active rows of these agents, latest `updatedAt` first. Its cost depends on `limit`. */
  listNewest(agentIds: readonly string[], limit?: number): Promise<SessionRow[]>;
  /** Lists the rows whose current transcript is `target.sessionId`, latest `updatedAt` first. */
  findBySessionId(target: SessionTarget & { sessionId: string }): Promise<SessionRow[]>;
  /** Lists the keys of every agent whose stored entry is corrupt. The other lists skip and log them. */
  listCorruptKeys(): Promise<string[]>;
  /** As `patchSessionEntry`, usually in one round trip. `update` may be called again, and only the last call counts. */
  patchOptimistically: SessionApi["patchSessionEntry"];
  /**
   * Creates the entry if it is missing, and calls `work` under two locks. The work admission lets a reset or deletion
   * abort the turn and wait for it. The turn lease excludes every other turn of the transcript, on any host.
   */
  runWithTurnLease<Result>(scope: TurnScope, work: (session: LockedSession) => Promise<Result>): Promise<Result>;
  /** Resolves to the key's entry. If there is none, it creates one with `scope.sessionId` or a random id. */
  ensureSessionEntry(scope: SessionScope & { sessionId?: string }): Promise<SessionEntry>;
  /**
   * Evicts admitted work as a deletion does, and assigns a new `sessionId`. The previous transcript is retained. It also
   * repairs a corrupt row.
   */
  resetSession(params: Omit<DeleteParams, "archiveTranscript" | "eraseTranscript">): Promise<SessionEntry | undefined>;
  /** Sets `archivedAt`. Rejects with `SESSION_ACTIVE` while work is admitted. */
  archiveSession(scope: SessionScope): Promise<SessionEntry | undefined>;
  /** Applies `session.maintenance` to every store, retention included. Without that block it does nothing. */
  sweep(): Promise<SweepResult>;
  /** Finishes accepted writes and closes the transcripts. It does not close `db` or `adapter`. */
  close(): Promise<void>;
}

/** Creates the session store, with its transcripts, on `deps.adapter`, or else on `deps.db`. */
export function createSessions(deps: SessionsDeps): Sessions {
  const { clock = systemClock, logger = silentLogger } = deps;
  const { maintenance: getSettings = () => undefined, defaultAgentId = () => DEFAULT_AGENT_ID } = deps;
  const adapter = "db" in deps ? (deps.adapter ?? createSqlSessionAdapter(deps.db)) : deps.adapter;
  const transcripts = createTranscripts({ ...deps, adapter: adapter.transcripts });
  const { stores, locks } = transcripts;
  const changes = createListeners<SessionChange>("session changes", logger);
  const rows = new RowWriter(adapter, locks, clock, changes.emit);
  const lifecycleLock = new SessionLifecycleLock(locks, clock, { isLocal: adapter.file !== undefined });
  const owners = new Owners();
  const { sync: syncReads, ...asyncReads } = createSessionReader({ adapter, stores, defaultAgentId, logger });
  const { findBySessionId } = asyncReads;
  const runMaintenance = createMaintenance({ adapter, locks, rows, lifecycleLock, clock, logger, getSettings });
  const writeDeps = { stores, rows, owners, clock, runMaintenance };
  const lifecycleDeps = { stores, rows, lifecycleLock };
  const pendingWrites = new InFlight();
  const { track } = pendingWrites;

  const ensureSessionEntry: Sessions["ensureSessionEntry"] = (scope) => track(ensureEntry(writeDeps, scope));

  async function deleteAndErase(params: DeleteParams): Promise<boolean> {
    const deleted = await deleteEntry(lifecycleDeps, params);
    if (deleted && params.eraseTranscript) await adapter.transcripts.eraseDeletedData?.();
    return deleted;
  }

  function createApi(callerId: CallerId): SessionApi {
    return {
      ...syncReads,
      formatSqliteSessionFileMarker,
      parseSqliteSessionFileMarker,
      sqliteSessionFileMarkerMatchesSession,
      resolveStorePath: stores.resolveStorePath,
      loadTranscriptEventsSync: transcripts.loadTranscriptEventsSync,
      upsertSessionEntry: (params) => track(upsertEntry(writeDeps, callerId, params)),
      patchSessionEntry: (params) => track(patchEntry(writeDeps, callerId, params)),
      updateSessionStoreEntry(params) {
        const mergeParams = { ...params, fallbackEntry: undefined, preserveActivity: false, replaceEntry: false };
        return track(patchEntry(writeDeps, callerId, mergeParams));
      },
      deleteSessionEntry: (params) => track(deleteAndErase(params)),
      cleanupSessionLifecycleArtifacts: (params) =>
        track(cleanUpArtifacts({ adapter, stores, rows, lifecycleLock, clock, defaultAgentId }, params)),
    };
  }

  async function createSessionEntry(pluginId: string, params: CreateParams): Promise<CreatedSession> {
    const request = validateCreation({ stores, owners, defaultAgentId }, pluginId, params);
    return createEntry({ adapter, locks, rows, lifecycleLock, clock }, request);
  }

  const api = createApi(undefined);
  return {
    ...api,
    ...asyncReads,
    ...createAuthorizer({ stores, owners, rows, findBySessionId, defaultAgentId }),
    api,
    transcripts,
    owners,
    onChange: changes.add,
    forPlugin: ({ id }) => ({
      ...createApi(id),
      createSessionEntry: (params) => track(createSessionEntry(id, params)),
      runWithWorkAdmission: (params, run) => runWithAdmission(lifecycleDeps, owners, id, params, run),
    }),
    runWithWorkAdmission: (params, run) => runWithAdmission(lifecycleDeps, owners, undefined, params, run),
    get: async (scope) => rows.get(resolveAddress(stores, scope)),
    ensureSessionEntry,
    patchOptimistically: (params) => track(patchEntry(writeDeps, undefined, params, { isOptimistic: true })),
    runWithTurnLease: (scope, work) =>
      runWithTurnLease({ ...lifecycleDeps, transcripts, ensureEntry: ensureSessionEntry }, scope, work),
    resetSession: (params) => track(resetEntry(lifecycleDeps, clock, params)),
    archiveSession: (scope) => track(archiveEntry(lifecycleDeps, clock, scope)),
    sweep: () =>
      track(sweepStores({ adapter, locks, rows, lifecycleLock, runMaintenance, clock, logger }, getSettings())),
    close: () => transcripts.close(pendingWrites.idle()),
  };
}
