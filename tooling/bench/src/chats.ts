import type { Probe } from "./group.ts";
import { REPLY } from "./instant-model.ts";
import { assertEqual } from "./measure.ts";

export interface Chats extends AsyncDisposable {
  /** Enqueues a message of `chat` on the next host in turn, and resolves when any host has delivered its reply. */
  runTurn(chat: string): Promise<void>;
}

/** With an outbound adapter, each turn also stores and clears its pending record. */
export function registerChannel({ api }: Probe): void {
  (api as { registerChannel?(registration: object): void }).registerChannel?.({
    plugin: {
      id: "bench",
      meta: { id: "bench", label: "Bench" },
      capabilities: { chatTypes: ["direct"] },
      config: { listAccountIds: () => [], resolveAccount: () => ({}) },
      outbound: { deliveryMode: "direct", sendText: async () => ({}) },
    },
  });
}

async function startDrain({ api, sdk }: Probe, onReply: (chat: string, text: string | undefined) => void) {
  const { state, channel, config } = api.runtime;
  const { bindIngressLifecycleToReplyOptions } = await sdk<{
    bindIngressLifecycleToReplyOptions(lifecycle: object): object;
  }>("channel-outbound");
  const queue = state.openChannelIngressQueue<string>();
  const drain = state.runChannelIngressDrain<string>({
    queue,
    async dispatchClaimedEvent({ id, payload: chat }, lifecycle) {
      const cfg = config.current();
      await channel.inbound.dispatch({
        cfg,
        channel: "bench",
        route: channel.routing.resolveAgentRoute({ cfg, channel: "bench", peer: { kind: "direct", id: chat } }),
        ctxPayload: {
          Body: "Say hello.",
          MessageSid: id,
          Provider: "bench",
          To: chat,
          SenderId: chat,
          ChatType: "direct",
        },
        delivery: { deliver: async ({ text }: { text?: string }) => onReply(chat, text) },
        replyOptions: bindIngressLifecycleToReplyOptions(lifecycle),
      });
    },
  });
  return { queue, drain };
}

/** Runs a durable channel on each of the hosts of `probes`, which share one queue. */
export async function startChats(probes: Probe[]): Promise<Chats> {
  const resolversByChat = new Map<string, ((text: string | undefined) => void)[]>();
  const hosts = await Promise.all(
    probes.map((probe) => startDrain(probe, (chat, text) => resolversByChat.get(chat)?.shift()?.(text))),
  );
  let messageCount = 0;
  return {
    async runTurn(chat) {
      const reply = new Promise((resolve) => resolversByChat.getOrInsert(chat, []).push(resolve));
      await hosts[messageCount++ % hosts.length]?.queue.enqueue(crypto.randomUUID(), chat, { laneKey: chat });
      assertEqual(await reply, REPLY);
    },
    [Symbol.asyncDispose]: async () => void (await Promise.all(hosts.map(({ drain }) => drain.stop()))),
  };
}
