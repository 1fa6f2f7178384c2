interface Signed {
  /** An opaque value that the vendor requires with this block in later requests. Never change or redact it. */
  signature?: string;
}

export interface TextBlock extends Signed {
  type: "text";
  text: string;
}

export interface ImageBlock {
  type: "image";
  /** Base64. */
  data: string;
  mimeType: string;
}

export interface ThinkingBlock extends Signed {
  type: "thinking";
  thinking: string;
  /** The model wrote it in its text, between tags such as `<think>`. */
  isInline?: boolean;
}

export interface ToolCallBlock extends Signed {
  type: "toolCall";
  id: string;
  name: string;
  arguments: unknown;
}

/** Token counts. `input` excludes tokens that were read from or written to a cache. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  total: number;
}

/** Returns the counts with their `total`. An omitted count is 0. */
export function createUsage({ input = 0, output = 0, cacheRead = 0, cacheWrite = 0 }: Partial<Usage> = {}): Usage {
  return { input, output, cacheRead, cacheWrite, total: input + output + cacheRead + cacheWrite };
}

interface MessageBase {
  /** Epoch milliseconds. */
  timestamp?: number;
  /** A transcript stores a message with this key once, however often it is appended. */
  idempotencyKey?: string;
}

export interface UserMessage extends MessageBase {
  role: "user";
  content: string | (TextBlock | ImageBlock)[];
  /** The message's time in the user's zone. It is stored apart from `content`, and prepended to it in each request. */
  timePrefix?: string;
}

export interface AssistantMessage extends MessageBase {
  role: "assistant";
  content: (TextBlock | ThinkingBlock | ToolCallBlock)[];
  api: string;
  provider: string;
  model: string;
  usage: Usage;
  stopReason: "stop" | "length" | "toolUse" | "error" | "aborted";
  errorMessage?: string;
}

export interface ToolResultMessage extends MessageBase {
  role: "toolResult";
  toolCallId: string;
  toolName: string;
  content: (TextBlock | ImageBlock)[];
  isError: boolean;
  details?: unknown;
}

/** A conversation message, as sent to models and stored in transcripts. */
export type Message = UserMessage | AssistantMessage | ToolResultMessage;

/** Returns the text blocks of a message's `content`, joined. */
export function extractText(content: Message["content"]): string {
  if (typeof content === "string") return content;
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

/** Returns the text of a request's `message` without its `timePrefix`. */
export function extractTextWithoutTime(message: Message | undefined): string {
  const text = extractText(message?.content ?? "");
  const prefix = message?.role === "user" && message.timePrefix;
  return prefix && text.startsWith(prefix) ? text.slice(prefix.length) : text;
}
