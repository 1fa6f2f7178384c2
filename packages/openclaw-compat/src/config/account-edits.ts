// Immutable config edits: each function returns a new config.
import type { Config } from "@oc/config";
import { DEFAULT_ACCOUNT_ID, isRecord } from "@oc/core";
import { omitKeys } from "../util/collections.ts";
import { getChannelSection } from "./channel-section.ts";

interface AccountAddress {
  cfg: Config;
  sectionKey: string;
  accountId?: string;
}

function replaceSection({ cfg, sectionKey }: AccountAddress, section: object | undefined): Config {
  const channels = isRecord(cfg.channels) ? cfg.channels : {};
  return {
    ...cfg,
    channels: section ? { ...channels, [sectionKey]: section } : omitKeys(channels, [sectionKey]),
  } as Config;
}

export function setAccountEnabledInConfigSection(
  params: AccountAddress & { enabled: boolean; allowTopLevel?: boolean },
): Config {
  const { enabled } = params;
  const id = params.accountId || DEFAULT_ACCOUNT_ID;
  const section = getChannelSection(params.cfg, params.sectionKey);
  if (params.allowTopLevel && id === DEFAULT_ACCOUNT_ID && !section.accounts)
    return replaceSection(params, { ...section, enabled });
  return replaceSection(params, {
    ...section,
    accounts: { ...section.accounts, [id]: { ...section.accounts?.[id], enabled } },
  });
}

/** The default account's fields are stored on the section, so deleting it deletes a section that lists no accounts. */
export function deleteAccountFromConfigSection(params: AccountAddress & { clearBaseFields?: string[] }): Config {
  const id = params.accountId || DEFAULT_ACCOUNT_ID;
  const { accounts = {}, ...fields } = getChannelSection(params.cfg, params.sectionKey);
  const isDefault = id === DEFAULT_ACCOUNT_ID;
  if (isDefault && Object.keys(accounts).length === 0) return replaceSection(params, undefined);
  const remainingAccounts = omitKeys(accounts, [id]);
  const remainingFields = omitKeys(fields, isDefault ? (params.clearBaseFields ?? []) : []);
  return replaceSection(
    params,
    Object.keys(remainingAccounts).length > 0 ? { ...remainingFields, accounts: remainingAccounts } : remainingFields,
  );
}

type Fields = Record<string, unknown>;

/** Removes `fields` from one entry of `accounts`, and the entry itself if it is then empty. */
export function clearAccountEntryFields({
  accounts = {},
  accountId,
  fields,
}: {
  accounts?: Record<string, Fields>;
  accountId: string;
  fields: string[];
}) {
  const entry = accounts[accountId] ?? {};
  const remaining = omitKeys(entry, fields);
  const nextAccounts =
    Object.keys(remaining).length > 0 ? { ...accounts, [accountId]: remaining } : omitKeys(accounts, [accountId]);
  return {
    nextAccounts: Object.keys(nextAccounts).length > 0 ? nextAccounts : undefined,
    changed: fields.some((field) => field in entry),
    cleared: fields.some((field) => entry[field]),
  };
}

export function clearAccountFieldsFromConfigSection(params: AccountAddress & { accountId: string; fields: string[] }) {
  const { accounts, ...section } = getChannelSection(params.cfg, params.sectionKey);
  const rootFields = params.accountId === DEFAULT_ACCOUNT_ID ? params.fields.filter((field) => field in section) : [];
  const { nextAccounts, changed, cleared } = clearAccountEntryFields({ ...params, accounts });
  return {
    nextConfig: replaceSection(params, {
      ...omitKeys(section, rootFields),
      ...(nextAccounts && { accounts: nextAccounts }),
    }),
    changed: changed || rootFields.length > 0,
    cleared: cleared || rootFields.some((field) => section[field]),
  };
}
