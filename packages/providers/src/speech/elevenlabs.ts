import { isRecord, trimToUndefined } from "@oc/core";
import { DEFAULT_MODELS } from "@oc/model-auth";
import type { SpeechCall, SpeechProvider, Voice } from "@oc/tts";
import { sendToElevenLabs } from "../vendor/elevenlabs.ts";
import { resolveVendorEndpoint, type VendorEndpoint } from "../vendor/endpoint.ts";
import { createBadResponseError, createVendorError, readJson, requireRecords } from "../vendor/http.ts";
import { createHostedSpeech, type SpeechApi, type SpeechDeps } from "./hosted.ts";
import { createDirectiveParser, getSetting, getStringSetting, getVoice } from "./settings.ts";

const DEFAULT_MODEL = DEFAULT_MODELS.elevenlabs.speech.id;
const MAX_VOICE_PAGES = 100;

function getVoiceSettings(call: SpeechCall): object | undefined {
  const configured = getSetting(call, "voiceSettings");
  const { stability, similarityBoost, style, useSpeakerBoost, speed } = isRecord(configured) ? configured : {};
  const settings = {
    stability,
    similarity_boost: similarityBoost,
    style,
    use_speaker_boost: useSpeakerBoost,
    speed: getSetting(call, "speed") ?? speed,
  };
  // An empty object would replace the settings that are stored with the voice.
  return Object.values(settings).some((value) => value !== undefined) ? settings : undefined;
}

/** ElevenLabs has retired its default voices. The account's oldest voice remains the same when others are added. */
async function findAccountVoice(endpoint: VendorEndpoint, signal: AbortSignal): Promise<string> {
  const query = { page_size: 1, voice_type: "non-default", sort: "created_at_unix", sort_direction: "asc" };
  const page = await readJson(endpoint, await sendToElevenLabs(endpoint, { path: "/v2/voices", query, signal }));
  const voiceId = trimToUndefined(requireRecords(endpoint, page.voices)[0]?.voice_id);
  if (voiceId) return voiceId;
  throw createVendorError(endpoint, "the account has no voice. Add one, or set tts.providers.elevenlabs.voice");
}

const API: SpeechApi = {
  vendor: "elevenlabs",
  formats: { mp3: "mp3_44100_128", opus: "opus_48000_64", pcm: "pcm_24000" },
  async request(endpoint, call, { format, isStream }) {
    const voice = getVoice(call) ?? (await findAccountVoice(endpoint, call.signal));
    // `voice` is part of the URL path, and may come from a model's directive.
    if (!/^[\w-]+$/.test(voice)) throw createVendorError(endpoint, "voice must be an id from listVoices");
    return sendToElevenLabs(endpoint, {
      path: `/v1/text-to-speech/${voice}${isStream ? "/stream" : ""}`,
      query: { output_format: format },
      json: {
        text: call.text,
        model_id: getStringSetting(call, "modelId", "model") ?? DEFAULT_MODEL,
        language_code: getStringSetting(call, "languageCode"),
        seed: getSetting(call, "seed"),
        voice_settings: getVoiceSettings(call),
      },
      signal: call.signal,
    });
  },
};

function toVoice({ voice_id, name, category, description, labels }: Record<string, unknown>): Voice {
  const { gender, language } = isRecord(labels) ? labels : {};
  return {
    id: String(voice_id),
    name: trimToUndefined(name),
    category: trimToUndefined(category),
    description: trimToUndefined(description),
    gender: trimToUndefined(gender),
    locale: trimToUndefined(language),
  };
}

async function listAllVoices(endpoint: VendorEndpoint, signal: AbortSignal): Promise<Voice[]> {
  const voices: Voice[] = [];
  let token: string | undefined;
  for (let pageCount = 0; pageCount < MAX_VOICE_PAGES; pageCount++) {
    const query = { page_size: 100, next_page_token: token };
    const page = await readJson(endpoint, await sendToElevenLabs(endpoint, { path: "/v2/voices", query, signal }));
    voices.push(...requireRecords(endpoint, page.voices).map(toVoice));
    token = trimToUndefined(page.next_page_token);
    if (!page.has_more || !token) return voices;
  }
  throw createBadResponseError(endpoint, `more than ${MAX_VOICE_PAGES} pages of voices`);
}

export function createElevenLabsSpeech(deps: SpeechDeps): SpeechProvider {
  return {
    ...createHostedSpeech(deps, API),
    label: "ElevenLabs",
    autoSelectOrder: 110,
    defaultModel: DEFAULT_MODEL,
    parseDirectiveToken: createDirectiveParser(0.7, 1.2),
    async listVoices({ cfg, providerConfig: configured, apiKey, baseUrl, signal }) {
      // The configured key is not sent to a different `baseUrl`.
      const providerConfig =
        baseUrl && baseUrl !== configured.baseUrl
          ? { baseUrl, apiKey }
          : { ...configured, apiKey: apiKey ?? configured.apiKey };
      return listAllVoices(await resolveVendorEndpoint(deps, API.vendor, { cfg, providerConfig }), signal);
    },
  };
}
