import type { LanguageModelV4, LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Endpoint, TransportRequest } from "@oc/llm-host";

export type StreamingModel = Pick<LanguageModelV4, "doStream">;

/** The differences between wire formats. */
export interface Dialect {
  /** It must always pass a URL and a key, even an empty one. Otherwise the SDK reads them from `process.env`. */
  createModel(endpoint: Endpoint, fetch: typeof globalThis.fetch): StreamingModel;
  /** Returns options to merge over the common ones. */
  getOptions?(
    endpoint: Endpoint,
    common: LanguageModelV4CallOptions,
    request: TransportRequest,
  ): Partial<LanguageModelV4CallOptions>;
  /** If set, a tool result's images are sent in a following user message. */
  textOnlyToolResults?: boolean;
  /** If set, signed reasoning is valid only after the same tools and messages that preceded it originally. */
  bindsReasoning?: boolean;
  /** If set, a tool name must start with a letter or an underscore. */
  requiresIdentifierStart?: boolean;
  /** Converts another vendor's tool call id to a valid one. */
  normalizeToolCallId?(id: string, endpoint: Endpoint): string;
}
