// Lists a channel's accounts, and selects its default account.

import type { Config } from "@oc/config";
import { DEFAULT_ACCOUNT_ID, normalizeAccountId, trimToUndefined } from "@oc/core";
import { normalizeOptionalAccountId, resolveMergedAccountConfig } from "./accounts.ts";
import { getChannelSection } from "./channel-section.ts";
import { hasConfiguredAccountValue } from "./secrets.ts";

type Fields = Record<string, unknown>;

export function resolveListedDefaultAccountId(params: {
  accountIds: readonly string[];
  configuredDefaultAccountId?: string;
  allowUnlistedDefaultAccount?: boolean;
  /** Replaces the first account if there are several, and none is the default. */
  ambiguousFallbackAccountId?: string;
}): string {
  const { accountIds, configuredDefaultAccountId: preferred } = params;
  const findListedId = (requestedId?: string): string | undefined =>
    accountIds.find((id) => normalizeAccountId(id) === requestedId);
  if (preferred && params.allowUnlistedDefaultAccount) return preferred;
  const ambiguousId = accountIds.length > 1 ? params.ambiguousFallbackAccountId : undefined;
  return (
    findListedId(preferred) ?? findListedId(DEFAULT_ACCOUNT_ID) ?? ambiguousId ?? accountIds[0] ?? DEFAULT_ACCOUNT_ID
  );
}

export function listConfiguredAccountIds(params: {
  accounts?: object;
  normalizeAccountId?(id: string): string;
}): string[] {
  return [
    ...new Set(
      Object.keys(params.accounts ?? {})
        .filter(Boolean)
        .map((id) => params.normalizeAccountId?.(id) ?? id),
    ),
  ];
}

export function listCombinedAccountIds(params: {
  configuredAccountIds: Iterable<string>;
  additionalAccountIds?: Iterable<string>;
  implicitAccountId?: string;
  fallbackAccountIdWhenEmpty?: string;
}): string[] {
  const ids = [
    ...params.configuredAccountIds,
    ...(params.additionalAccountIds ?? []),
    params.implicitAccountId ?? "",
  ].filter(Boolean);
  if (ids.length === 0 && params.fallbackAccountIdWhenEmpty) return [params.fallbackAccountIdWhenEmpty];
  return [...new Set(ids)].sort();
}

interface AccountListOptions {
  normalizeAccountId?(id: string): string;
  implicitDefaultAccount?: { channelKeys?: string[]; envVars?: string[] };
  hasImplicitDefaultAccount?(cfg: Config): boolean;
  resolveImplicitAccountId?(cfg: Config): string | undefined;
  additionalAccountIds?(cfg: Config): Iterable<string>;
  /** Default `default`. With `false`, a channel without accounts lists none. */
  fallbackAccountIdWhenEmpty?: string | false;
  allowUnlistedDefaultAccount?: boolean;
  omitKeys?: string[];
  nestedObjectKeys?: string[];
}

export function createAccountListHelpers(channelKey: string, options: AccountListOptions = {}) {
  const { channelKeys = [], envVars = [] } = options.implicitDefaultAccount ?? {};

  // Reads `process.env`, not the host's `env`, because the plugin reads its credential from there.
  const hasImplicitDefault = (cfg: Config): boolean =>
    Boolean(options.hasImplicitDefaultAccount?.(cfg)) ||
    channelKeys.some((key) => hasConfiguredAccountValue(getChannelSection(cfg, channelKey)[key])) ||
    envVars.some((name) => trimToUndefined(process.env[name]));

  const listConfiguredIds = (cfg: Config): string[] =>
    listConfiguredAccountIds({ ...options, accounts: getChannelSection(cfg, channelKey).accounts });
  const listAccountIds = (cfg: Config): string[] =>
    listCombinedAccountIds({
      configuredAccountIds: listConfiguredIds(cfg),
      additionalAccountIds: options.additionalAccountIds?.(cfg),
      implicitAccountId:
        options.resolveImplicitAccountId?.(cfg) ?? (hasImplicitDefault(cfg) ? DEFAULT_ACCOUNT_ID : undefined),
      fallbackAccountIdWhenEmpty: (options.fallbackAccountIdWhenEmpty ?? DEFAULT_ACCOUNT_ID) || undefined,
    });

  function resolveDefaultAccountId(cfg: Config): string {
    const configuredDefaultAccountId = normalizeOptionalAccountId(getChannelSection(cfg, channelKey).defaultAccount);
    return resolveListedDefaultAccountId({ ...options, accountIds: listAccountIds(cfg), configuredDefaultAccountId });
  }

  function resolveAccountConfig(cfg: Config, accountId: string): Fields {
    const channelConfig = getChannelSection(cfg, channelKey);
    return resolveMergedAccountConfig({ ...options, channelConfig, accounts: channelConfig.accounts, accountId });
  }

  return { listConfiguredAccountIds: listConfiguredIds, listAccountIds, resolveDefaultAccountId, resolveAccountConfig };
}

/** Falls back to the default account only if `accountId` is omitted and only the default account has a credential. */
export function resolveAccountWithDefaultFallback<Account>(params: {
  accountId?: string | null;
  normalizeAccountId(id?: string | null): string;
  resolvePrimary(id: string): Account;
  hasCredential(account: Account): boolean;
  resolveDefaultAccountId(): string;
}): Account {
  const primary = params.resolvePrimary(params.normalizeAccountId(params.accountId));
  if (trimToUndefined(params.accountId) || params.hasCredential(primary)) return primary;
  const fallback = params.resolvePrimary(params.resolveDefaultAccountId());
  return params.hasCredential(fallback) ? fallback : primary;
}
