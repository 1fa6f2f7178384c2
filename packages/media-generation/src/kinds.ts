import { getOwnProperty } from "@oc/core";
import type { KindName } from "./candidates.ts";
import { normalizeGeometry } from "./geometry.ts";
import {
  checkInputs,
  createUnsupportedError,
  findNearest,
  type OptionNormalizer,
  resolveModelLimits,
  roundSeconds,
  selectMode,
} from "./option-normalizer.ts";
import type {
  GenerationCall,
  ImageGenerationProvider,
  ImageOptions,
  Images,
  MusicGenerationProvider,
  MusicOptions,
  Tracks,
  VideoAsset,
  VideoCapabilities,
  VideoGenerationProvider,
  VideoMode,
  VideoOptions,
  Videos,
} from "./types.ts";

/** The differences between image, video and music generation. */
export interface Kind<Provider, Options extends object, Result> {
  name: KindName;
  method: keyof Provider & string;
  /** Normalizes the options for `provider` and calls it. Throws `GENERATION_UNSUPPORTED` if it cannot serve the request. */
  run(provider: Provider, call: GenerationCall, normalizer: OptionNormalizer<Options>): Promise<Result>;
  getAssets(result: Result): VideoAsset[];
}

export const IMAGE: Kind<ImageGenerationProvider, ImageOptions, Images> = {
  name: "image",
  method: "generateImage",
  getAssets: (result) => result.images,
  run(provider, call, normalizer) {
    const { capabilities } = provider;
    const { inputImages, quality = "", outputFormat = "", background = "" } = normalizer.options;
    const mode = selectMode<NonNullable<typeof capabilities.edit>>(capabilities, inputImages, call.model);
    const output = resolveModelLimits(capabilities?.output, call.model);
    normalizeGeometry(normalizer, { ...mode, ...resolveModelLimits(capabilities?.geometry, call.model) });
    normalizer.keepIf("quality", output.qualities?.includes(quality));
    normalizer.keepIf("outputFormat", output.formats?.includes(outputFormat));
    normalizer.keepIf("background", output.backgrounds?.includes(background));
    return provider.generateImage({ ...normalizer.options, ...call });
  },
};

async function resolveVideoMode(
  provider: VideoGenerationProvider,
  call: GenerationCall,
  options: VideoOptions,
): Promise<VideoMode> {
  const name = options.inputVideos?.length ? "videoToVideo" : options.inputImages?.length ? "imageToVideo" : "generate";
  const modelCapabilities = await Promise.try(() => provider.resolveModelCapabilities?.(call)).catch(() => undefined);
  const getMode = (all: VideoCapabilities | undefined): VideoMode =>
    resolveModelLimits({ ...all, ...all?.[name] }, call.model);
  const mode = { ...getMode(provider.capabilities), ...getMode(modelCapabilities) };
  if (name !== "generate" && !mode.enabled) throw createUnsupportedError(`does not support ${name}`);
  return mode;
}

function checkProviderOptions(
  providerOptions: Record<string, unknown> | undefined,
  declared: VideoMode["providerOptions"],
): void {
  for (const [key, value] of Object.entries((declared && providerOptions) ?? {})) {
    const type = getOwnProperty(declared, key);
    if (!type) throw createUnsupportedError(`does not accept providerOptions.${key}`);
    if (typeof value !== type || Number.isNaN(value))
      throw createUnsupportedError(`needs a ${type} for providerOptions.${key}`);
  }
}

function resolveVideoSeconds({ durationSeconds, resolution = "" }: VideoOptions, mode: VideoMode): number | undefined {
  const seconds = roundSeconds(durationSeconds);
  const listed = getOwnProperty(mode.supportedDurationSecondsByResolution, resolution) ?? mode.supportedDurationSeconds;
  const { maxDurationSeconds: max = Infinity } = mode;
  if (seconds === undefined) return undefined;
  if (listed?.length) return findNearest(listed, (choice) => [Math.abs(choice - seconds), -choice]);
  if (seconds > max) throw createUnsupportedError(`generates at most ${max} seconds, not ${seconds}`);
  return seconds;
}

export const VIDEO: Kind<VideoGenerationProvider, VideoOptions, Videos> = {
  name: "video",
  method: "generateVideo",
  getAssets: (result) => result.videos,
  async run(provider, call, normalizer) {
    const { options } = normalizer;
    const mode = await resolveVideoMode(provider, call, options);
    checkInputs("images", options.inputImages, mode.maxInputImages ?? 0);
    checkInputs("videos", options.inputVideos, mode.maxInputVideos ?? 0);
    checkInputs("audio files", options.inputAudios, mode.maxInputAudios ?? 0);
    checkProviderOptions(options.providerOptions, mode.providerOptions);
    normalizeGeometry(normalizer, mode);
    normalizer.change("durationSeconds", resolveVideoSeconds(options, mode));
    normalizer.keepIf("audio", mode.supportsAudio);
    normalizer.keepIf("watermark", mode.supportsWatermark);
    call.signal.throwIfAborted();
    return provider.generateVideo({ ...options, ...call });
  },
};

export const MUSIC: Kind<MusicGenerationProvider, MusicOptions, Tracks> = {
  name: "music",
  method: "generateMusic",
  getAssets: (result) => result.tracks,
  run(provider, call, normalizer) {
    const { options } = normalizer;
    const mode = selectMode(provider.capabilities, options.inputImages, call.model);
    const { supportedFormats = [], maxDurationSeconds = Infinity } = mode;
    normalizer.keepIf("lyrics", mode.supportsLyrics);
    normalizer.keepIf("instrumental", mode.supportsInstrumental);
    normalizer.keepIf("durationSeconds", mode.supportsDuration);
    normalizer.keepIf(
      "format",
      mode.supportsFormat && (!supportedFormats.length || supportedFormats.includes(options.format ?? "")),
    );
    const seconds = roundSeconds(options.durationSeconds);
    normalizer.change("durationSeconds", seconds && Math.min(seconds, maxDurationSeconds));
    return provider.generateMusic({ ...options, ...call });
  },
};
