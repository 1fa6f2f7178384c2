import type { ModelConfig, ModelParams } from "@oc/config";
import type { AssistantMessage, Message } from "@oc/core";
import type { AuthMode } from "@oc/model-auth";

/** The address and credential of one model. */
export interface Endpoint {
  provider: string;
  model: string;
  /** The wire format, which selects the transport. */
  api: string;
  baseUrl: string;
  /** Absent for a server that needs no key. */
  apiKey?: string;
  authMode?: AuthMode;
  headers?: Record<string, string>;
  /** The model's maximum output tokens, if configured. */
  maxTokens?: number;
  /** The model's context window in tokens, if configured. */
  contextWindow?: number;
  compat?: ModelConfig["compat"];
}

/** A tool as it is described to the model. */
export interface ToolDeclaration {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: object;
}

/** Sampling and output options. An unset option uses the vendor's default. */
export interface StreamParams {
  temperature?: number;
  topP?: number;
  topK?: number;
  frequencyPenalty?: number;
  presencePenalty?: number;
  maxTokens?: number;
  stop?: string | readonly string[];
  seed?: number;
  /** In the format of OpenAI's chat completions. */
  responseFormat?: {
    type: "text" | "json_object" | "json_schema";
    json_schema?: { name?: string; description?: string; schema?: object; strict?: boolean };
  };
}

/** The input and streaming callbacks of a model request. */
export interface Prompt {
  system?: string;
  messages: readonly Message[];
  tools?: readonly ToolDeclaration[];
  streamParams?: StreamParams;
  /** Whether later requests will extend this one, so that the vendor should cache it. */
  cachePrompt?: boolean;
  /** The same for all requests of a conversation. Vendors route by it to the server that has the cached prefix. */
  cacheKey?: string;
  /** Called for each chunk of the reply's text, including tagged reasoning. It must not throw. */
  onText?(delta: string): void;
  /** Called for each chunk of the model's reasoning. It must not throw. */
  onThinking?(delta: string): void;
}

export type ReasoningEffort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

export interface TransportRequest extends Prompt {
  /** Already mapped to a level that the model supports. */
  effort?: ReasoningEffort;
  /** The configured `params` of the model, for the keys that only some wire formats have. */
  vendorParams?: ModelParams;
  signal: AbortSignal;
  /** Call it for every chunk of the reply. It resets the idle timeout. */
  onChunk(): void;
  /** Call it for any other data from the server. Keepalives alone extend a request to 5 times the idle timeout. */
  onKeepalive?(): void;
  /** Call it with the JSON body before sending it. It mutates the body, or returns or resolves to a replacement. */
  onPayload?(payload: Record<string, unknown>): unknown;
}

export type ModelReply = Pick<AssistantMessage, "content" | "usage" | "stopReason">;

/**
 * Implements one wire format, with one request and no retry. It rejects for an error response or an incomplete stream.
 * The error has the fields of `TransportFailure` that apply.
 */
export interface Transport {
  (endpoint: Endpoint, request: TransportRequest): Promise<ModelReply>;
  /** Called when the host closes, once for each `api` that it serves. */
  close?(): Promise<void>;
}
