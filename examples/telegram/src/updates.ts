import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { GrammyError } from "grammy";
import type { Update } from "grammy/types";
import { type Bot, toApiSignal } from "./bot.ts";

const POLL_TIMEOUT_SECONDS = 30;
const MAX_RETRY_DELAY_MS = 30_000;
/** 409 means that another process polls for this bot, or has set a webhook, which a restart here would delete. */
const RETRIED_ERROR_CODES = [409, 429];
const ALLOWED_UPDATES = ["message"] as const;

/** Resolves once the update is on disk. Only then is it confirmed to Telegram, which otherwise sends it again. */
export type StoreUpdate = (update: Update) => Promise<unknown>;

/** Polls until `signal` aborts. It retries during an outage or a conflict, and rejects if Telegram rejects the request. */
export async function pollUpdates(
  { api }: Bot,
  storeUpdate: StoreUpdate,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<void> {
  // `getUpdates` fails while a webhook is set.
  await api.deleteWebhook({}, toApiSignal(signal));
  let offset: number | undefined;
  let failureCount = 0;
  while (!signal.aborted) {
    try {
      const request = { offset, timeout: POLL_TIMEOUT_SECONDS, allowed_updates: ALLOWED_UPDATES };
      const updates = await api.getUpdates(request, toApiSignal(signal));
      await Promise.all(updates.map(storeUpdate));
      // The offset is dropped once it has been confirmed: after an idle week, ids restart at a random number.
      const last = updates.at(-1);
      offset = last && last.update_id + 1;
      failureCount = 0;
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof GrammyError && error.error_code < 500 && !RETRIED_ERROR_CODES.includes(error.error_code))
        throw error;
      warn(`Could not receive updates: ${error}`);
      await sleep(Math.min(500 * 2 ** failureCount++, MAX_RETRY_DELAY_MS), undefined, { signal }).catch(() => {});
    }
  }
}

export async function setWebhook({ api, account }: Bot, url: string, signal: AbortSignal): Promise<void> {
  if (!account.webhookSecret) throw new Error("channels.telegram.webhookUrl requires webhookSecret");
  // With one connection, a chat's updates arrive in order.
  const options = { secret_token: account.webhookSecret, allowed_updates: ALLOWED_UPDATES, max_connections: 1 };
  await api.setWebhook(url, options, toApiSignal(signal));
}

const computeDigest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** Handles one webhook request. Telegram repeats it after any status outside 2xx. */
export async function handleWebhook(
  receiver: { secret: string; storeUpdate: StoreUpdate } | undefined,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<unknown> {
  if (!receiver) return response.writeHead(503).end();
  const secret = String(request.headers["x-telegram-bot-api-secret-token"] ?? "");
  if (!timingSafeEqual(computeDigest(secret), computeDigest(receiver.secret))) return response.writeHead(401).end();
  const update = (await json(request).catch(() => undefined)) as Update | undefined;
  if (typeof update?.update_id !== "number") return response.writeHead(400).end();
  await receiver.storeUpdate(update);
  return response.writeHead(200).end();
}
