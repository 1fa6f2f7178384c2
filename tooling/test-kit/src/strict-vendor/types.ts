/** Parsed JSON of any shape. */
export type Body = ReturnType<typeof JSON.parse>;

export interface VendorToolCall {
  /** Absent in a format without ids. */
  id?: string;
  name: string;
  arguments?: unknown;
}

export interface VendorMessage {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  toolCalls?: VendorToolCall[];
  /** The id of the call that a `tool` message answers. */
  callId?: string;
}

/** A request, in a form that is independent of its wire format. */
export interface VendorRequest {
  messages: VendorMessage[];
  tools: { name: string; schema: Body }[];
}

export interface VendorReply {
  text?: string;
  toolCalls?: VendorToolCall[];
}

export interface WireFormat {
  /** The value of a provider's `api`. */
  api: string;
  parse(body: Body): VendorRequest;
  /** Returns the first violated rule that is particular to this format. */
  findViolation?(body: Body, request: VendorRequest): string | undefined;
  /** Returns the frames of a streamed reply. The last one completes it. */
  formatReply(reply: VendorReply, body: Body): string[];
  formatError(status: number, message: string): object;
  keepalive: string;
}
