import type {
  ImageGenerationProvider,
  MusicGenerationProvider,
  PerModel,
  VideoGenerationProvider,
  VideoMode,
} from "@oc/media-generation";
import { DEFAULT_MODELS } from "@oc/model-auth";
import { sendToElevenLabs } from "./vendor/elevenlabs.ts";
import { resolveVendorEndpoint, type VendorDeps } from "./vendor/endpoint.ts";
import { readAudio } from "./vendor/http.ts";

function createOpenAiImageProvider(deps: VendorDeps): ImageGenerationProvider {
  return {
    id: "openai",
    label: "OpenAI",
    defaultModel: DEFAULT_MODELS.openai.image.id,
    models: [DEFAULT_MODELS.openai.image.id, "gpt-image-2.6-sunburst"],
    defaultTimeoutMs: 300_000,
    capabilities: {
      generate: { supportsSize: true },
      edit: { enabled: true, maxInputImages: 16, supportsSize: true },
      geometry: { sizes: ["1024x1024", "1536x1024", "1024x1536"] },
      output: {
        qualities: ["low", "medium", "high", "auto"],
        formats: ["png", "jpeg", "webp"],
        backgrounds: ["transparent", "opaque", "auto"],
      },
    },
    generateImage: async (call) =>
      (await import("./vendor/openai.ts")).generateImage(await resolveVendorEndpoint(deps, "openai", call), call),
  };
}

function createGoogleImageProvider(deps: VendorDeps): ImageGenerationProvider {
  const mode = { supportsAspectRatio: true, supportsResolution: true };
  return {
    id: "google",
    label: "Google",
    defaultModel: DEFAULT_MODELS.google.image.id,
    models: [DEFAULT_MODELS.google.image.id, "gemini-3-pro-image", "gemini-nano-banana-3"],
    defaultTimeoutMs: 300_000,
    capabilities: {
      generate: mode,
      edit: { ...mode, enabled: true, maxInputImages: 14 },
      geometry: {
        aspectRatios: "1:1 2:3 3:2 3:4 4:3 4:5 5:4 9:16 16:9 21:9".split(" "),
        resolutions: ["1K", "2K", "4K"],
      },
    },
    generateImage: async (call) =>
      (await import("./vendor/google.ts")).generateImage(await resolveVendorEndpoint(deps, "google", call), call),
  };
}

/** Google has retired these models. A gateway to Vertex AI may still serve the ids. */
const VEO_MODELS = ["veo-3.1-fast-generate-preview", "veo-3.1-generate-preview", "veo-3.1-lite-generate-preview"];
const mapVeoModels = <Value>(value: Value): Record<string, Value> =>
  Object.fromEntries(VEO_MODELS.map((id) => [id, value]));

function createGoogleVideoProvider(deps: VendorDeps): VideoGenerationProvider {
  const mode: PerModel<VideoMode> = {
    supportsAspectRatio: true,
    supportsResolution: true,
    aspectRatios: ["16:9", "9:16"],
    resolutions: ["720P", "1080P", "4K"],
    resolutionsByModel: { "veo-3.1-lite-generate-preview": ["720P", "1080P"] },
    maxDurationSeconds: 15,
    supportedDurationSecondsByModel: mapVeoModels([4, 6, 8]),
    supportedDurationSecondsByResolutionByModel: mapVeoModels({ "1080P": [8], "4K": [8] }),
    providerOptions: {},
    providerOptionsByModel: mapVeoModels({
      negativePrompt: "string",
      personGeneration: "string",
      seed: "number",
    } as const),
  };
  return {
    id: "google",
    label: "Google",
    defaultModel: DEFAULT_MODELS.google.video.id,
    models: [DEFAULT_MODELS.google.video.id],
    defaultTimeoutMs: 600_000,
    capabilities: { generate: mode, imageToVideo: { ...mode, enabled: true, maxInputImages: 1 } },
    generateVideo: async (call) =>
      (await import("./vendor/google-video.ts")).generateVideo(
        deps,
        await resolveVendorEndpoint(deps, "google", call),
        call,
      ),
  };
}

function createElevenLabsMusicProvider(deps: VendorDeps): MusicGenerationProvider {
  return {
    id: "elevenlabs",
    label: "ElevenLabs",
    defaultModel: DEFAULT_MODELS.elevenlabs.music.id,
    models: [DEFAULT_MODELS.elevenlabs.music.id, "music_v2_5"],
    defaultTimeoutMs: 300_000,
    capabilities: {
      generate: {
        supportsLyrics: true,
        supportsInstrumental: true,
        supportsDuration: true,
        supportsFormat: true,
        maxDurationSeconds: 600,
        supportedFormats: ["mp3"],
      },
    },
    async generateMusic(call) {
      const { prompt, lyrics, model, instrumental, durationSeconds, signal } = call;
      const endpoint = await resolveVendorEndpoint(deps, "elevenlabs", call);
      const json = {
        prompt: lyrics ? `${prompt}\n\nLyrics:\n${lyrics}` : prompt,
        model_id: model,
        force_instrumental: instrumental,
        // The API's minimum length is 3 s.
        music_length_ms: durationSeconds && Math.max(durationSeconds, 3) * 1000,
      };
      const response = await sendToElevenLabs(endpoint, {
        path: "/v1/music",
        query: { output_format: "mp3_44100_128" },
        json,
        signal,
      });
      return {
        tracks: [{ buffer: await readAudio(endpoint, response), mimeType: "audio/mpeg", fileName: "track-1.mp3" }],
      };
    },
  };
}

/** Creates the built-in image (OpenAI, Google), video (Google) and music (ElevenLabs) providers. */
export function createGenerationProviders(deps: VendorDeps): {
  image: ImageGenerationProvider[];
  video: VideoGenerationProvider[];
  music: MusicGenerationProvider[];
} {
  return {
    image: [createOpenAiImageProvider(deps), createGoogleImageProvider(deps)],
    video: [createGoogleVideoProvider(deps)],
    music: [createElevenLabsMusicProvider(deps)],
  };
}
