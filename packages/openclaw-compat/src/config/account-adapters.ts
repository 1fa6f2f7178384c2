import type { Config } from "@oc/config";
import { DEFAULT_ACCOUNT_ID, trimToUndefined } from "@oc/core";

type Fields = Record<string, unknown>;

type AccountRef = { cfg: Config; accountId?: string | null };

export function adaptScopedAccountAccessor<Account>(accessor: (params: AccountRef) => Account) {
  return (cfg: Config, accountId?: string | null): Account => accessor({ cfg, accountId });
}

interface ConfigAdapterParams<Account> {
  listAccountIds?(cfg: Config): string[];
  resolveAccount(cfg: Config, accountId?: string | null): Account;
  inspectAccount?: unknown;
  defaultAccountId?(cfg: Config): string;
  resolveAccessorAccount?(params: AccountRef): Account;
  resolveAllowFrom(account: Account): (string | number)[] | null | undefined;
  formatAllowFrom(list: (string | number)[]): string[];
}

/** Creates a channel's `config` adapter. OpenClaw's three variants differ only in what setup wizards use. */
export function createScopedChannelConfigAdapter<Account>(params: ConfigAdapterParams<Account>) {
  const {
    listAccountIds = () => [DEFAULT_ACCOUNT_ID],
    defaultAccountId = () => DEFAULT_ACCOUNT_ID,
    resolveAccount,
  } = params;
  const resolveAccessorAccount =
    params.resolveAccessorAccount ?? (({ cfg, accountId }: AccountRef) => resolveAccount(cfg, accountId));
  return {
    listAccountIds,
    resolveAccount,
    inspectAccount: params.inspectAccount,
    defaultAccountId,
    resolveAllowFrom: (ref: AccountRef): string[] =>
      mapAllowFromEntries(params.resolveAllowFrom(resolveAccessorAccount(ref))),
    formatAllowFrom: ({ allowFrom }: { allowFrom: (string | number)[] }): string[] => params.formatAllowFrom(allowFrom),
  };
}

export {
  createScopedChannelConfigAdapter as createHybridChannelConfigAdapter,
  createScopedChannelConfigAdapter as createTopLevelChannelConfigAdapter,
};

export const mapAllowFromEntries = (list: readonly (string | number)[] | null | undefined): string[] =>
  (list ?? []).map(String);

interface SnapshotParams {
  account: Fields;
  configured?: boolean;
  extra?: Fields;
}

export function describeWebhookAccountSnapshot({
  mode = "webhook",
  ...params
}: SnapshotParams & { mode?: string }): Fields {
  return { mode, ...describeAccountSnapshot(params) };
}

export function describeAccountSnapshot({ account, configured, extra }: SnapshotParams): Fields {
  return {
    accountId: account.accountId ?? DEFAULT_ACCOUNT_ID,
    name: trimToUndefined(account.name),
    enabled: account.enabled !== false,
    configured,
    ...extra,
  };
}
