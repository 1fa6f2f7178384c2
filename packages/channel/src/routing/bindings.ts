import { type Config, getDefaultAgentId, isValidAgentId, listAgents } from "@oc/config";
import { normalizeAccountId, normalizeAgentId } from "@oc/core";
import { ChannelError } from "../errors.ts";
import { normalizePlatformId, stringifyId } from "../model/ids.ts";
import { buildAgentSessionKey, type DmScope, getPeerKind, type Peer } from "./session-key.ts";

export type MatchedBy =
  | `binding.${"peer" | "peer.parent" | "peer.wildcard" | "guild+roles" | "guild" | "team" | "account" | "channel"}`
  | "default";

export interface BoundAgent {
  agentId: string;
  mainSessionKey: string;
  dmScope?: DmScope;
  groupScope?: "per-group" | "main";
}

/** A blank field matches anything. */
interface Binding extends BoundAgent {
  accountId: string;
  peerKind: string;
  guildId: string;
  teamId: string;
  roles: string[];
}

/** One channel's bindings in config order, indexed by tier and by the id that the tier matches. */
type Tiers = Partial<Record<MatchedBy, Map<string, Binding[]>>>;

export interface BindingIndex {
  channels: Map<string, Tiers>;
  fallback: BoundAgent;
}

export interface MessageOrigin {
  peer?: Peer | null;
  /** The conversation that contains a thread. */
  parentPeer?: Peer | null;
  guildId?: string | null;
  teamId?: string | null;
  memberRoleIds?: readonly string[];
}

/** A binding treats the peer kinds `group` and `channel` as equal. */
const getBindingPeerKind = (peer: { kind?: string }): string =>
  getPeerKind(peer) === "channel" ? "group" : getPeerKind(peer);

function getTierAndId(binding: Binding, peerId: string): [MatchedBy, string] {
  if (binding.peerKind) return peerId === "*" ? ["binding.peer.wildcard", ""] : ["binding.peer", peerId];
  if (binding.guildId) return [binding.roles.length > 0 ? "binding.guild+roles" : "binding.guild", binding.guildId];
  if (binding.teamId) return ["binding.team", binding.teamId];
  return binding.accountId ? ["binding.account", binding.accountId] : ["binding.channel", ""];
}

export function indexBindings(cfg: Config): BindingIndex {
  if (listAgents(cfg).length === 0 && (cfg.agents?.entries || cfg.agents?.list)) {
    throw new ChannelError(
      "CHANNEL_NO_AGENT",
      "The config's list of agents is empty: add an agent, or remove agents.list and agents.entries",
    );
  }
  const createTarget = (agentId: string): BoundAgent => ({
    agentId,
    mainSessionKey: buildAgentSessionKey({ agentId, channel: "", mainKey: cfg.session?.mainKey }),
  });
  const fallback = createTarget(getDefaultAgentId(cfg));
  const channels = new Map<string, Tiers>();

  for (const { type = "route", agentId: configuredAgentId, match, session } of cfg.bindings ?? []) {
    if (type !== "route" || !match || (match.peer && !stringifyId(match.peer.id))) continue;
    const agentId = normalizeAgentId(configuredAgentId);
    const binding: Binding = {
      ...(isValidAgentId(cfg, agentId) ? createTarget(agentId) : fallback),
      dmScope: session?.dmScope,
      groupScope: session?.groupScope,
      accountId: stringifyId(match.accountId) === "*" ? "" : normalizeAccountId(stringifyId(match.accountId)),
      peerKind: match.peer ? getBindingPeerKind(match.peer) : "",
      guildId: stringifyId(match.guildId),
      teamId: stringifyId(match.teamId),
      roles: match.roles?.map(stringifyId) ?? [],
    };
    const [tier, id] = getTierAndId(binding, stringifyId(match.peer?.id));
    const tiers = channels.getOrInsert(normalizePlatformId(match.channel), {});
    const byId = tiers[tier] ?? new Map<string, Binding[]>();
    tiers[tier] = byId;
    byId.getOrInsert(id, []).push(binding);
  }
  return { channels, fallback };
}

export function matchBinding(
  index: BindingIndex,
  channel: string,
  accountId: string,
  origin: MessageOrigin,
): { target: BoundAgent; matchedBy: MatchedBy } {
  const tiers = index.channels.get(channel) ?? {};
  const { peer, parentPeer, memberRoleIds } = origin;
  const guildId = stringifyId(origin.guildId);
  const teamId = stringifyId(origin.teamId);

  function findMatch(matchedBy: MatchedBy, tier: Tiers[MatchedBy], id: string, chat?: Peer | null) {
    const target = tier
      ?.get(id)
      ?.find(
        (binding) =>
          (!binding.accountId || binding.accountId === accountId) &&
          (!binding.peerKind || (chat && binding.peerKind === getBindingPeerKind(chat))) &&
          (!binding.guildId || binding.guildId === guildId) &&
          (!binding.teamId || binding.teamId === teamId) &&
          (binding.roles.length === 0 || memberRoleIds?.some((role) => binding.roles.includes(stringifyId(role)))),
      );
    return target && { target, matchedBy };
  }

  return (
    findMatch("binding.peer", tiers["binding.peer"], stringifyId(peer?.id), peer) ??
    findMatch("binding.peer.parent", tiers["binding.peer"], stringifyId(parentPeer?.id), parentPeer) ??
    findMatch("binding.peer.wildcard", tiers["binding.peer.wildcard"], "", peer) ??
    findMatch("binding.guild+roles", tiers["binding.guild+roles"], guildId) ??
    findMatch("binding.guild", tiers["binding.guild"], guildId) ??
    findMatch("binding.team", tiers["binding.team"], teamId) ??
    findMatch("binding.account", tiers["binding.account"], accountId) ??
    findMatch("binding.channel", tiers["binding.channel"], "") ?? { target: index.fallback, matchedBy: "default" }
  );
}
