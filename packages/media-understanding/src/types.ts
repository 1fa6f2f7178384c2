import type { Config, ProviderConfig } from "@oc/config";
import type { NamedProvider, Usage } from "@oc/core";

export type Capability = "image" | "audio" | "video";

export interface AgentSelector {
  /** Default: the host's current config. */
  cfg?: Config;
  /** The agent whose keys and directory are used. Default: the default agent. */
  agentId?: string;
  agentDir?: string;
  /** For each provider. */
  timeoutMs?: number;
}

export interface FileRequest extends AgentSelector {
  /** A path, or an http(s) URL. */
  filePath: string;
  mime?: string;
  /** The directory against which a relative `filePath` is resolved. */
  workspaceDir?: string;
  /** The turn's model. If it accepts images and no other is configured, an image is not described. */
  activeModel?: { provider: string; model?: string };
  prompt?: string;
  language?: string;
}

export interface UnderstandingAttempt {
  provider: string;
  model?: string;
  outcome: "success" | "skipped" | "failed";
  reason?: string;
}

export interface UnderstandingResult {
  text: string | undefined;
  provider?: string;
  model?: string;
  output?: {
    kind: "image.description" | "audio.transcription" | "video.description";
    text: string;
    provider: string;
    model?: string;
  };
  decision?: {
    capability: Capability;
    outcome: "success" | "skipped" | "disabled" | "no-attachment";
    attachments: { attempts: UnderstandingAttempt[] }[];
  };
}

export interface TextResult {
  text: string;
  model?: string;
}

export interface MeteredTextResult extends TextResult {
  /** If it is set, the host adds it to the model's stored usage. */
  usage?: Usage;
}

export interface MediaCall {
  buffer: Buffer;
  fileName: string;
  mime?: string;
  model?: string;
  prompt?: string;
  timeoutMs: number;
  /** Aborts at the timeout, and when the host closes. */
  signal: AbortSignal;
}

export interface AgentContext {
  cfg: Config;
  agentId: string;
  agentDir: string;
  /** The calling plugin, to which the usage is attributed. */
  pluginId?: string;
}

export type ImageCall = MediaCall & AgentContext & { provider: string; maxTokens?: number };

export type MediaAuth = { kind: "api-key"; apiKey: string; source?: string } | { kind: "none"; source: string };

export interface AuthenticatedCall extends MediaCall {
  /** A placeholder if `auth.kind` is `none`. */
  apiKey: string;
  auth: MediaAuth;
  baseUrl?: string;
  headers?: Record<string, string>;
}

/** `query` is the entry's `providerOptions.<provider>`. */
export type AudioCall = AuthenticatedCall & { language?: string; query?: Record<string, unknown> };

export interface ExtractionRequest extends AgentSelector {
  provider: string;
  model: string;
  instructions: string;
  /** At least one is an image. */
  input: ({ type: "image"; buffer: Buffer; fileName?: string; mime?: string } | { type: "text"; text: string })[];
  schemaName?: string;
  jsonSchema?: Record<string, unknown>;
  /** Default `true`. With `false` and no schema the result is plain text. */
  jsonMode?: boolean;
}

export type ExtractionCall = ExtractionRequest & AgentContext & Pick<MediaCall, "timeoutMs" | "signal">;

export interface ExtractionResult extends TextResult {
  parsed?: unknown;
  provider?: string;
  contentType?: "json" | "text";
}

export interface MediaUnderstandingProvider extends NamedProvider {
  capabilities?: readonly Capability[];
  defaultModels?: Partial<Record<Capability, string>>;
  /** Lower goes first when the config names no entry. */
  autoPriority?: Partial<Record<Capability, number>>;
  /** Called when the host has no key for the provider. */
  resolveAuth?(context: {
    config: Config;
    provider: string;
    providerConfig?: ProviderConfig;
  }): MediaAuth | null | undefined;
  /** Without it, images go through the host's model call. */
  describeImage?(call: ImageCall): Promise<TextResult>;
  transcribeAudio?(call: AudioCall): Promise<MeteredTextResult>;
  describeVideo?(call: AuthenticatedCall): Promise<MeteredTextResult>;
  extractStructured?(call: ExtractionCall): Promise<ExtractionResult>;
}

/** `api.runtime.mediaUnderstanding`. */
export interface PluginMediaUnderstanding {
  /** Returns whether audio is transcribed, and the size of the largest file that an entry accepts. */
  resolveAudioInputBudget(params?: { cfg?: Config }): Promise<{ enabled: false } | { enabled: true; maxBytes: number }>;
  /**
   * Describes or transcribes a file with the first entry that succeeds. `capability` defaults to the file's kind, from
   * `mime`, the bytes, then the name. Rejects with `UNDERSTANDING_FAILED` if an entry failed and none succeeded.
   */
  runFile(request: FileRequest & { capability?: Capability }): Promise<UnderstandingResult>;
  /** `runFile`, for an image. */
  describeImageFile(request: FileRequest): Promise<UnderstandingResult>;
  /** `runFile`, for a video. */
  describeVideoFile(request: FileRequest): Promise<UnderstandingResult>;
  /** `runFile`, for audio. */
  transcribeAudioFile(request: FileRequest): Promise<UnderstandingResult>;
  /** Uses exactly this model, with no fallback or `maxChars`. `timeoutMs` defaults to 30,000. */
  describeImageFileWithModel(
    request: FileRequest & { provider: string; model: string; maxTokens?: number },
  ): Promise<TextResult>;
  /** Extracts structured data with the named model. Rejects with `UNDERSTANDING_BAD_ANSWER` if it violates `jsonSchema`. */
  extractStructuredWithModel(request: ExtractionRequest): Promise<ExtractionResult>;
}
