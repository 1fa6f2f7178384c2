import type { LanguageModelV4StreamPart } from "@ai-sdk/provider";

interface ChatChunk {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
  error?: string;
}

async function* readLines(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partialLine = "";
  for await (const bytes of body) {
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? "";
    yield* lines;
  }
  yield partialLine;
}

function toFinishPart({ done_reason: raw, prompt_eval_count, eval_count }: ChatChunk): LanguageModelV4StreamPart {
  return {
    type: "finish",
    finishReason: { unified: raw === "length" ? "length" : "stop", raw },
    usage: {
      inputTokens: { total: prompt_eval_count, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: eval_count, text: undefined, reasoning: undefined },
    },
  };
}

/** Converts the newline-delimited JSON of `POST /api/chat` to the AI SDK's stream parts. */
export async function* readStreamParts(body: ReadableStream<Uint8Array>): AsyncGenerator<LanguageModelV4StreamPart> {
  for await (const line of readLines(body)) {
    if (!line.trim()) continue;
    const chunk: ChatChunk = JSON.parse(line);
    if (chunk.error) throw new Error(chunk.error);
    const { thinking, content, tool_calls: toolCalls } = chunk.message ?? {};
    if (thinking) yield { type: "reasoning-delta", id: "0", delta: thinking };
    if (content) yield { type: "text-delta", id: "0", delta: content };
    for (const { id, function: call } of toolCalls ?? []) {
      const toolCallId = id || `call_${crypto.randomUUID().slice(0, 8)}`;
      yield { type: "tool-call", toolCallId, toolName: call.name, input: JSON.stringify(call.arguments ?? {}) };
    }
    if (chunk.done) yield toFinishPart(chunk);
  }
}
