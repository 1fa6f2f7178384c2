import type { Config } from "@oc/config";
import type { Logger, MaybePromise } from "@oc/core";
import type { ChannelAdapters } from "../model/channel-adapters.ts";
import type { PluginChannel } from "./types.ts";

/** An account's state, as `host.channels.status()` reports it. A plugin may add fields with `setStatus`. */
export interface AccountStatus {
  accountId: string;
  /** The result of `config.isEnabled`. */
  enabled?: boolean;
  /** The result of `config.isConfigured`. */
  configured?: boolean;
  /** Set by the host when it starts and stops the account. */
  running?: boolean;
  /** Set by the plugin. The host resets it when the account stops. */
  connected?: boolean;
  /** Whether the account failed and the host will restart it. */
  restartPending?: boolean;
  /** The number of restarts after failures. */
  reconnectAttempts?: number;
  /** Epoch milliseconds. */
  lastStartAt?: number;
  /** Epoch milliseconds. */
  lastStopAt?: number;
  /** Why the account last failed or could not start. */
  lastError?: string | null;
  [field: string]: unknown;
}

/** The argument of `gateway.startAccount` and `gateway.stopAccount`. */
export interface AccountContext<Account = unknown> {
  cfg: Config;
  accountId: string;
  /** The result of `config.resolveAccount`. */
  account: Account;
  /** Aborts when the account must stop. */
  abortSignal: AbortSignal;
  log: Logger;
  /** OpenClaw's console object, not `api.runtime`. `exit` throws, because a plugin may not end the host. */
  runtime: { log(...values: unknown[]): void; error(...values: unknown[]): void; exit(code: number): never };
  getStatus(): AccountStatus;
  /** Merges `patch` into the status. */
  setStatus(patch: Partial<AccountStatus>): void;
  /** `api.runtime.channel`. */
  channelRuntime: PluginChannel;
}

/** The argument of `api.registerChannel`. Unknown members are retained and have no effect. */
export interface ChannelPlugin<Account = unknown> extends ChannelAdapters {
  /** Config paths, in addition to `channels.<id>`, whose change restarts the accounts. */
  reload?: { configPrefixes: string[] };
  /** Reads the channel's accounts from the config. The host starts each one that is enabled and configured. */
  config: {
    listAccountIds(cfg: Config): string[];
    resolveAccount(cfg: Config, accountId?: string): Account;
    defaultAccountId?(cfg: Config): string;
    isEnabled?(account: Account, cfg: Config): boolean;
    isConfigured?(account: Account, cfg: Config): MaybePromise<boolean>;
    /** Returns additional fields for the account's status. */
    describeAccount?(account: Account, cfg: Config): Partial<AccountStatus>;
  };
  gateway?: {
    /** Normally remains pending until `abortSignal` aborts. If it rejects, the host restarts the account. */
    startAccount?(context: AccountContext<Account>): Promise<unknown>;
    stopAccount?(context: AccountContext<Account>): Promise<void>;
  };
}
