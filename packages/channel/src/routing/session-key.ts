import { formatSessionKey, normalizeAccountId } from "@oc/core";
import { type ChatType, normalizeChatType, normalizePlatformId, stringifyId } from "../model/ids.ts";

export interface Peer {
  kind: ChatType | "dm";
  id: string | number;
}

/** Which direct chats share a session. */
export type DmScope = "main" | "per-peer" | "per-channel-peer" | "per-account-channel-peer";

export interface SessionKeyParams {
  agentId: string;
  channel: string;
  accountId?: string | null;
  peer?: Peer | null;
  /** Default `main`. */
  dmScope?: DmScope;
  /** With `main`, groups and channels share the main session. Default `per-group`. */
  groupScope?: "per-group" | "main";
  mainKey?: string;
  /** `{ name: ["<channel>:<id>", "<id>"] }`: the ids that belong to one person. */
  identityLinks?: Record<string, readonly (string | number)[]>;
}

export const getPeerKind = ({ kind }: { kind?: string }): string =>
  normalizeChatType(kind) ?? (normalizePlatformId(kind) || "direct");

function findLinkedName(links: SessionKeyParams["identityLinks"], channel: string, id: string): string | undefined {
  if (!links || !id) return undefined;
  const forms = [id.toLowerCase(), `${channel}:${id.toLowerCase()}`];
  return Object.keys(links)
    .find((name) => name.trim() && links[name]?.some((linked) => forms.includes(normalizePlatformId(linked))))
    ?.trim();
}

function buildConversationKey({
  channel: channelInput,
  accountId,
  peer,
  dmScope = "main",
  groupScope,
  identityLinks,
}: SessionKeyParams): string {
  if (!peer) return "";
  const channel = normalizePlatformId(channelInput) || "unknown";
  const kind = getPeerKind(peer);
  const id = stringifyId(peer.id);
  if (kind !== "direct") return groupScope === "main" ? "" : `${channel}:${kind}:${id || "unknown"}`;
  if (dmScope === "main") return "";
  const direct = `direct:${findLinkedName(identityLinks, channel, id) ?? (id || "unknown")}`;
  if (dmScope === "per-peer") return direct;
  if (dmScope === "per-account-channel-peer") return `${channel}:${normalizeAccountId(accountId)}:${direct}`;
  return `${channel}:${direct}`;
}

/** Returns `agent:<agentId>:<conversation>`, or the agent's main session key if there is no `peer`. */
export function buildAgentSessionKey(params: SessionKeyParams): string {
  return formatSessionKey({
    agentId: params.agentId,
    rest: buildConversationKey(params) || stringifyId(params.mainKey) || "main",
  });
}
