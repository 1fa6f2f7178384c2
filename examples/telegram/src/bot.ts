import { autoRetry } from "@grammyjs/auto-retry";
import { Api } from "grammy";
import type { User } from "grammy/types";

/** The access settings of the account, of a group, or of a forum's topic. */
export interface GroupAccess {
  enabled?: boolean;
  /** Default `allowlist`. */
  groupPolicy?: "open" | "allowlist" | "disabled";
  allowFrom?: (string | number)[];
  topics?: Record<string, GroupAccess>;
}

/** `channels.telegram` */
export interface Account extends Pick<GroupAccess, "groupPolicy"> {
  botToken?: string;
  /** Default `https://api.telegram.org`. */
  apiRoot?: string;
  /** Default `pairing`. */
  dmPolicy?: "pairing" | "allowlist" | "open" | "disabled";
  allowFrom?: (string | number)[];
  groupAllowFrom?: (string | number)[];
  groups?: Record<string, GroupAccess>;
  webhookUrl?: string;
  webhookSecret?: string;
}

export interface Bot {
  account: Account;
  accountId: string;
  api: Api;
  me: User;
  /** For each supergroup that was migrated from a group, the id of that group. */
  formerGroupIds: {
    lookup(chatId: string): Promise<string | undefined>;
    register(chatId: string, formerId: string): Promise<void>;
  };
}

/** grammY declares the `AbortSignal` of a polyfill, and accepts the standard one. */
export const toApiSignal = (signal: AbortSignal) => signal as unknown as Parameters<Api["getMe"]>[0];

export const getApiRoot = ({ apiRoot = "https://api.telegram.org" }: Account): string => apiRoot.replace(/\/+$/, "");

/** Creates a client that waits and retries when Telegram responds with 429 and `retry_after`, and follows a migrated group. */
export function createApi(account: Account): Api {
  const api = new Api(account.botToken ?? "", { apiRoot: getApiRoot(account), timeoutSeconds: 60 });
  // After any other failure a message may have been sent, so the host decides whether to send it again.
  const onlyRateLimits = { rethrowHttpErrors: true, rethrowInternalServerErrors: true };
  api.config.use(autoRetry({ maxRetryAttempts: 3, maxDelaySeconds: 60, ...onlyRateLimits }));
  api.config.use(async (callMethod, method, payload, signal) => {
    const response = await callMethod(method, payload, signal);
    const supergroupId = response.ok ? undefined : response.parameters?.migrate_to_chat_id;
    return supergroupId ? callMethod(method, { ...payload, chat_id: supergroupId }, signal) : response;
  });
  return api;
}
