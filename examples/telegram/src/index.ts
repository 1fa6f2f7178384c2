import { once } from "node:events";
import { type AccountContext, definePluginEntry, type OpenClawConfig, type ReplyPayload } from "@oc/plugin-sdk";
import type { Message } from "grammy/types";
import { type Account, createApi, toApiSignal } from "./bot.ts";
import { MAX_MESSAGE_LENGTH } from "./format.ts";
import { getAddress, getCommandText, handleMessage } from "./handle-message.ts";
import { sendReply } from "./send.ts";
import { handleWebhook, pollUpdates, type StoreUpdate, setWebhook } from "./updates.ts";

const resolveAccount = (cfg: OpenClawConfig): Account => (cfg.channels?.telegram ?? {}) as Account;

export default definePluginEntry({
  register({ runtime, config, registerChannel, registerHttpRoute }) {
    let webhookReceiver: Parameters<typeof handleWebhook>[0];
    // A route without a gateway would be reported as having no effect.
    const hasGateway = Boolean(config.gateway);
    if (hasGateway)
      registerHttpRoute({
        path: "/telegram/webhook",
        auth: "plugin",
        handler: (request, response) => handleWebhook(webhookReceiver, request, response),
      });

    async function startAccount({ account, accountId, abortSignal, log, setStatus }: AccountContext<Account>) {
      const api = createApi(account);
      const formerGroupIds = runtime.state.openKeyedStore<string>({ namespace: "former-group-ids", maxEntries: 1000 });
      const bot = { account, accountId, api, formerGroupIds, me: await api.getMe(toApiSignal(abortSignal)) };
      const queue = runtime.state.openChannelIngressQueue<Message>({ accountId });
      const storeUpdate: StoreUpdate = async ({ message }) => {
        if (!message) return;
        // A stop request gets no lane, so that it does not wait behind the turn that it must abort.
        const laneKey = getCommandText(bot, message).trim() === "/stop" ? undefined : getAddress(message);
        // The queue ignores an id that it has stored, so an update that Telegram repeats gets one reply.
        await queue.enqueue(`${bot.me.id}:${message.chat.id}:${message.message_id}`, message, { laneKey });
      };

      await using stack = new AsyncDisposableStack();
      const drain = runtime.state.runChannelIngressDrain<Message>({
        queue,
        abortSignal,
        dispatchClaimedEvent: (event, lifecycle) => handleMessage(runtime, bot, event, lifecycle),
      });
      stack.defer(drain.stop);
      setStatus({ connected: true });
      if (!account.webhookUrl) return await pollUpdates(bot, storeUpdate, abortSignal, log.warn);

      if (!hasGateway) throw new Error("channels.telegram.webhookUrl requires a gateway block in the config");
      await setWebhook(bot, account.webhookUrl, abortSignal);
      webhookReceiver = { secret: String(account.webhookSecret), storeUpdate };
      if (!abortSignal.aborted) await once(abortSignal, "abort");
      webhookReceiver = undefined;
    }

    async function sendOutbound({ cfg, to }: { cfg: OpenClawConfig; to: string }, payload: ReplyPayload) {
      await sendReply(runtime, createApi(resolveAccount(cfg)), to, payload);
      return { channel: "telegram" };
    }

    registerChannel<Account>({
      id: "telegram",
      meta: { label: "Telegram" },
      capabilities: { chatTypes: ["direct", "group"], media: true },
      config: { listAccountIds: () => ["default"], resolveAccount, isConfigured: ({ botToken }) => Boolean(botToken) },
      gateway: { startAccount },
      // The host uses this adapter for failed deliveries, and for the replies of recovered turns, subagents and
      // heartbeats. It makes one call for each chunk and file, so that a retry repeats none that was sent.
      outbound: {
        textChunkLimit: MAX_MESSAGE_LENGTH,
        chunker: (text, limit) => runtime.channel.text.chunkMarkdownText(text, limit),
        sendText: (message) => sendOutbound(message, { text: message.text, replyToId: message.replyToId }),
        sendMedia: (message) => sendOutbound(message, { mediaUrl: message.mediaUrl }),
      },
    });
  },
});
