import type { Config } from "@oc/config";
import { normalizeAccountId } from "@oc/core";
import { normalizePlatformId } from "../model/ids.ts";
import { type BindingIndex, indexBindings, type MatchedBy, type MessageOrigin, matchBinding } from "./bindings.ts";
import { buildAgentSessionKey, type DmScope } from "./session-key.ts";

export interface RouteParams extends MessageOrigin {
  cfg: Config;
  channel: string;
  accountId?: string | null;
  dmScope?: DmScope;
}

export interface AgentRoute {
  agentId: string;
  channel: string;
  accountId: string;
  dmScope: DmScope;
  /** Absent unless it is configured. */
  groupScope?: "per-group" | "main";
  sessionKey: string;
  mainSessionKey: string;
  lastRoutePolicy: "main" | "session";
  matchedBy: MatchedBy;
}

export interface Routing {
  /** Returns the key of an agent's session for a conversation. */
  buildAgentSessionKey: typeof buildAgentSessionKey;
  /**
   * Selects the agent from `bindings` and builds the session key. By default each direct chat has its own session.
   * Throws `CHANNEL_NO_AGENT` if the configured agent list is empty.
   */
  resolveAgentRoute(params: RouteParams): AgentRoute;
}

function isDeepFrozen(value: unknown): boolean {
  return typeof value !== "object" || !value || (Object.isFrozen(value) && Object.values(value).every(isDeepFrozen));
}

export function createRouting(): Routing {
  const indexes = new WeakMap<Config, BindingIndex>();

  /** Caches the index only for a deeply frozen `cfg`, because any other can change between calls. */
  function getBindingIndex(cfg: Config): BindingIndex {
    const cached = indexes.get(cfg);
    if (cached) return cached;
    const index = indexBindings(cfg);
    if (Object.isFrozen(cfg) && [cfg.bindings, cfg.agents, cfg.session].every(isDeepFrozen)) indexes.set(cfg, index);
    return index;
  }

  return {
    buildAgentSessionKey,
    resolveAgentRoute(params) {
      const { cfg, peer } = params;
      const channel = normalizePlatformId(params.channel);
      const accountId = normalizeAccountId(params.accountId);
      const { target, matchedBy } = matchBinding(getBindingIndex(cfg), channel, accountId, params);
      const { agentId, mainSessionKey } = target;
      const dmScope = target.dmScope ?? params.dmScope ?? cfg.session?.dmScope ?? "per-channel-peer";
      const { mainKey, identityLinks } = cfg.session ?? {};
      const groupScope = target.groupScope ?? cfg.session?.groupScope;
      const sessionKey = buildAgentSessionKey({
        agentId,
        channel,
        accountId,
        peer,
        dmScope,
        groupScope,
        mainKey,
        identityLinks,
      });
      const lastRoutePolicy = sessionKey === mainSessionKey ? "main" : "session";
      const route = {
        agentId,
        channel,
        accountId,
        dmScope,
        sessionKey,
        mainSessionKey,
        lastRoutePolicy,
        matchedBy,
      } as const;
      return groupScope ? { ...route, groupScope } : route;
    },
  };
}
