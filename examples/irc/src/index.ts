/// <reference path="./irc-framework.d.ts" />
import { type AccountContext, definePluginEntry } from "@oc/plugin-sdk";
import { type Account, type Connection, connect, type IrcMessage } from "./connection.ts";
import { handleMessage, stripNickPrefix } from "./handle-message.ts";

/**
 * An IRC line is at most 512 bytes, including its sender and target. The library splits a line that is still too long.
 */
const LINE_LIMIT = 350;

export default definePluginEntry({
  register({ runtime, registerChannel }) {
    const { chunkByNewline, convertMarkdownTables, resolveTextChunkLimit } = runtime.channel.text;
    let connection: Connection | undefined;

    async function sendText(to: string, text: string): Promise<void> {
      const limit = resolveTextChunkLimit(runtime.config.current(), "irc", null, { fallbackLimit: LINE_LIMIT });
      for (const line of chunkByNewline(convertMarkdownTables(text, "bullets"), limit, { trimLines: false })) {
        if (!connection) throw new Error("IRC is not connected");
        if (line.trim()) await connection.send(to, line.replace(/^\n+|\n+$/g, ""));
      }
    }

    async function startAccount({ account, accountId, abortSignal, log, setStatus }: AccountContext<Account>) {
      const queue = runtime.state.openChannelIngressQueue<IrcMessage>({ accountId });
      connection = await connect(account, abortSignal, {
        onWarning: log.warn,
        // The server never resends a message, so it is enqueued before any other processing.
        onMessage(id, message) {
          // A stop request gets no lane, so that it does not wait behind the turn that it must abort.
          const isStopRequest = stripNickPrefix(message.text, account).trim() === "/stop";
          const laneKey = isStopRequest ? undefined : (message.room ?? message.sender);
          queue.enqueue(id, message, { laneKey }).catch((error) => log.error(`Could not enqueue a message: ${error}`));
        },
      });
      setStatus({ connected: true });

      const session = { runtime, account, accountId, sendText };
      const drain = runtime.state.runChannelIngressDrain<IrcMessage>({
        queue,
        abortSignal,
        dispatchClaimedEvent: (event, lifecycle) => handleMessage(session, event, lifecycle),
      });
      await connection.closed.finally(drain.stop);
    }

    registerChannel<Account>({
      id: "irc",
      meta: { label: "IRC" },
      capabilities: { chatTypes: ["direct", "group"] },
      config: {
        listAccountIds: () => ["default"],
        resolveAccount: (cfg) => (cfg.channels?.irc ?? {}) as Account,
        isConfigured: ({ host }) => Boolean(host),
      },
      gateway: { startAccount },
      // The host uses this adapter for the replies of recovered turns, subagents and heartbeats.
      outbound: {
        chunker: (text) => [text],
        sendText: ({ to, text }) => sendText(to, text).then(() => ({ channel: "irc" })),
      },
    });
  },
});
