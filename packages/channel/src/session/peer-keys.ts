import { errorCode, KeyedQueue, normalizeSessionKey } from "@oc/core";
import type { SessionEntry, Sessions } from "@oc/session-store";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import { stringifyId } from "../model/ids.ts";
import type { MsgContext } from "../model/message-context.ts";
import { getReplyRoute } from "../model/reply-route.ts";
import { getOriginAddresses } from "./entry-patches.ts";
import type { PatchEntry, SessionWrite } from "./patch-entry.ts";

/** The protocols that define their names as case-insensitive. A plugin's `caseInsensitiveIds` takes precedence. */
const CASE_INSENSITIVE_CHANNELS = new Set(["email", "irc", "twitch", "xmpp"]);
const EMAIL_ADDRESS = /^[^\s@:]+@[^\s@:.]+\.[^\s@:]+$/;
const PEER_SEGMENT = /:(?<kind>direct|dm|group|channel):(?<id>.+?)(?::(?:thread|topic):.*)?$/s;
const COLLISION_SUFFIX = /:peer:[\da-f]{16}$/;

/**
 * Resolves to the key of the session that belongs to the peer of `ctx`. Session keys are lower-case, so ids that differ
 * only in case have the same `scope.sessionKey`: the first peer keeps it, and each other peer gets a suffixed key.
 */
export type ResolvePeerKey = (scope: SessionWrite, ctx: MsgContext, readEntry?: Sessions["get"]) => Promise<string>;

/** Returns the peer id of `sessionKey` in the case that `ctx` has, or `undefined` if the id has no case. */
function findPeerId(sessionKey: string, ctx: MsgContext): string | undefined {
  const { kind, id } = PEER_SEGMENT.exec(sessionKey)?.groups ?? {};
  if (!id) return undefined;
  const senderId = kind === "direct" || kind === "dm" ? stringifyId(ctx.SenderId) : "";
  // An address may have prefixes, as in `slack:user:U123`.
  const candidates = [senderId, ctx.ChatId, ctx.From, ctx.OriginatingTo, ctx.To].flatMap((address) =>
    stringifyId(address)
      .split(":")
      .map((_, index, segments) => segments.slice(index).join(":")),
  );
  // The key of a direct chat may contain a name from `identityLinks` instead of the sender's id.
  const peerId = candidates.find((candidate) => candidate.toLowerCase() === id.toLowerCase()) ?? senderId;
  return peerId.toLowerCase() === peerId.toUpperCase() ? undefined : peerId;
}

/** Without `peerIds`, the entry belongs to the peer of its last recorded message. */
function getPeerIds(sessionKey: string, entry: SessionEntry): string[] {
  if (entry.peerIds) return entry.peerIds;
  const peerId = findPeerId(sessionKey, getOriginAddresses(entry));
  return peerId ? [peerId] : [];
}

const findIgnoringCase = (peerIds: string[], peerId: string): string | undefined =>
  peerIds.find((storedId) => storedId.toLowerCase() === peerId.toLowerCase());

export function createPeerKeyResolver(
  sessions: Pick<Sessions, "get">,
  patchEntry: PatchEntry,
  channels: ChannelLookup,
): ResolvePeerKey {
  // Preserves arrival order: a message that needs no write must not overtake one that does.
  const queue = new KeyedQueue();
  /** A message is resolved when it is recorded and again when it is dispatched. */
  const resolutions = new WeakMap<MsgContext, { sessionKey: string; peerId: string; result: string }>();

  function ignoresCase(ctx: MsgContext, peerId: string): boolean {
    const { channel = "" } = getReplyRoute(ctx);
    const declared = channels.find(channel)?.capabilities?.caseInsensitiveIds;
    return declared ?? (CASE_INSENSITIVE_CHANNELS.has(channel) || EMAIL_ADDRESS.test(peerId));
  }

  async function claimKey(scope: SessionWrite, peerId: string, readEntry: Sessions["get"]): Promise<string> {
    const { sessionKey } = scope;
    const entry = await readEntry(scope);
    if (entry?.peerIds?.includes(peerId)) return sessionKey;

    const digest = process.getBuiltinModule("node:crypto").hash("sha256", peerId);
    const suffixedKey = `${sessionKey}:peer:${digest.slice(0, 16)}`;
    // A peer keeps its suffixed session after the other peer's session is deleted.
    if (await sessions.get({ ...scope, sessionKey: suffixedKey })) return suffixedKey;
    const claimed = await patchEntry(scope, (current) => {
      const peerIds = getPeerIds(sessionKey, current);
      return { peerIds: findIgnoringCase(peerIds, peerId) ? peerIds : [...peerIds, peerId] };
    });
    return !claimed || claimed.peerIds?.includes(peerId) ? sessionKey : suffixedKey;
  }

  return async (scope, ctx, readEntry = sessions.get) => {
    const sessionKey = normalizeSessionKey(scope.sessionKey);
    const peerId = COLLISION_SUFFIX.test(sessionKey) ? undefined : findPeerId(sessionKey, ctx);
    if (!peerId || ignoresCase(ctx, peerId)) return scope.sessionKey;
    return queue.run(sessionKey, async () => {
      const previous = resolutions.get(ctx);
      if (previous?.sessionKey === sessionKey && previous.peerId === peerId) return previous.result;
      // A corrupt session has no readable history, and the message may be the `/new` that repairs it.
      const result = await claimKey({ ...scope, sessionKey }, peerId, readEntry).catch((error: unknown) =>
        errorCode(error) === "SESSION_CORRUPT" ? sessionKey : Promise.reject(error),
      );
      if (scope.createIfMissing !== false) resolutions.set(ctx, { sessionKey, peerId, result });
      return result;
    });
  };
}
