// Settings of nested conversations, such as a channel in a guild. The innermost scope that has a setting wins.
import { getConfiguredGroups } from "@oc/channel";
import type { Config } from "@oc/config";
import { getOwnProperty, normalizeAccountId } from "@oc/core";
import { selectSenderRules } from "@oc/tool-policy";
import { resolveAccountKey } from "../config/accounts.ts";
import { getChannelSection } from "../config/channel-section.ts";

type ToolLists = Partial<Record<"allow" | "alsoAllow" | "deny", readonly string[]>>;
type Scope = { requireMention?: boolean; tools?: ToolLists; toolsBySender?: Record<string, ToolLists> };
type ScopeTree = { defaults?: Scope; scopes: Record<string, Scope> };
type ScopeParams = { tree: ScopeTree; path: string[] };
type SenderParams = Partial<
  Record<"senderId" | "senderName" | "senderUsername" | "senderE164" | "messageProvider", string>
>;

/** The length prefix keeps a value that contains `/` or `:` from colliding with another path. */
export const scopeKey = (...segments: [prefix: string, value: string][]): string =>
  segments.map(([prefix, value]) => `${prefix}:${value.length}:${value}`).join("/");

export const resolveScopeKeyCaseInsensitive = (tree: ScopeTree, key?: string | null): string | undefined =>
  key ? resolveAccountKey(tree.scopes, key) : undefined;

const listScopes = ({ tree, path }: ScopeParams): Scope[] =>
  path.flatMap((key) => getOwnProperty(tree.scopes, key) ?? []).reverse();

export function resolveScopeRequireMention(
  params: ScopeParams & {
    requireMentionOverride?: boolean;
    overrideOrder?: string;
    configuredScopeDefaultsToNoMention?: boolean;
  },
): boolean {
  const { requireMentionOverride: override } = params;
  const scopes = listScopes(params);
  const configured = [...scopes, params.tree.defaults].map((scope) => scope?.requireMention);
  const candidates = params.overrideOrder === "before-config" ? [override, ...configured] : [...configured, override];
  return (
    candidates.find((value) => typeof value === "boolean") ??
    !(params.configuredScopeDefaultsToNoMention && scopes.length > 0)
  );
}

export function resolveToolsBySender(params: SenderParams & Pick<Scope, "toolsBySender">): ToolLists | undefined {
  const {
    senderId: id,
    senderName: name,
    senderUsername: username,
    senderE164: e164,
    messageProvider: channel,
  } = params;
  const rules = selectSenderRules([{ source: "toolsBySender", entries: params.toolsBySender }], {
    id,
    name,
    username,
    e164,
    channel,
  });
  return rules[0]?.lists;
}

/** With `senderPolicyMode: "never"`, no `toolsBySender` entry replaces a scope's `tools`. */
export function resolveScopeToolsPolicy(
  params: ScopeParams & SenderParams & { senderPolicyMode?: string },
): ToolLists | undefined {
  const usesSender = params.senderPolicyMode !== "never";
  const scopes = [...listScopes(params), params.tree.defaults ?? {}];
  return scopes
    .map(({ toolsBySender, tools }) => (usesSender && resolveToolsBySender({ ...params, toolsBySender })) || tools)
    .find(Boolean);
}

/** Returns the account's `groups`, else the channel's. An empty map overrides only if there are several accounts. */
export function resolveChannelGroups(
  cfg: Config,
  channel: string,
  accountId?: string | null,
): Record<string, Scope> | undefined {
  return getConfiguredGroups({ cfg, channel, accountId });
}

export function resolveChannelGroupsConfigPath({
  cfg,
  channel,
  accountId,
  groups,
}: {
  cfg: Config;
  channel: string;
  accountId?: string | null;
  groups?: object;
}): string {
  const isOnAccount = groups && groups !== getChannelSection(cfg, channel).groups;
  return `channels.${channel}${isOnAccount ? `.accounts.${normalizeAccountId(accountId)}` : ""}.groups`;
}

export function buildChannelGroupsScopeTree(cfg: Config, channel: string, accountId?: string | null): ScopeTree {
  const { "*": defaults, ...scopes } = resolveChannelGroups(cfg, channel, accountId) ?? {};
  return { defaults, scopes };
}
