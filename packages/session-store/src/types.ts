import type { Env, Json, MaybePromise } from "@oc/core";
import type { StoreScope, TranscriptEvent, TranscriptId } from "@oc/transcript-runtime";

export type PluginExtensions = Record<string, Record<string, Json>>;

/** Where a session's replies are delivered. */
export interface SessionDelivery {
  /** `"none"` (the default), `"internal"` or `"external"`. */
  kind?: string;
  /** The address of the last reply. */
  context?: { channel?: string; to?: string; accountId?: string; threadId?: string | number };
  /** `context` in OpenClaw's nested form. */
  route?: { channel?: string; accountId?: string; target?: { to?: string }; thread?: { id?: string | number } };
  /** The source of the last inbound message: `provider`, `chatType`, `label`, `from`, `to` and `accountId`. */
  origin?: Record<string, unknown>;
}

/**
 * The state of one conversation, as a JSON object. Times are epoch milliseconds. Unknown fields are retained, and only
 * `sessionId` and `updatedAt` are validated.
 */
export interface SessionEntry {
  /** The id of the conversation's current transcript. */
  sessionId: string;
  /** The time of the last activity. */
  updatedAt: number;
  /** When the current `sessionId` was assigned. */
  sessionStartedAt?: number;
  previousSessionId?: string;
  /** The time of the last inbound message, from which an idle reset is measured. */
  lastInteractionAt?: number;
  /** When a host last claimed this session's scheduled heartbeat. */
  heartbeatTickAt?: number;
  /** Once set, a patch cannot change it. */
  createdAt?: number;
  /** `"plugin"` for `createSessionEntry`. Once set, a patch cannot change it. */
  createdVia?: string;
  /** If set, no work is admitted, and maintenance retains the row. */
  archivedAt?: number;
  /** If set, maintenance retains the row. */
  pinnedAt?: number;
  /** Set until `afterCreate` has finished. No work is admitted meanwhile. */
  initializationPending?: true;

  /** The harness that runs the session. Its plugin owns a locked row. */
  agentHarnessId?: string;
  /** The plugin that owns a locked row without `agentHarnessId`. */
  pluginOwnerId?: string;
  /** If true, only the row's owner may change the row. */
  modelSelectionLocked?: boolean;
  /** Plugin data, by plugin id. */
  pluginExtensions?: PluginExtensions;

  label?: string;
  displayName?: string;
  chatType?: string;
  groupId?: string;
  /** The ids of the session's peers in their original case, which the session key does not retain. */
  peerIds?: string[];
  /** The subject of a group chat. */
  subject?: string;
  delivery?: SessionDelivery;
  parentSessionKey?: string;
  /** The subagent nesting depth, which restricts the session's tools. */
  spawnDepth?: number;
  /** The working directory of a session that a plugin created. */
  spawnedCwd?: string;

  /** The model of the last run. */
  model?: string;
  /** The provider of the last run. */
  modelProvider?: string;
  /** The model that is selected for later runs. */
  modelOverride?: string;
  /** The provider that is selected for later runs. */
  providerOverride?: string;
  /** The auth profile that is selected for later runs. */
  authProfileOverride?: string;
  thinkingLevel?: string;
  verboseLevel?: string;
  /** The native session of each CLI backend, by backend id. */
  cliSessionBindings?: Record<string, { sessionId?: string }>;

  /** The token counts of the last run. A reset removes them. */
  inputTokens?: number;
  outputTokens?: number;
  totalTokens?: number;
  contextTokens?: number;
  [field: string]: unknown;
}

export interface SessionScope extends StoreScope {
  sessionKey: string;
}

export interface SessionRow {
  sessionKey: string;
  entry: SessionEntry;
}

export interface PatchParams extends SessionScope {
  /** Called exactly once, under the row's lock. It returns the fields to merge, or `null` to write nothing. */
  update(entry: SessionEntry, context: { existingEntry?: SessionEntry }): MaybePromise<Partial<SessionEntry> | null>;
  /** Called after `update`, directly before the write. If it throws, the call rejects and writes nothing. */
  assertCommitAllowed?(): void;
  /** The entry to pass to `update` if there is no row. */
  fallbackEntry?: SessionEntry;
  /** If true, `updatedAt` is not changed. */
  preserveActivity?: boolean;
  /** If true, the result of `update` replaces the whole entry. */
  replaceEntry?: boolean;
  /** If true, `session.maintenance` does not run after this write. */
  skipMaintenance?: boolean;
}

export interface DeleteParams extends SessionScope {
  /** The deletion applies only if the row has this `sessionId`. */
  expectedSessionId?: string | null;
  /** The deletion applies only if the row has this `updatedAt`. */
  expectedUpdatedAt?: number;
  /** If true, the row's transcripts are archived. By default they stay readable by their ids. */
  archiveTranscript?: boolean;
  /** If true, they are deleted permanently, with their archives. It overrides `archiveTranscript`. */
  eraseTranscript?: boolean;
}

export interface CleanupParams extends Omit<StoreScope, "sessionKey"> {
  /** A template for `resolveStorePath`, used if `storePath` is omitted. */
  sessionStore?: string;
  /** Rows whose key starts with this after `agent:<id>:` are removed. */
  sessionKeySegmentPrefix: string;
  /** Transcripts that contain this text, and that no row references, are archived. */
  transcriptContentMarker: string;
  /** The minimum time since a transcript's last write, for both kinds of removal. */
  orphanTranscriptMinAgeMs: number;
  /** If false, the transcripts of removed rows are deleted permanently. Default true. */
  archiveRemovedEntryTranscripts?: boolean;
  nowMs?: number;
}

export interface CleanupResult {
  removedEntries: number;
  archivedTranscriptArtifacts: number;
}

export interface AcpBinding {
  acpBackendId: string;
  acpSessionBinding: { acpAgentId: string; agentSessionId: string };
}

export interface CreatedSession {
  key: string;
  agentId: string;
  sessionId: string;
  entry: SessionEntry;
}

/** The part of a config that creation reads. */
export interface SessionConfig {
  session?: { store?: string };
}

export interface CreateParams {
  cfg?: SessionConfig;
  key: string;
  agentId?: string;
  label?: string;
  spawnedCwd?: string;
  initialEntry: { pluginExtensions?: PluginExtensions; modelSelectionLocked?: true } & (
    | { agentHarnessId: string }
    | { cliBackendId: string; model: string; cliSessionBinding: { sessionId: string } }
    | AcpBinding
  );
  /** Called while the row is stored with `initializationPending`. If it throws, the row is removed. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a callback with no return statement must be assignable
  afterCreate?(created: CreatedSession): MaybePromise<{ pluginExtensions?: PluginExtensions } | void>;
  /** Resumes a matching creation that a crash left pending. */
  recoverMatchingInitialEntry?: true;
}

export interface AdmissionParams extends SessionScope {
  /** The work is rejected with `SESSION_CHANGED` if the session has another id. Default: its id at the time of the call. */
  expectedSessionId?: string;
  signal?: AbortSignal;
}

/** `openclaw/plugin-sdk/session-store-runtime`. Every entry that it returns or passes to a callback is a copy. */
export interface SessionApi {
  /** Returns the `storePath` that identifies an agent's store. It is only a name: the rows are in the database. */
  resolveStorePath(store: string | undefined, options?: { agentId?: string; env?: Env }): string;
  /** Returns the session's entry, or `undefined`. Throws `SESSION_AGENT_REQUIRED` if `scope` implies no agent. */
  getSessionEntry(scope: SessionScope): SessionEntry | undefined;
  /** Returns a store's rows in ascending order of key. Default: the default agent's store. */
  listSessionEntries(scope?: Omit<StoreScope, "sessionKey">): SessionRow[];
  /** Returns the entry's `updatedAt`, or `undefined` if there is no such session. */
  readSessionUpdatedAt(scope: SessionScope): number | undefined;
  /** Creates or replaces the row. Rejects with `SESSION_INVALID`, `SESSION_NOT_OWNER` or `SESSION_KEY_RESERVED`. */
  upsertSessionEntry(params: SessionScope & { entry: SessionEntry; skipMaintenance?: boolean }): Promise<void>;
  /**
   * Merges the result of `update` shallowly; an `undefined` value removes its field.
   * Resolves to the entry, or to `null`
   * if there is neither a row nor a `fallbackEntry`. Rejects as `upsertSessionEntry` does.
   */
  patchSessionEntry(params: PatchParams): Promise<SessionEntry | null>;
  /** `patchSessionEntry` for an existing row, without `fallbackEntry`, `preserveActivity` and `replaceEntry`. */
  updateSessionStoreEntry(
    params: SessionScope & Pick<PatchParams, "update" | "skipMaintenance">,
  ): Promise<SessionEntry | null>;
  /**
   * Aborts admitted work, waits for it and removes the row. Resolves to false for a
   * missing row or a failed precondition.
   * Rejects with `SESSION_LOCKED` for a locked row, and `SESSION_ACTIVE` if the work has not ended after 15 s.
   */
  deleteSessionEntry(params: DeleteParams): Promise<boolean>;
  /** Removes the idle rows and archives the unreferenced transcripts that match `params`. */
  cleanupSessionLifecycleArtifacts(params: CleanupParams): Promise<CleanupResult>;
  /** Returns the resolved `storePath` and, on SQLite, the database's files. */
  resolveSessionStoreBackupPaths(params: { storePath: string; agentId?: string }): string[];
  /** Reads all events of a transcript synchronously. */
  loadTranscriptEventsSync(id: TranscriptId): TranscriptEvent[];
  /** Returns a `sqlite:` marker that identifies a stored transcript where a file path is expected. */
  formatSqliteSessionFileMarker(marker: SessionFileMarker): string;
  /** Returns the fields of a marker, or `undefined` for any other text. */
  parseSqliteSessionFileMarker(text?: string): SessionFileMarker | undefined;
  /** Whether `text` is a marker for `sessionId`. */
  sqliteSessionFileMarkerMatchesSession(text: string | undefined, sessionId: string): boolean;
}

export interface SessionFileMarker {
  agentId: string;
  sessionId: string;
  storePath: string;
}

/** `api.runtime.agent.session`: the same functions, with the ownership rules applied to the calling plugin. */
export interface PluginSessions extends SessionApi {
  /**
   * Creates a session that the plugin owns, and rolls it back if `afterCreate` throws. Rejects with `SESSION_` plus
   * `EXISTS`, `NOT_OWNER`, `KEY_RESERVED`, `KEY_NAMESPACE`, `INVALID`, `ACTIVE`, `RECOVERY` or `CHANGED`.
   */
  createSessionEntry(params: CreateParams): Promise<CreatedSession>;
  /**
   * Calls `run` with the session marked as in use. Admission is shared, not a mutex.
   * Maintenance skips the session, and a
   * reset or deletion aborts the signal and waits. Rejects with `SESSION_` plus `NOT_OWNER`, `KEY_RESERVED`, `CHANGED`,
   * `INITIALIZING` or `ARCHIVED`.
   */
  runWithWorkAdmission<Result>(params: AdmissionParams, run: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}

/** Selects the row under `sessionKey`, and every row that has `sessionId`. */
export interface SessionTarget extends StoreScope {
  sessionId?: string;
}

/** The parameters of an agent run that determine whether a plugin may start it. */
export interface RunClaim extends SessionTarget {
  sessionTarget?: SessionTarget;
  modelSelectionLocked?: boolean;
  agentHarnessId?: string;
  agentHarnessRuntimeOverride?: string;
}

/** The config's `session.maintenance`. */
export interface MaintenanceSettings {
  /** `"warn"` only logs. Default `"enforce"`. */
  mode?: "enforce" | "warn";
  /** Such as `"12h"`; a bare number means days. Default `"30d"`. */
  pruneAfter?: string | number;
  /** The maximum number of unprotected rows. Default 500. */
  maxEntries?: number;
  /** Retains each chat session that was active within this duration, with its earlier transcripts. Default: none. */
  preserveRecent?: string | number | false;
  /** Deletes archives, and transcripts that a reset replaced, after this duration. Default: never. */
  resetArchiveRetention?: string | number | false;
  /** The size of a store's transcripts, such as `"500mb"`, above which the oldest are deleted. Default: no limit. */
  maxDiskBytes?: string | number | false;
  /** The size to which that deletion reduces them. Default: 80% of `maxDiskBytes`. */
  highWaterBytes?: string | number;
}

export interface SweepResult {
  /** The sessions that were deleted with their transcripts. */
  deletedKeys: string[];
  /** The number of deleted archives and replaced transcripts. */
  transcriptCount: number;
}

/** The event for a written or removed row. Read the row for its other fields. */
export interface SessionChange {
  sessionKey: string;
  /** Absent for a key that names no agent. */
  agentId?: string;
  label?: string;
  displayName?: string;
  reason: "create" | "update" | "delete";
}
