// Resolves the session key of a message.
import { buildAgentSessionKey, type MsgContext, type PluginChannel, type RouteParams } from "@oc/channel";
import { normalizeAccountId, normalizeAgentId, normalizeId, parseSessionKey, trimToUndefined } from "@oc/core";

export function resolveInboundRouteEnvelopeBuilderWithRuntime({
  runtime,
  sessionStore,
  ...params
}: RouteParams & { runtime: PluginChannel; sessionStore?: string }) {
  const route = runtime.routing.resolveAgentRoute(params);
  const storePath = runtime.session.resolveStorePath(sessionStore, { agentId: route.agentId });
  const envelope = runtime.reply.resolveEnvelopeFormatOptions(params.cfg);
  return {
    route,
    buildEnvelope(message: { channel: string; from: string; body: string; timestamp?: number }): {
      storePath: string;
      body: string;
    } {
      const previousTimestamp = runtime.session.readSessionUpdatedAt({ storePath, sessionKey: route.sessionKey });
      return { storePath, body: runtime.reply.formatAgentEnvelope({ ...message, previousTimestamp, envelope }) };
    },
  };
}

export function resolveNativeCommandSessionTargets(params: {
  agentId: string;
  sessionPrefix: string;
  userId: string;
  targetSessionKey: string;
  boundSessionKey?: string;
  sessionKeyCase?: string;
}) {
  const { agentId, sessionPrefix, userId, targetSessionKey, boundSessionKey } = params;
  const sessionKey = boundSessionKey ?? `agent:${normalizeAgentId(agentId)}:${sessionPrefix}:${userId}`;
  return {
    sessionKey: params.sessionKeyCase === "lowercase" ? sessionKey.toLowerCase() : sessionKey,
    commandTargetSessionKey: boundSessionKey ?? targetSessionKey,
  };
}

export function resolveInboundLastRouteSessionKey(params: {
  route: { lastRoutePolicy?: string; mainSessionKey: string };
  sessionKey: string;
}): string {
  return params.route.lastRoutePolicy === "main" ? params.route.mainSessionKey : params.sessionKey;
}

export function resolveThreadSessionKeys(params: {
  baseSessionKey: string;
  threadId?: string | null;
  parentSessionKey?: string;
  useSuffix?: boolean;
  normalizeThreadId?(id: string): string;
}): { sessionKey: string; parentSessionKey?: string } {
  const { baseSessionKey, parentSessionKey, useSuffix = true } = params;
  const id = trimToUndefined(params.threadId);
  if (!id) return { sessionKey: baseSessionKey };
  const suffix = useSuffix ? `:thread:${params.normalizeThreadId?.(id) ?? id.toLowerCase()}` : "";
  return { sessionKey: baseSessionKey + suffix, parentSessionKey };
}

export const resolveAgentIdFromSessionKey = (key: string, defaultAgentId?: string): string =>
  normalizeAgentId(parseSessionKey(key)?.agentId ?? defaultAgentId);

export const DEFAULT_MAIN_KEY = "main";
export const normalizeMainKey = (key?: string | null): string => normalizeId(key ?? "") || DEFAULT_MAIN_KEY;
export const normalizeMessageChannel = (channel?: string | null): string | undefined =>
  normalizeId(channel ?? "") || undefined;
export const parseAgentSessionKey = (key?: string | null) => parseSessionKey(key ?? "") ?? null;
export const isAcpSessionKey = (key?: string | null): boolean => /^(agent:[^:]+:)?acp:/i.test(key ?? "");
export const isSubagentSessionKey = (key?: string | null): boolean => /^(agent:[^:]+:)?subagent:/i.test(key ?? "");
export const buildAgentMainSessionKey = ({ agentId, mainKey }: { agentId: string; mainKey?: string }): string =>
  buildAgentSessionKey({ agentId, mainKey, channel: "" });
export const deriveLastRoutePolicy = (keys: Record<"sessionKey" | "mainSessionKey", string>) =>
  keys.sessionKey === keys.mainSessionKey ? "main" : "session";
export const buildGroupHistoryKey = (group: Record<"channel" | "accountId" | "peerKind" | "peerId", string>): string =>
  [group.channel, normalizeAccountId(group.accountId), group.peerKind, group.peerId].join(":").toLowerCase();

export function parseThreadSessionSuffix(key?: string | null): { baseSessionKey?: string; threadId?: string } {
  const [, baseSessionKey = trimToUndefined(key), threadId] = /^(.*):thread:(.*)$/i.exec(key?.trim() ?? "") ?? [];
  return { baseSessionKey, threadId };
}

export function resolveGroupSessionKey({ From = "", ChatType, Provider = "" }: MsgContext): object | null {
  if (ChatType !== "group" && ChatType !== "channel") return null;
  const id = From.replace(new RegExp(`^(${RegExp.escape(Provider)}:)?(group:|channel:)?`, "i"), "").toLowerCase();
  return id ? { key: `${Provider}:${ChatType}:${id}`, channel: Provider, id, chatType: ChatType } : null;
}

type OutboundPeer = Pick<RouteParams, "cfg" | "channel" | "accountId" | "peer"> & { agentId: string };

export const buildOutboundBaseSessionKey = ({ cfg, ...peer }: OutboundPeer): string =>
  buildAgentSessionKey({ dmScope: "per-channel-peer", ...cfg.session, ...peer });

export function buildChannelOutboundSessionRoute({ cfg, agentId, channel, accountId, ...route }: OutboundPeer): object {
  const sessionKey = buildOutboundBaseSessionKey({ cfg, agentId, channel, accountId, peer: route.peer });
  return { ...route, sessionKey, baseSessionKey: sessionKey };
}

type ThreadSource = "replyToId" | "threadId" | "currentSession";

/** Takes the thread from the first source in `precedence` that has one. */
export function buildThreadAwareOutboundSessionRoute(
  params: Omit<Parameters<typeof resolveThreadSessionKeys>[0], "baseSessionKey"> & {
    route: { baseSessionKey: string };
    replyToId?: string | null;
    currentSessionKey?: string | null;
    precedence?: ThreadSource[];
    canRecoverCurrentThread?(context: object): boolean;
  },
): object {
  const { route, precedence = ["replyToId", "threadId", "currentSession"] } = params;
  const current = parseThreadSessionSuffix(params.currentSessionKey);
  const context = { route, currentBaseSessionKey: current.baseSessionKey, currentThreadId: current.threadId };
  const isCurrent =
    current.baseSessionKey === route.baseSessionKey && (params.canRecoverCurrentThread?.(context) ?? true);
  const sources = { ...params, currentSession: isCurrent ? current.threadId : undefined };
  const threadId = precedence.map((source) => trimToUndefined(String(sources[source] ?? ""))).find(Boolean);
  return { ...route, ...resolveThreadSessionKeys({ ...params, ...route, threadId }), ...(threadId && { threadId }) };
}
