import type { ChannelPlugin, MsgContext, ReplyPayload } from "@oc/channel";
import type { PluginRuntime } from "@oc/runtime";

const CHANNEL = "test";

export interface SendOptions {
  /** The sender's id. Default `user`. */
  from?: string;
  /** The id of the group chat that contains the message. Default: a direct chat. */
  group?: string;
  /** Whether the sender may use commands. Default `true`. */
  authorized?: boolean;
  /** Additional context fields, such as `media` or `SenderName`. */
  context?: MsgContext;
}

/** A message that the host sent. `to` is the sender or group id. */
export interface SentMessage extends ReplyPayload {
  to: string;
}

/** A chat channel with the id `test`. */
export interface TestChannel {
  /** Processes a message through commands, hooks, the model and tools, and returns its replies. Rejects if the turn fails. */
  send(text: string, options?: SendOptions): Promise<SentMessage[]>;
  /** Every message that the host has sent, replies and proactive messages alike, oldest first. */
  readonly sent: readonly SentMessage[];
}

/** Takes a getter for the runtime, because the channel is reused after a restart. */
export function createTestChannel(getRuntime: () => PluginRuntime): { channel: TestChannel; plugin: ChannelPlugin } {
  const sent: SentMessage[] = [];

  async function sendMessage(text: string, options: SendOptions = {}): Promise<SentMessage[]> {
    const { from = "user", group, authorized = true, context } = options;
    const { channel, config } = getRuntime();
    const cfg = config.current();
    const peer = { kind: group ? "group" : "direct", id: group ?? from } as const;
    const route = channel.routing.resolveAgentRoute({ cfg, channel: CHANNEL, peer });
    const replies: SentMessage[] = [];
    const failures: unknown[] = [];

    await channel.inbound.dispatch({
      cfg,
      channel: CHANNEL,
      route,
      ctxPayload: {
        Body: text,
        MessageSid: crypto.randomUUID(),
        Provider: CHANNEL,
        // As in real channels, `From` is the chat's address, and `SenderId` is the person.
        From: peer.id,
        SenderId: from,
        To: peer.id,
        ChatType: peer.kind,
        CommandAuthorized: authorized,
        ...context,
      },
      record: { updateLastRoute: { sessionKey: route.sessionKey, channel: CHANNEL, to: peer.id } },
      delivery: {
        async deliver(payload: ReplyPayload) {
          const message = { ...payload, to: peer.id };
          replies.push(message);
          sent.push(message);
        },
      },
      replyOptions: { onTurnError: (error) => failures.push(error) },
    });
    if (failures.length > 0) throw failures[0];
    return replies;
  }

  async function recordSend({ to, text, mediaUrl }: SentMessage): Promise<{ channel: string; messageId: string }> {
    return { channel: CHANNEL, messageId: String(sent.push({ to, text, ...(mediaUrl && { mediaUrl }) })) };
  }

  return {
    channel: { send: sendMessage, sent },
    plugin: {
      id: CHANNEL,
      capabilities: { chatTypes: ["direct", "group"], media: true },
      config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) },
      outbound: { textChunkLimit: Infinity, sendText: recordSend, sendMedia: recordSend },
    },
  };
}
