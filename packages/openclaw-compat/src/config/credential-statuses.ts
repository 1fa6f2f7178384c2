const CREDENTIAL_STATUS_KEYS = ["token", "botToken", "appToken", "signingSecret", "userToken"].map(
  (name) => `${name}Status`,
);

const getStatuses = (account: unknown, keys: string[]): unknown[] => keys.flatMap((key) => Object(account)[key] ?? []);

/** Whether any credential is present, or `undefined` if `account` reports none. */
export function resolveConfiguredFromCredentialStatuses(account: unknown): boolean | undefined {
  const statuses = getStatuses(account, CREDENTIAL_STATUS_KEYS);
  return statuses.length > 0 ? statuses.some((status) => status !== "missing") : undefined;
}

export function resolveConfiguredFromRequiredCredentialStatuses(account: unknown, keys: string[]): boolean | undefined {
  const statuses = getStatuses(account, keys);
  return statuses.length > 0 ? !statuses.includes("missing") : undefined;
}
