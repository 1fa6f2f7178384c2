import type { AccountContext, ChannelPlugin, ReplyPayload } from "@oc/channel";
import { InFlight, stripControlCharacters } from "@oc/core";
import type { Host } from "@oc/host";
import { bindIngressLifecycleToReplyOptions, type IngressLifecycle } from "@oc/ingress-drain";
import { printError } from "../output.ts";
import { TerminalTurns } from "./terminal-turns.ts";

const CHANNEL = "terminal";

type PluginRuntime = ReturnType<Host["runtime"]["forPlugin"]>;

export function writeToTerminal(text: string): void {
  process.stdout.write(stripControlCharacters(text));
}

/** Prints a reply as it streams. On delivery it prints only what was not streamed. */
function createReplyPrinter() {
  let streamedText = "";
  function endLine(): void {
    if (streamedText) writeToTerminal("\n");
    streamedText = "";
  }
  return {
    endLine,
    onPartialReply({ text, delta }: { text: string; delta: string }): void {
      if (text === delta) endLine();
      writeToTerminal(delta);
      streamedText = text;
    },
    async deliver({ text = "", mediaUrl = "", mediaUrls = [mediaUrl] }: ReplyPayload): Promise<void> {
      // A usage footer or a truncation notice extends the streamed text.
      if (streamedText && text.startsWith(streamedText)) {
        writeToTerminal(text.slice(streamedText.length));
        streamedText = text;
      }
      const unprinted = [streamedText.includes(text.trim()) ? "" : text, ...mediaUrls].filter(Boolean);
      endLine();
      for (const line of unprinted) writeToTerminal(`${line}\n`);
    },
  };
}

/** The terminal user is the operator, so every command is authorized and the chat is the agent's main session. */
async function dispatchLine(
  runtime: PluginRuntime,
  id: string,
  text: string,
  lifecycle: IngressLifecycle,
  abortSignal: AbortSignal,
) {
  const { routing, inbound } = runtime.channel;
  const cfg = runtime.config.current();
  const route = routing.resolveAgentRoute({ cfg, channel: CHANNEL });
  const { deliver, onPartialReply, endLine } = createReplyPrinter();
  const onTurnError = (error: unknown): void => {
    endLine();
    if (!abortSignal.aborted) printError(error);
  };
  const ctxPayload = {
    Body: text,
    MessageSid: id,
    Provider: CHANNEL,
    To: CHANNEL,
    ChatType: "direct",
    CommandAuthorized: true,
    SenderIsOperator: true,
  };

  await inbound
    .dispatch({
      cfg,
      channel: CHANNEL,
      route,
      ctxPayload,
      record: { updateLastRoute: { sessionKey: route.sessionKey, channel: CHANNEL, to: CHANNEL } },
      delivery: { deliver },
      replyOptions: {
        ...bindIngressLifecycleToReplyOptions(lifecycle),
        runId: id,
        abortSignal,
        onPartialReply,
        onToolStart: endLine,
        onTurnError,
      },
    })
    .then(endLine, onTurnError);
}

interface TerminalChannel {
  plugin: ChannelPlugin;
  /** Enqueues a line. Resolves when every turn has finished, or one waits for an approval. */
  sendMessage(text: string): Promise<void>;
  /** Call it when the input has ended. Denies each remaining approval, and resolves when every turn has finished. */
  finishTurns(): Promise<void>;
}

export function createTerminalChannel(runtime: PluginRuntime, stopSignal: AbortSignal): TerminalChannel {
  // A unique queue, so that another terminal on the same database never claims this one's lines.
  const queue = runtime.state.openChannelIngressQueue<string>({ accountId: crypto.randomUUID() });
  const turns = new TerminalTurns();
  runtime.events.onAgentEvent((event) => turns.observeEvent(event));

  async function startAccount({ abortSignal }: AccountContext): Promise<void> {
    const dispatches = new InFlight();
    const drain = runtime.state.runChannelIngressDrain<string>({
      queue,
      dispatchClaimedEvent({ id, payload }, lifecycle) {
        const dispatching = dispatchLine(runtime, id, payload, lifecycle, stopSignal).catch(printError);
        return dispatches.track(dispatching.finally(() => turns.remove(id)));
      },
    });
    await new Promise((resolve) => abortSignal.addEventListener("abort", resolve));
    await Promise.all([drain.stop(), dispatches.idle()]);
    await queue.prune({ completedMaxEntries: 0 });
  }

  async function sendText({ text }: { text: string }): Promise<{ channel: string }> {
    writeToTerminal(`${text}\n`);
    turns.observeOutput(text);
    return { channel: CHANNEL };
  }

  async function sendMessage(text: string): Promise<void> {
    const id = crypto.randomUUID();
    // At the terminal, `/approve <decision>` refers to the request on the screen.
    const line = turns.approvalId && /^\/approve\s+[a-z-]+$/i.test(text) ? `${text} ${turns.approvalId}` : text;
    turns.add(id, { isApproval: /^\/approve\b/i.test(line) });
    await queue.enqueue(id, line, { laneKey: CHANNEL }).catch((error: unknown) => {
      turns.remove(id);
      throw error;
    });
    await turns.waitUntilReady();
  }

  return {
    plugin: {
      id: CHANNEL,
      capabilities: { chatTypes: ["direct"] },
      config: { listAccountIds: () => ["default"], resolveAccount: () => ({}) },
      gateway: { startAccount },
      outbound: { textChunkLimit: Infinity, sendText },
    },
    sendMessage,
    async finishTurns() {
      await turns.waitUntilReady();
      while (turns.approvalId) await sendMessage("/approve deny");
    },
  };
}
