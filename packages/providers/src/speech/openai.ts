import { findFirstPositive } from "@oc/core";
import { DEFAULT_MODELS } from "@oc/model-auth";
import type { SpeechCall, SpeechProvider } from "@oc/tts";
import { isOpenAiUrl, resolveBaseUrl, resolveVendorEndpoint } from "../vendor/endpoint.ts";
import { sendRequest } from "../vendor/http.ts";
import { createHostedSpeech, type SpeechApi, type SpeechDeps, type Synthesizer } from "./hosted.ts";
import { SAMPLE_RATE, streamRealtimeSpeech } from "./openai-realtime.ts";
import { createDirectiveParser, getSetting, getStringSetting, getVoice } from "./settings.ts";
import { createWavHeader, WAV_FORMAT } from "./wav.ts";

const DEFAULT_VOICE = "alloy";
/** The voices of the Realtime API. OpenAI has no endpoint that lists them. */
const VOICES = "alloy ash ballad cedar coral echo marin sage shimmer verse".split(" ");

function selectModel(call: SpeechCall): string {
  const defaults = isOpenAiUrl(resolveBaseUrl("openai", call))
    ? DEFAULT_MODELS.openai
    : DEFAULT_MODELS.openaiCompatible;
  return getStringSetting(call, "model", "modelId") ?? defaults.speech.id;
}

/** OpenAI has shut down `/audio/speech`, which self-hosted servers still implement. */
const SPEECH_API: SpeechApi = {
  vendor: "openai",
  formats: { mp3: "mp3", opus: "opus", pcm: "pcm" },
  request: (endpoint, call, { format }) =>
    sendRequest(endpoint, {
      path: "/audio/speech",
      headers: endpoint.apiKey ? { authorization: `Bearer ${endpoint.apiKey}` } : undefined,
      json: {
        model: selectModel(call),
        input: call.text,
        voice: getVoice(call) ?? DEFAULT_VOICE,
        response_format: format,
        speed: getSetting(call, "speed"),
        instructions: getStringSetting(call, "instructions"),
      },
      signal: call.signal,
    }),
};

function createRealtimeSpeech(deps: SpeechDeps): Synthesizer {
  async function* streamPcm(call: SpeechCall): AsyncGenerator<Buffer> {
    yield* streamRealtimeSpeech(await resolveVendorEndpoint(deps, "openai", call), {
      model: selectModel(call),
      text: call.text,
      voice: getVoice(call) ?? DEFAULT_VOICE,
      speed: findFirstPositive(getSetting(call, "speed")),
      instructions: getStringSetting(call, "instructions"),
      signal: call.signal,
    });
  }
  const readPcm = async (call: SpeechCall): Promise<Buffer> => Buffer.concat(await Array.fromAsync(streamPcm(call)));

  return {
    async synthesize(call) {
      const pcm = await readPcm(call);
      return { ...WAV_FORMAT, audioBuffer: Buffer.concat([createWavHeader(SAMPLE_RATE, pcm.length), pcm]) };
    },
    synthesizeTelephony: async (call) => ({
      audioBuffer: await readPcm(call),
      outputFormat: "pcm",
      sampleRate: SAMPLE_RATE,
    }),
    async streamSynthesize(call) {
      const released = new AbortController();
      const chunks = streamPcm({ ...call, signal: AbortSignal.any([call.signal, released.signal]) });
      // A failure before any audio must reject this call, so that the next provider is tried.
      const { value: firstChunk } = await chunks.next();
      async function* streamWav(): AsyncGenerator<Buffer> {
        yield Buffer.concat([createWavHeader(SAMPLE_RATE), firstChunk]);
        yield* chunks;
      }
      const release = async (): Promise<void> => {
        released.abort();
        await chunks.return(undefined);
      };
      return { ...WAV_FORMAT, audioStream: ReadableStream.from(streamWav()), release };
    },
  };
}

/** Creates the provider that uses the Realtime API for a Realtime model, and `/audio/speech` for any other. */
export function createOpenAiSpeech(deps: SpeechDeps): SpeechProvider {
  const hosted = createHostedSpeech(deps, SPEECH_API);
  const realtime = createRealtimeSpeech(deps);
  const selectApi = (call: SpeechCall): Synthesizer => (selectModel(call).includes("realtime") ? realtime : hosted);
  return {
    ...hosted,
    synthesize: (call) => selectApi(call).synthesize(call),
    synthesizeTelephony: (call) => selectApi(call).synthesizeTelephony(call),
    streamSynthesize: (call) => selectApi(call).streamSynthesize(call),
    label: "OpenAI",
    autoSelectOrder: 100,
    defaultModel: DEFAULT_MODELS.openai.speech.id,
    voices: VOICES,
    listVoices: async () => VOICES.map((id) => ({ id, name: id })),
    parseDirectiveToken: createDirectiveParser(0.25, 4),
  };
}
