import type { ChunkMode, TableMode } from "@oc/channel-text";
import type { Config } from "@oc/config";
import { getOwnProperty, isRecord, normalizeAccountId } from "@oc/core";
import { normalizePlatformId } from "../model/ids.ts";

export interface GroupSettings {
  requireMention?: boolean;
  [key: string]: unknown;
}

/** The conversations, by id, in which mention patterns apply. */
export interface MentionPatternPolicy {
  mode?: "allow" | "deny";
  allowIn?: (string | number)[];
  denyIn?: (string | number)[];
}

/** The keys that the host reads in a channel's or an account's section. The plugin owns and validates the others. */
export interface ChannelSettings {
  textChunkLimit?: number;
  streaming?: { chunkMode?: ChunkMode };
  markdown?: { tables?: TableMode };
  mentionPatterns?: MentionPatternPolicy;
  groupPolicy?: "open" | "allowlist" | "disabled";
  groups?: Record<string, GroupSettings>;
  responsePrefix?: string;
  /** Whether chat commands may change this section. Default `true`. */
  configWrites?: boolean;
  /** Which quoted, forwarded and thread content reaches the model. Default `all`. */
  contextVisibility?: "all" | "allowlist" | "allowlist_quote";
  /** Which replies and quotes count as a mention. Each defaults to `true`. */
  implicitMentions?: { replyToBot?: boolean; quotedBot?: boolean; threadParticipation?: boolean };
  heartbeatVisibility?: { showAlerts?: boolean };
  accounts?: Record<string, ChannelSettings>;
  [key: string]: unknown;
}

export interface AccountRef {
  cfg?: Config;
  channel?: string | null;
  accountId?: string | null;
}

/** Returns `key` if `record` has it, else an own key that differs only in case. */
export function findKey(record: object | undefined, key: string): string | undefined {
  if (!isRecord(record)) return undefined;
  if (Object.hasOwn(record, key)) return key;
  const lowerCaseKey = key.toLowerCase();
  return Object.keys(record).find((other) => other.toLowerCase() === lowerCaseKey);
}

/** Returns the value for `channel` in a config map whose keys are channel ids. */
export function getChannelValue<T>(record: Record<string, T> | undefined, channel = ""): T | undefined {
  return getOwnProperty(record, findKey(record, channel) ?? channel);
}

function getSection(record: Record<string, unknown> | undefined, key: string): ChannelSettings | undefined {
  const section = getOwnProperty(record, findKey(record, key) ?? key);
  return isRecord(section) ? section : undefined;
}

export function getSections({ cfg, channel, accountId }: AccountRef): {
  account?: ChannelSettings;
  channel?: ChannelSettings;
} {
  const section = getSection(cfg?.channels, normalizePlatformId(channel));
  return { account: getSection(section?.accounts, normalizeAccountId(accountId)), channel: section };
}

/** Returns the result of `read` for the account's section, else for the channel's. */
export function readSetting<T>(ref: AccountRef, read: (settings: ChannelSettings) => T | undefined): T | undefined {
  const { account, channel } = getSections(ref);
  return (account && read(account)) ?? (channel && read(channel));
}

export const countKeys = (record: object | undefined): number => Object.keys(record ?? {}).length;

/** Returns the account's `groups`, else the channel's. */
export function getConfiguredGroups(params: AccountRef): Record<string, GroupSettings> | undefined {
  const { account, channel } = getSections(params);
  // With several accounts, an empty `groups` map overrides the channel's map.
  const hasOverride = account?.groups && (countKeys(account.groups) > 0 || countKeys(channel?.accounts) > 1);
  return hasOverride ? account.groups : channel?.groups;
}
