import { existsSync } from "node:fs";
import { bindIngressLifecycleToReplyOptions } from "openclaw/plugin-sdk/channel-outbound";
import { createId, writeJournal } from "./journal.js";

const channel = "probe";
/** The only chat that is authorized for commands. */
const OPERATOR_CHAT = "operator";

export const extractId = (value) => /<([\w.-]+)>/.exec(JSON.stringify(value))?.[1];

/** Registers a channel on the ingress queue, and a tool. Both hang at the steps that `PROBE_STALL` lists. */
export function openChat({ runtime, registerChannel, registerTool }) {
  const { routing, inbound } = runtime.channel;
  const queue = runtime.state.openChannelIngressQueue();
  const replyWaiters = new Map();
  const resolveRoute = (chat, channelId = channel) =>
    routing.resolveAgentRoute({
      cfg: runtime.config.current(),
      channel: channelId,
      peer: { kind: "direct", id: chat },
    });

  const enqueueMessage = (id, chat, withTool) =>
    queue.enqueue(id, { chat, text: `<${id}>${withTool ? " with tool" : ""}` }, { laneKey: chat });

  async function stallIfConfigured(name) {
    if (!process.env.PROBE_STALL?.split(",").includes(name)) return;
    writeJournal("stalled");
    await new Promise(() => {});
  }

  async function sendReply(chat, text) {
    await stallIfConfigured("delivery");
    if (process.env.PROBE_OUTAGE_FILE && existsSync(process.env.PROBE_OUTAGE_FILE)) {
      writeJournal("rejectedSend", { chat, text });
      throw new Error("The channel is unavailable");
    }
    const id = extractId(text);
    // The monotonic clock is the same for all processes of a machine.
    const sentAt = Number(process.hrtime.bigint() / 1000n);
    if (replyWaiters.has(id)) replyWaiters.get(id)();
    else writeJournal(text.startsWith("re ") ? "reply" : "statusReply", { chat, id, text, sentAt });
    return { channel };
  }

  async function dispatchEvent({ id, attempts, payload: { chat, text } }, lifecycle) {
    if (attempts > 0) writeJournal("retry", { id });
    if (chat === "blocked") await stallIfConfigured("claim");
    const { turnAdoptionLifecycle } = bindIngressLifecycleToReplyOptions(lifecycle);
    async function onAdopted() {
      await stallIfConfigured("adoption");
      await turnAdoptionLifecycle.onAdopted();
      if (!replyWaiters.has(id)) writeJournal("adopted", { id });
    }
    return dispatchMessage(id, chat, text, { turnAdoptionLifecycle: { ...turnAdoptionLifecycle, onAdopted } });
  }

  function dispatchMessage(id, chat, text, replyOptions) {
    return inbound.dispatch({
      cfg: runtime.config.current(),
      channel,
      route: resolveRoute(chat),
      ctxPayload: {
        Body: text,
        Provider: channel,
        From: chat,
        To: chat,
        ChatType: "direct",
        MessageSid: id,
        CommandAuthorized: chat === OPERATOR_CHAT,
      },
      delivery: { deliver: (payload) => sendReply(chat, payload.text) },
      replyOptions,
    });
  }

  async function startAccount({ abortSignal }) {
    const claimLeaseMs = Number(process.env.PROBE_CLAIM_MS) || undefined;
    // Each kill costs the claimed messages an attempt, and a round is shorter than the default backoff.
    const retryPolicy = { baseMs: Number(process.env.PROBE_RETRY_MS ?? 10) };
    runtime.state.runChannelIngressDrain({
      queue,
      abortSignal,
      claimLeaseMs,
      retryPolicy,
      dispatchClaimedEvent: dispatchEvent,
    });
  }

  registerChannel({
    id: channel,
    config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) },
    gateway: { startAccount },
    outbound: { sendText: ({ to, text }) => sendReply(to, text) },
  });
  registerTool({
    name: "probe",
    description: "Records that it ran",
    parameters: { type: "object", properties: { text: { type: "string" } } },
    async execute(_, { text }) {
      writeJournal("tool", { id: extractId(text) });
      await stallIfConfigured("tool");
      return { content: [{ type: "text", text: "noted" }] };
    },
  });

  return {
    queue,
    resolveRoute,
    async sendMessage(chat, withTool = false) {
      const id = createId();
      await enqueueMessage(id, chat, withTool);
      writeJournal("accepted", { chat, id });
      return id;
    },
    /** Runs a turn with a tool call on this host, without the queue. */
    runLocalTurn: async (chat, id) => void (await dispatchMessage(id, chat, `<${id}> with tool`)),
    sendOperatorCommand: (text) => queue.enqueue(createId(), { chat: OPERATOR_CHAT, text }, { laneKey: OPERATOR_CHAT }),
    /** Sends a message and waits for the reply, without journal entries. */
    async sendAndWait(chat, withTool) {
      const id = createId();
      await Promise.all([new Promise((resolve) => replyWaiters.set(id, resolve)), enqueueMessage(id, chat, withTool)]);
      replyWaiters.delete(id);
    },
  };
}
