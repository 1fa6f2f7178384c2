import { readSetting } from "@oc/channel";
import type { Config } from "@oc/config";
import { getOwnProperty, isRecord, normalizeAccountId, normalizeId, OcError, trimToUndefined } from "@oc/core";
import { omitKeys } from "../util/collections.ts";
import { normalizeStringEntries } from "../util/strings.ts";

type Fields = Record<string, unknown>;

/** Returns `id` if `accounts` has that key, else the first key that equals it after `normalize`. */
export function resolveAccountKey(
  accounts: object | undefined,
  id: string,
  normalize: (key: string) => string = normalizeId,
): string | undefined {
  return Object.hasOwn(accounts ?? {}, id)
    ? id
    : Object.keys(accounts ?? {}).find((key) => normalize(key) === normalize(id));
}

export function resolveAccountEntry<Account>(
  accounts: Record<string, Account> | undefined,
  id: string,
  normalize?: (key: string) => string,
): Account | undefined {
  return getOwnProperty(accounts, resolveAccountKey(accounts, id, normalize) ?? id);
}

export { resolveAccountEntry as resolveNormalizedAccountEntry };

export function normalizeOptionalAccountId(id: unknown): string | undefined {
  return trimToUndefined(id) && normalizeAccountId(trimToUndefined(id));
}

interface MergeOptions {
  channelConfig?: Fields;
  omitKeys?: string[];
  /** Merged one level deeper. */
  nestedObjectKeys?: string[];
  /** An account's empty array or object under these keys inherits the channel's. */
  inheritEmptyKeys?: Record<string, "array" | "object">;
  /** An account's `"*"` in `allowFrom` does not widen the channel's explicit list. */
  preserveRootAllowFrom?: boolean;
}

/** Overlays one account's settings on the channel's. */
export function mergeAccountConfig({
  accountConfig = {},
  ...params
}: MergeOptions & { accountConfig?: Fields }): Fields {
  const inherited = omitKeys(params.channelConfig ?? {}, ["accounts", ...(params.omitKeys ?? [])]);
  const merged = { ...inherited, ...accountConfig };
  for (const key of params.nestedObjectKeys ?? []) {
    if (isRecord(inherited[key]) && isRecord(accountConfig[key]))
      merged[key] = { ...inherited[key], ...accountConfig[key] };
  }
  for (const key of Object.keys(params.inheritEmptyKeys ?? {})) {
    if (Object.keys(accountConfig[key] ?? {}).length === 0 && key in inherited) merged[key] = inherited[key];
  }
  if (params.preserveRootAllowFrom && Array.isArray(inherited.allowFrom) && Array.isArray(accountConfig.allowFrom)) {
    const rootEntries = normalizeStringEntries(inherited.allowFrom);
    const explicitEntries = normalizeStringEntries(accountConfig.allowFrom).filter((entry) => entry !== "*");
    const isWidening =
      rootEntries.length > 0 &&
      !rootEntries.includes("*") &&
      normalizeStringEntries(accountConfig.allowFrom).includes("*");
    if (isWidening) merged.allowFrom = explicitEntries.length > 0 ? explicitEntries : inherited.allowFrom;
  }
  return merged;
}

export function resolveMergedAccountConfig(
  params: MergeOptions & {
    accounts?: Record<string, Fields>;
    accountId: string;
    normalizeAccountId?(id: string): string;
  },
): Fields {
  return mergeAccountConfig({
    ...params,
    accountConfig: resolveAccountEntry(params.accounts, params.accountId, params.normalizeAccountId),
  });
}

export const isDangerousNameMatchingEnabled = (config?: Fields | null): boolean =>
  resolveDangerousNameMatchingEnabled({ accountConfig: config });

export function resolveDangerousNameMatchingEnabled(params: {
  providerConfig?: Fields | null;
  accountConfig?: Fields | null;
}): boolean {
  return (
    (params.accountConfig?.dangerouslyAllowNameMatching ?? params.providerConfig?.dangerouslyAllowNameMatching) === true
  );
}

export function requireRuntimeConfig(cfg: Config | undefined, label: string): Config {
  if (cfg) return cfg;
  throw new OcError("CONFIG_REQUIRED", `${label} requires the cfg parameter`);
}

/** Whether a chat on this account may change the config. Default `true`. */
export function resolveChannelConfigWrites({
  cfg,
  channelId,
  accountId,
}: {
  cfg: Config;
  channelId: string;
  accountId?: string | null;
}): boolean {
  return readSetting({ cfg, channel: channelId, accountId }, (section) => section.configWrites) !== false;
}
