import type { AuthMode } from "@oc/model-auth";
import type { StandardSchemaV1 } from "@oc/standard-schema";
import type { StreamParams } from "./port.ts";
import type { ThinkingLevel } from "./thinking-levels.ts";

/** A part of a user's message. An image's `data` is its bytes, or their base64. */
export type InputBlock =
  { type: "text"; text: string } | { type: "image"; data: string | Uint8Array; mimeType: string };

export type CompleteMessage =
  { role: "system" | "user" | "assistant"; content: string } | { role: "user"; content: readonly InputBlock[] };

/** The parameters of `llm.complete`. */
export interface CompleteParams {
  /** `system` messages are appended to `systemPrompt`. */
  messages: readonly CompleteMessage[];
  systemPrompt?: string;
  /** A model reference. Requires `plugins.entries.<id>.llm.allowModelOverride`. Default: the agent's model. */
  model?: string;
  /** Requires `plugins.entries.<id>.llm.allowAgentIdOverride`. Default: the default agent. */
  agentId?: string;
  maxTokens?: number;
  temperature?: number;
  /** Mapped to the nearest level that the model supports. Default: the vendor's. */
  reasoning?: ThinkingLevel;
  /** A Standard Schema or a JSON Schema. It constrains and validates the reply, whose value is the result's `output`. */
  schema?: object;
  /** Constrains the reply without validating it, in the format of OpenAI's chat completions. */
  responseFormat?: StreamParams["responseFormat"];
  /** If the credential has another mode, the call rejects with `LLM_AUTH_MODE_MISMATCH` and sends nothing. */
  requiredAuthMode?: AuthMode;
  /** Called with each chunk of `text`. If it throws, the call is aborted and rejects with that error. */
  onText?(delta: string): void;
  /** The number of retries after transient failures. None follows streamed text. Default 0. */
  maxRetries?: number;
  signal?: AbortSignal;
  /** A label for the log line and `audit`. */
  purpose?: string;
}

export interface CompleteResult {
  /** Excludes reasoning in tags such as `<think>`. */
  text: string;
  /** `length` if `text` was cut at the output token limit. */
  stopReason: "stop" | "length";
  /** With `schema`: the validated value. */
  output?: unknown;
  provider: string;
  model: string;
  agentId: string;
  audit: { caller: { kind: "plugin" | "context-engine"; id: string }; purpose?: string; sessionKey?: string };
  /** Empty if the server reports none. `inputTokens` excludes cached tokens, and `costUsd` requires the model's `cost`. */
  usage: {
    inputTokens?: number;
    outputTokens?: number;
    cacheReadTokens?: number;
    cacheWriteTokens?: number;
    totalTokens?: number;
    costUsd?: number;
  };
}

export interface StructuredParams<Schema extends object> extends CompleteParams {
  schema: Schema;
}

export interface StructuredResult<Output> extends CompleteResult {
  output: Output;
}

/** The output type of a Standard Schema, or `unknown` for a JSON Schema. */
export type SchemaOutput<Schema> = Schema extends StandardSchemaV1 ? StandardSchemaV1.InferOutput<Schema> : unknown;

/** The chunks of a reply's text. The iteration throws if `result` rejects, and leaving it early aborts the request. */
export interface CompleteStream<Result = CompleteResult> extends AsyncIterable<string> {
  result: Promise<Result>;
}

export interface LocalServiceTarget {
  /** The exact key under `models.providers`. */
  providerId: string;
  /** Must match the provider's `baseUrl`, or be a loopback URL if it has none. */
  baseUrl: string;
  /** Sent with each health probe. */
  headers?: ConstructorParameters<typeof Headers>[0];
}

export interface LocalServiceLease {
  /** Allows the server to stop after `idleStopMs`. It is idempotent. */
  release(): void;
}

/** `api.runtime.llm` */
export interface PluginLlm {
  /** Returns the reply as a value of `schema`. Rejects with an `OutputError` if it is truncated or does not conform. */
  complete<Schema extends object>(params: StructuredParams<Schema>): Promise<StructuredResult<SchemaOutput<Schema>>>;
  /**
   * Sends a model request, without tools, session or fallback. Rejects with a `FailoverError` if the request fails, or
   * with an `LlmError` for invalid input or a denied override. A failure never becomes empty text.
   */
  complete(params: CompleteParams): Promise<CompleteResult>;
  /** Starts `complete`, and returns its text as it arrives. */
  stream<Schema extends object>(
    params: StructuredParams<Schema>,
  ): CompleteStream<StructuredResult<SchemaOutput<Schema>>>;
  stream(params: CompleteParams): CompleteStream;
  /**
   * Starts the provider's `localService` unless it is healthy. Returns `undefined` if there is none, or if another
   * process runs the server. Rejects with `LLM_SERVICE_URL_MISMATCH` or `LLM_SERVICE_START_FAILED`.
   */
  acquireLocalService(target: LocalServiceTarget, signal?: AbortSignal | null): Promise<LocalServiceLease | undefined>;
}

/** The session that a context engine's `complete` is bound to. */
export interface SessionBinding {
  agentId?: string;
  sessionKey?: string;
}
