import type { Agent, HostRunParams } from "@oc/agent";
import { getAgentSetting } from "@oc/config";
import { extractText, HEARTBEAT_TOKEN, type Logger, lazy, type Redactor } from "@oc/core";
import { invokeCallback } from "../invoke-callback.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { applyDirectives, omitMediaLines } from "../outbound/directives.ts";
import type { TurnContext } from "./turn-context.ts";

const MAX_TOOL_OUTPUT_CHARS = 1000;

interface StreamDeps {
  hooks: Agent["hooks"];
  redactor: Pick<Redactor, "redactText">;
  logger: Logger;
  verboseLevel: string;
}

/** Starts the typing indicator, and creates the run callbacks that forward the agent's progress to the channel. */
export function createStreamCallbacks(
  { message, options, output, followsUndelivered }: TurnContext,
  { hooks, redactor, logger, verboseLevel }: StreamDeps,
): Partial<HostRunParams> {
  if (output.isMuted) return {};
  const { config, target } = message;
  const typingMode = getAgentSetting(config, target.agentId, "typingMode") ?? "instant";
  const startTyping = lazy(() => invokeCallback(logger, options.onReplyStart));
  if (typingMode === "instant") void startTyping();
  const streamsBlocks =
    !followsUndelivered && !(options.disableBlockStreaming ?? config.agents?.defaults?.blockStreamingDefault !== "on");
  // A preview would bypass a hook that can cancel or rewrite the reply.
  const canPreview = !followsUndelivered && !hooks.has("message_sending") && !hooks.has("reply_payload_sending");
  /** The latest assistant text. It becomes a block only if a tool call follows; otherwise it is the final reply. */
  let bufferedBlock: ReplyPayload | undefined;
  let previewText = "";
  let isReplacing = false;

  const onPartialReply: HostRunParams["onPartialReply"] = (partial) => {
    if (partial.delta.length === partial.text.length) previewText = "";
    isReplacing ||= partial.replace === true;
    const text = omitMediaLines(partial.text);
    if (text === previewText || HEARTBEAT_TOKEN.startsWith(text.trim())) return;
    const delta = text.startsWith(previewText) ? text.slice(previewText.length) : text;
    previewText = text;
    const preview = { text, delta, ...(isReplacing && { replace: true as const }) };
    isReplacing = false;
    void invokeCallback(logger, () => options.onPartialReply?.(preview));
  };

  return {
    onPartialReply: canPreview && options.onPartialReply ? onPartialReply : undefined,
    onBlockReply(block) {
      if (streamsBlocks) bufferedBlock = block;
    },
    onAgentEvent({ stream, data }) {
      if (typingMode !== "never" && (stream === "assistant" || (stream === "thinking" && typingMode === "thinking")))
        void startTyping();
      if (stream === "thinking" && canPreview) {
        void invokeCallback(logger, () => options.onReasoningStream?.({ text: String(data.text) }));
      }
      if (stream === "compaction" && message.config.agents?.defaults?.compaction?.notifyUser) {
        const endText = data.completed ? "Compacted the conversation." : "The conversation was not compacted.";
        output.send("tool", { text: data.phase === "start" ? "Compacting the conversation…" : endText });
      }
      if (stream !== "tool" || data.phase !== "start") return;
      if (bufferedBlock) output.send("block", applyDirectives(bufferedBlock, message.id));
      bufferedBlock = undefined;
      void invokeCallback(logger, () =>
        options.onToolStart?.({ name: String(data.name), phase: "start", args: data.args }),
      );
    },
    onAgentToolResult({ toolName, result, isError }) {
      if (verboseLevel === "off") return;
      const toolOutput = verboseLevel === "full" ? redactor.redactText(extractText(result.content)) : "";
      // Quoted, so that a line of the output is not taken for a directive.
      const quoted = toolOutput
        .slice(0, MAX_TOOL_OUTPUT_CHARS)
        .toWellFormed()
        .replace(/^(?=.)/gm, "> ");
      output.send("tool", { text: `The tool ${toolName} ${isError ? "failed" : "finished"}.\n${quoted}`.trim() });
    },
  };
}
