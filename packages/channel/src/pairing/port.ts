export interface AllowlistEntry {
  accountId: string;
  entry: string;
}

/** The storage port of pairing. Each method is atomic. `@oc/channel/conformance` tests an implementation. */
export interface PairingStoreAdapter {
  /** Returns the channel's pending requests as a small opaque string, or `""` before the first write. */
  readWaiting(channel: string): Promise<string>;
  /** If the stored string equals `expected`, replaces it with `next` and adds `allow` unless it is already listed. */
  swapWaiting(channel: string, expected: string, next: string, allow?: AllowlistEntry): Promise<boolean>;
  /** Returns the account's allowlist entries, oldest first. */
  listAllowed(channel: string, accountId: string): Promise<string[]>;
  /** Deletes an entry. `allowFrom` lists the remaining ones. */
  removeAllowed(channel: string, allowlistEntry: AllowlistEntry): Promise<{ changed: boolean; allowFrom: string[] }>;
}
