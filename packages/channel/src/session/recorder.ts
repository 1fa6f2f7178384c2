import type { ConfigService } from "@oc/config";
import { type Clock, errorCode, KeyedQueue, omitUndefined } from "@oc/core";
import type { SessionEntry, SessionScope, Sessions } from "@oc/session-store";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import { normalizePlatformId } from "../model/ids.ts";
import type { MsgContext } from "../model/message-context.ts";
import type { ReplyRoute } from "../model/reply-route.ts";
import { buildMetadataPatch, buildRoutePatch } from "./entry-patches.ts";
import { type EntryFreshness, evaluateFreshness, type ResetParams } from "./freshness.ts";
import { createEntryPatcher, isNoOpPatch, type SessionWrite } from "./patch-entry.ts";
import { createPeerKeyResolver, type ResolvePeerKey } from "./peer-keys.ts";

export interface RecordOptions {
  createIfMissing?: boolean;
  /** Receives the error of a failed metadata write. By default it is logged. */
  onRecordError?(error: unknown): void;
  /** Receives the promise of the metadata write. */
  trackSessionMetaTask?(task: Promise<unknown>): void;
  /** Also records this route for the session's later replies. */
  updateLastRoute?: ReplyRoute & {
    sessionKey: string;
    /** Skips the route update unless the sender is the owner, so that no other sender can redirect the main session. */
    mainDmOwnerPin?: {
      ownerRecipient: string;
      senderRecipient: string;
      onSkip?(pin: { ownerRecipient: string; senderRecipient: string }): void;
    };
  };
}

/** The write methods preserve `updatedAt`, and resolve to `null` for a missing entry with `createIfMissing: false`. */
export interface ChannelSessions extends Pick<Sessions, "readSessionUpdatedAt"> {
  /** @deprecated `inbound.dispatch` resolves the store path. */
  resolveStorePath: Sessions["resolveStorePath"];
  /** Stores the origin, chat type and group fields of `ctx` on the session entry. */
  recordSessionMetaFromInbound(params: SessionWrite & { ctx: MsgContext }): Promise<SessionEntry | null>;
  /** Stores the route of the session's later replies. */
  updateLastRoute(
    params: SessionWrite & ReplyRoute & { deliveryContext?: ReplyRoute; ctx?: MsgContext },
  ): Promise<SessionEntry | null>;
  /** @deprecated `inbound.run` and `inbound.dispatch` record the session. */
  recordInboundSession(params: SessionScope & RecordOptions & { ctx: MsgContext }): Promise<void>;
  /** Returns whether the session is `missing`, `fresh` or `stale` under the reset policy. */
  resolveEntryResetFreshness(params: SessionScope & ResetParams & { now?: number }): EntryFreshness;
}

type RecordParams = Parameters<ChannelSessions["recordInboundSession"]>[0];

/** `recordInboundSession` for routed turns. It also waits for the metadata write. */
export type RecordTurn = (params: RecordParams) => Promise<void>;

interface RecorderDeps {
  sessions: Sessions;
  config: Pick<ConfigService, "current">;
  channels: ChannelLookup;
  clock: Clock;
  logError(error: unknown): void;
}

export function createChannelSessions({ sessions, config, channels, clock, logError }: RecorderDeps): {
  session: ChannelSessions;
  recordTurn: RecordTurn;
  resolvePeerKey: ResolvePeerKey;
} {
  const patchEntry = createEntryPatcher(sessions, clock);
  const resolvePeerKey = createPeerKeyResolver(sessions, patchEntry, channels);

  /** Returns `params` with the key of the session that belongs to the peer of `ctx`. */
  const withPeerKey = async <Params extends SessionWrite>(
    params: Params,
    ctx: MsgContext,
    readEntry?: Sessions["get"],
  ): Promise<Params> => ({
    ...params,
    sessionKey: await resolvePeerKey(params, ctx, readEntry),
  });

  const recordSessionMetaFromInbound: ChannelSessions["recordSessionMetaFromInbound"] = async (params) =>
    patchEntry(await withPeerKey(params, params.ctx), (entry) => buildMetadataPatch(entry, params.ctx));

  const updateLastRoute: ChannelSessions["updateLastRoute"] = async (params) => {
    const { ctx } = params;
    const route = { ...params, ...omitUndefined(params.deliveryContext ?? {}) };
    const scope = await withPeerKey(params, ctx ?? { Provider: route.channel, To: route.to });
    return patchEntry(scope, (entry) => {
      const meta = ctx && buildMetadataPatch(entry, ctx);
      return { ...meta, ...buildRoutePatch(meta ?? entry, route) };
    });
  };

  function trackMetadataWrite(
    { onRecordError = logError, trackSessionMetaTask }: RecordParams,
    writing: Promise<unknown>,
  ) {
    const task = writing.catch(onRecordError).catch(logError);
    trackSessionMetaTask?.(task);
    return task;
  }

  async function recordRoute(
    { storePath, createIfMissing, ctx, updateLastRoute: route }: RecordParams,
    readEntry?: Sessions["get"],
  ): Promise<void> {
    if (!route) return;
    const { ownerRecipient = "", senderRecipient = "", onSkip } = route.mainDmOwnerPin ?? {};
    const owner = normalizePlatformId(ownerRecipient);
    const sender = normalizePlatformId(senderRecipient);
    if (owner && sender && owner !== sender) return onSkip?.({ ownerRecipient, senderRecipient });
    const scope = await withPeerKey({ sessionKey: route.sessionKey, storePath, createIfMissing }, ctx, readEntry);
    const entry = await readEntry?.(scope).catch(() => undefined);
    if (entry && isNoOpPatch(entry, buildRoutePatch(entry, route))) return;
    // A message in a corrupt session must still be dispatched, because it may be the `/new` that repairs it.
    await patchEntry(scope, (entry) => buildRoutePatch(entry, route)).catch((error: unknown) =>
      errorCode(error) === "SESSION_CORRUPT" ? logError(error) : Promise.reject(error),
    );
  }

  /** Reads before it writes: most messages do not change the metadata, and a read takes no row lock. */
  async function refreshMetadata(params: RecordParams, readEntry: Sessions["get"]): Promise<unknown> {
    const entry = await readEntry(await withPeerKey(params, params.ctx, readEntry));
    return entry && isNoOpPatch(entry, buildMetadataPatch(entry, params.ctx))
      ? entry
      : recordSessionMetaFromInbound(params);
  }

  // Preserves arrival order: a message that needs no write must not overtake one that does.
  const recordQueue = new KeyedQueue();
  const recordTurn: RecordTurn = (params) =>
    recordQueue.run(params.sessionKey, async () => {
      // The three steps share one read of each session. None of them changes a field that a later one compares.
      const reads = new Map<string, ReturnType<Sessions["get"]>>();
      const readEntry: Sessions["get"] = (scope) =>
        reads.getOrInsertComputed(scope.sessionKey, () => sessions.get(scope));
      await trackMetadataWrite(params, refreshMetadata(params, readEntry));
      await recordRoute(params, readEntry);
    });

  const session: ChannelSessions = {
    resolveStorePath: sessions.resolveStorePath,
    readSessionUpdatedAt: sessions.readSessionUpdatedAt,
    recordSessionMetaFromInbound,
    updateLastRoute,
    async recordInboundSession(params) {
      void trackMetadataWrite(params, recordSessionMetaFromInbound(params));
      await recordRoute(params);
    },
    resolveEntryResetFreshness: (params) =>
      evaluateFreshness(config.current(), sessions.getSessionEntry(params), params, params.now ?? clock.now()),
  };
  return { session, recordTurn, resolvePeerKey };
}
