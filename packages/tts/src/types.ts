import type { Config, TtsConfig } from "@oc/config";
import type { MaybePromise, NamedProvider } from "@oc/core";

export type ProviderSettings = Record<string, unknown>;
export type SpeechTarget = "audio-file" | "voice-note";

export interface SpeechOverrides {
  provider?: string;
  /** By provider id. */
  providerOverrides?: Record<string, ProviderSettings>;
}

export interface SpeechRequest {
  text: string;
  /** Default: the host's current config. */
  cfg?: Config;
  channel?: string;
  agentId?: string;
  accountId?: string;
  overrides?: SpeechOverrides;
  /** Try only the first provider. */
  disableFallback?: boolean;
  /** For each provider. */
  timeoutMs?: number;
}

export type SkipReason =
  "no_provider_registered" | "not_configured" | "unsupported_for_telephony" | "unsupported_for_streaming";

export interface SpeechAttempt {
  provider: string;
  outcome: "success" | "skipped" | "failed";
  reasonCode: "success" | SkipReason | "timeout" | "provider_error";
  error?: string;
  latencyMs?: number;
}

/** A failure resolves, with `success: false` and each provider's message in `error`. */
export interface SpeechOutcome {
  success: boolean;
  error?: string;
  provider?: string;
  /** The first candidate, if another one succeeded. */
  fallbackFrom?: string;
  latencyMs?: number;
  attemptedProviders?: string[];
  attempts?: SpeechAttempt[];
}

interface AudioFormat {
  outputFormat: string;
  /** With its dot. */
  fileExtension: string;
  voiceCompatible: boolean;
}

export interface SpeechAudio extends AudioFormat {
  audioBuffer: Buffer;
}

export interface SpeechStream extends AudioFormat {
  audioStream: ReadableStream<Uint8Array>;
  /** The consumer calls it when done. */
  release?(): Promise<void>;
}

export interface SpeechPcm {
  audioBuffer: Buffer;
  outputFormat: string;
  sampleRate: number;
}

export interface SpeechFile extends Omit<AudioFormat, "fileExtension"> {
  /** It is removed after 5 minutes. */
  audioPath: string;
  audioAsVoice: boolean;
  target: SpeechTarget;
}

export interface Voice {
  id: string;
  name?: string;
  category?: string;
  description?: string;
  locale?: string;
  gender?: string;
}

export interface SpeechContext {
  cfg: Config;
  providerConfig: ProviderSettings;
  timeoutMs: number;
  agentId?: string;
  /** Aborts at the timeout, and when the host closes. */
  signal: AbortSignal;
}

export interface SpeechCall extends SpeechContext {
  text: string;
  providerOverrides?: ProviderSettings;
  target?: SpeechTarget;
}

/** What `tts.modelOverrides` lets a directive change. Only `allowProvider` is off by default. */
export type DirectivePolicy = Record<
  "enabled" | `allow${"Text" | "Provider" | "Voice" | "ModelId" | "VoiceSettings" | "Normalization" | "Seed"}`,
  boolean
>;

export interface SpeechProvider extends NamedProvider {
  label?: string;
  autoSelectOrder?: number;
  defaultTimeoutMs?: number;
  defaultModel?: string;
  models?: readonly string[];
  voices?: readonly string[];
  isConfigured(context: SpeechContext): MaybePromise<boolean>;
  /** Builds `providerConfig` from the whole `tts` block. Default: `providers.<id>`. */
  resolveConfig?(context: { cfg: Config; rawConfig: TtsConfig; timeoutMs: number }): ProviderSettings;
  /** Its result is merged into the call. */
  prepareSynthesis?(
    call: SpeechCall,
  ): MaybePromise<Partial<Pick<SpeechCall, "text" | "providerConfig" | "providerOverrides">> | undefined>;
  synthesize(call: SpeechCall): Promise<SpeechAudio>;
  streamSynthesize?(call: SpeechCall): Promise<SpeechStream>;
  synthesizeTelephony?(call: SpeechCall): Promise<SpeechPcm>;
  listVoices?(context: SpeechContext & { apiKey?: string; baseUrl?: string }): Promise<Voice[]>;
  parseDirectiveToken?(token: { key: string; value: string; policy: DirectivePolicy }): {
    handled: boolean;
    overrides?: ProviderSettings;
    warnings?: string[];
  };
}

export interface Directives {
  /** The text to display. */
  cleanedText: string;
  /** The text to speak, if a directive sets one. */
  ttsText?: string;
  hasDirective: boolean;
  overrides: SpeechOverrides & { ttsText?: string };
  warnings: string[];
}

/** `api.runtime.tts`. */
export interface PluginTts {
  /** Strips Markdown and writes the audio to a private temporary file. A failure resolves with `success: false`. */
  textToSpeech(request: SpeechRequest): Promise<SpeechOutcome & Partial<SpeechFile>>;
  /** Returns the audio as a stream. Call `release` when done. */
  textToSpeechStream(request: SpeechRequest): Promise<SpeechOutcome & Partial<SpeechStream>>;
  /** Returns raw audio and its sample rate, for a phone call. */
  textToSpeechTelephony(request: SpeechRequest): Promise<SpeechOutcome & Partial<SpeechPcm>>;
  /** Lists one provider's voices. Rejects with `TTS_UNKNOWN_PROVIDER` or `TTS_UNSUPPORTED`. */
  listVoices(request: { provider: string; cfg?: Config; apiKey?: string; baseUrl?: string }): Promise<Voice[]>;
  /** Merges `override` into `cfg.tts`, and removes the `[[tts…]]` directives from `text`. */
  prepareTtsRequest(request: {
    cfg?: Config;
    text: string;
    override?: TtsConfig;
  }): Promise<{ cfg: Config; directives: Directives }>;
}
