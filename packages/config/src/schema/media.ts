import * as v from "valibot";
import { defineSection, positiveNumber, strings } from "./common.ts";

const anyKeys = v.record(v.string(), v.unknown());

/** At the top level, and in each agent, channel and account. */
export const tts = defineSection({
  provider: v.string(),
  providers: v.record(v.string(), anyKeys),
  timeoutMs: positiveNumber,
  maxTextLength: positiveNumber,
  modelOverrides: defineSection({
    enabled: v.boolean(),
    allowText: v.boolean(),
    allowProvider: v.boolean(),
    allowVoice: v.boolean(),
    allowModelId: v.boolean(),
    allowVoiceSettings: v.boolean(),
  }),
});

const modelChain = v.union([
  v.string(),
  defineSection({ primary: v.string(), fallbacks: strings, timeoutMs: positiveNumber }),
]);

/** Keys of `agents.defaults`. */
export const mediaDefaults = {
  imageModel: v.union([v.string(), defineSection({ primary: v.string(), fallbacks: strings })]),
  voiceModel: v.union([v.string(), defineSection({ primary: v.string() })]),
  mediaMaxMb: v.unknown(),
  imageGenerationModel: modelChain,
  videoGenerationModel: modelChain,
  musicGenerationModel: modelChain,
  mediaModels: defineSection({ image: modelChain, video: modelChain, music: modelChain }),
};

const settings = {
  prompt: v.string(),
  maxChars: positiveNumber,
  maxBytes: positiveNumber,
  timeoutSeconds: positiveNumber,
  language: v.string(),
  baseUrl: v.string(),
  headers: v.record(v.string(), v.string()),
  providerOptions: v.record(v.string(), anyKeys),
};

const entry = defineSection({
  ...settings,
  type: v.picklist(["provider", "cli"]),
  provider: v.string(),
  model: v.string(),
  capabilities: v.array(v.picklist(["image", "audio", "video"])),
  command: v.string(),
  args: strings,
});

const capability = defineSection({ ...settings, enabled: v.boolean() });

const ssrfPolicy = defineSection({
  allowPrivateNetwork: v.boolean(),
  dangerouslyAllowPrivateNetwork: v.boolean(),
  allowedHostnames: strings,
  allowedOrigins: strings,
  hostnameAllowlist: strings,
  blockedHostnames: strings,
});

const search = defineSection({
  enabled: v.boolean(),
  provider: v.string(),
  brave: defineSection({ apiKey: v.string(), baseUrl: v.string() }),
  searxng: defineSection({ baseUrl: v.string() }),
  maxResults: positiveNumber,
  timeoutSeconds: positiveNumber,
});

/** Keys of `tools`. */
export const mediaTools = {
  media: defineSection({ models: v.array(entry), image: capability, audio: capability, video: capability }),
  web: defineSection({ search, fetch: defineSection({ ssrfPolicy }) }),
};

export type TtsConfig = v.InferOutput<typeof tts>;
export type MediaEntryConfig = v.InferOutput<typeof entry>;
export type WebSearchConfig = v.InferOutput<typeof search>;
