import type { Config } from "@oc/config";
import type { NamedProvider } from "@oc/core";

export interface Asset {
  buffer: Buffer;
  mimeType: string;
  fileName?: string;
  metadata?: Record<string, unknown>;
}

export type ImageAsset = Asset & { revisedPrompt?: string };
/** It has a `buffer` or a `url`. */
export type VideoAsset = Omit<Asset, "buffer"> & { buffer?: Buffer; url?: string };

export interface Geometry {
  /** Such as `1024x1024`. */
  size?: string;
  /** Such as `16:9`. */
  aspectRatio?: string;
  /** Such as `2K` or `720P`. */
  resolution?: string;
}

export interface ImageOptions extends Geometry {
  count?: number;
  quality?: string;
  outputFormat?: string;
  background?: string;
  inputImages?: Asset[];
  providerOptions?: Record<string, unknown>;
}

export interface VideoOptions extends Geometry {
  durationSeconds?: number;
  audio?: boolean;
  watermark?: boolean;
  inputImages?: VideoAsset[];
  inputVideos?: VideoAsset[];
  inputAudios?: VideoAsset[];
  providerOptions?: Record<string, unknown>;
}

export interface MusicOptions {
  lyrics?: string;
  instrumental?: boolean;
  durationSeconds?: number;
  format?: string;
  inputImages?: Asset[];
}

/** Each key may have a `…ByModel` map, whose entry for the model overrides it. */
export type PerModel<T> = T & { [Key in keyof T & string as `${Key}ByModel`]?: Record<string, T[Key]> };

export type GeometrySupport = Partial<Record<`supports${"Size" | "AspectRatio" | "Resolution"}`, boolean>>;
export type GeometryLists = Partial<Record<"sizes" | "aspectRatios" | "resolutions", readonly string[]>>;

export interface EditLimits {
  enabled?: boolean;
  maxInputImages?: number;
}

export interface ImageCapabilities {
  generate?: GeometrySupport;
  edit?: PerModel<GeometrySupport & EditLimits>;
  geometry?: PerModel<GeometryLists>;
  output?: PerModel<Partial<Record<"qualities" | "formats" | "backgrounds", readonly string[]>>>;
}

export interface VideoMode extends GeometrySupport, GeometryLists, EditLimits {
  supportsAudio?: boolean;
  supportsWatermark?: boolean;
  maxInputVideos?: number;
  maxInputAudios?: number;
  maxDurationSeconds?: number;
  supportedDurationSeconds?: readonly number[];
  /** Overrides `supportedDurationSeconds` for these resolutions. */
  supportedDurationSecondsByResolution?: Record<string, readonly number[]>;
  providerOptions?: Record<string, "number" | "boolean" | "string">;
}

/** The top-level keys apply to every mode. */
export type VideoCapabilities = VideoMode &
  Partial<Record<"generate" | "imageToVideo" | "videoToVideo", PerModel<VideoMode>>>;

export interface MusicMode
  extends EditLimits,
    Partial<Record<`supports${"Lyrics" | "Instrumental" | "Duration" | "Format"}`, boolean>> {
  maxDurationSeconds?: number;
  supportedFormats?: readonly string[];
}

export type MusicCapabilities = Partial<Record<"generate" | "edit", PerModel<MusicMode>>>;

export interface GenerationCall {
  provider: string;
  model: string;
  prompt: string;
  cfg: Config;
  agentDir?: string;
  timeoutMs?: number;
  /** Aborts at the timeout, with the caller's signal, and when the host closes. */
  signal: AbortSignal;
}

export interface GenerationProvider extends NamedProvider {
  label?: string;
  defaultModel?: string;
  models?: readonly string[];
  defaultTimeoutMs?: number;
  /** Without it, a provider is configured if the host has a key for its id. */
  isConfigured?(context: { cfg: Config; agentDir?: string }): boolean;
}

export interface Generated {
  model?: string;
  metadata?: Record<string, unknown>;
}

export type Images = Generated & { images: ImageAsset[] };
export type Videos = Generated & { videos: VideoAsset[] };
export type Tracks = Generated & { tracks: Asset[]; lyrics?: string[] };

export interface ImageGenerationProvider extends GenerationProvider {
  capabilities: ImageCapabilities;
  generateImage(call: GenerationCall & ImageOptions): Promise<Images>;
}

export interface VideoGenerationProvider extends GenerationProvider {
  capabilities: VideoCapabilities;
  /** Returns overrides of `capabilities` for one model. An error is ignored. */
  resolveModelCapabilities?(
    context: Omit<GenerationCall, "prompt">,
  ): VideoCapabilities | undefined | Promise<VideoCapabilities | undefined>;
  generateVideo(call: GenerationCall & VideoOptions): Promise<Videos>;
}

export interface MusicGenerationProvider extends GenerationProvider {
  capabilities: MusicCapabilities;
  generateMusic(call: GenerationCall & MusicOptions): Promise<Tracks>;
}

export interface GenerationRequest {
  /** Default: the host's current config. */
  cfg?: Config;
  prompt: string;
  /** `provider/model`: the only candidate. */
  modelOverride?: string;
  /** Default `true`: after the configured models, try each provider that has a key. */
  autoProviderFallback?: boolean;
  agentDir?: string;
  /** For each candidate. */
  timeoutMs?: number;
  /** An abort never falls back. */
  signal?: AbortSignal;
}

/** How the options were normalized for the candidate that succeeded. */
export interface NormalizationReport {
  ignoredOverrides: { key: string; value: unknown }[];
  normalization?: Record<string, { requested?: unknown; applied: unknown; derivedFrom?: string }>;
}

export interface GenerationOutcome extends NormalizationReport {
  provider: string;
  model: string;
  /** The candidates that failed, in order. */
  attempts: { provider: string; model: string; error: string }[];
}

export interface PluginGeneration<Provider, Options, Result> {
  /** Returns every registered provider, whether or not it is configured. */
  listProviders(params?: { config?: Config; cfg?: Config }): Provider[];
  /** Tries the selected model and then its fallbacks. Rejects with a `GENERATION_*` code or `PROVIDER_TIMEOUT`. */
  generate(request: GenerationRequest & Options): Promise<Result & GenerationOutcome>;
}

export interface PluginMediaGeneration {
  /** Generates images from a prompt. */
  imageGeneration: PluginGeneration<ImageGenerationProvider, ImageOptions, Images>;
  /** Generates videos from a prompt. */
  videoGeneration: PluginGeneration<VideoGenerationProvider, VideoOptions, Videos>;
  /** Generates music from a prompt. */
  musicGeneration: PluginGeneration<MusicGenerationProvider, MusicOptions, Tracks>;
}
