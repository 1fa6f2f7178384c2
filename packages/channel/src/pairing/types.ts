import type { PairingRules } from "../model/channel-adapters.ts";

export interface PairingScope {
  channel: string;
  accountId?: string | null;
}

/** An unpaired sender's request, pending the operator's approval. It grants no access. */
export interface PairingRequest {
  id: string;
  accountId: string;
  code: string;
  createdAt: number;
  meta?: Record<string, string>;
}

export interface ScopeWithRules extends PairingScope {
  /** Default: the registered channel's `pairing`. */
  pairingAdapter?: PairingRules;
}

export interface PluginPairing {
  /**
   * Creates a request, or returns the sender's existing code. `code` is `""` while the account has three other pending
   * requests. Rejects with `CHANNEL_INVALID_INPUT` for an `id` outside 1 to 512 bytes, or a `meta` over 64 KiB.
   */
  upsertPairingRequest(
    params: ScopeWithRules & { id: string | number; meta?: Record<string, string | null | undefined> },
  ): Promise<{ code: string; created: boolean }>;
  /** Returns the approved entries, in order of approval. */
  readAllowFromStore(params: PairingScope): Promise<string[]>;
  /** Revokes a sender's approval. `allowFrom` lists the remaining entries. */
  removeAllowFromStoreEntry(
    params: ScopeWithRules & { entry: string | number },
  ): Promise<{ changed: boolean; allowFrom: string[] }>;
  /** Returns the message to a sender with the pairing code and the approval command. */
  buildPairingReply(params: { channel: string; idLine: string; code: string }): string;
}

/**
 * The operator's API. Without `accountId`, a method covers every account. An unknown `code` resolves to `undefined`.
 */
export interface Pairing {
  api: PluginPairing;
  /** Returns the pending requests. */
  list(scope: PairingScope): Promise<PairingRequest[]>;
  /** Deletes the request and adds its sender to the allowlist. */
  approve(params: ScopeWithRules & { code: string }): Promise<PairingRequest | undefined>;
  /** Deletes the request without granting access. */
  dismiss(params: PairingScope & { code: string }): Promise<PairingRequest | undefined>;
}
