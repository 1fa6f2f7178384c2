import type { SpeechCall, SpeechProvider } from "@oc/tts";
import { isVendorConfigured, resolveVendorEndpoint, type VendorDeps, type VendorEndpoint } from "../vendor/endpoint.ts";
import { getAudioStream, readAudio } from "../vendor/http.ts";

export type SpeechDeps = Pick<VendorDeps, "auth" | "fetch">;

export type Synthesizer = Required<Pick<SpeechProvider, "synthesize" | "synthesizeTelephony" | "streamSynthesize">>;

export interface SpeechApi {
  vendor: string;
  /** The vendor's names for MP3, Opus in Ogg, and 16-bit mono PCM at 24 kHz. */
  formats: Record<"mp3" | "opus" | "pcm", string>;
  request(
    endpoint: VendorEndpoint,
    call: SpeechCall,
    options: { format: string; isStream?: boolean },
  ): Promise<Response>;
}

/** Implements buffered, streamed and telephony speech on a vendor's `request`. The AI SDK's speech models cannot stream. */
export function createHostedSpeech(
  deps: SpeechDeps,
  { vendor, formats, request }: SpeechApi,
): SpeechProvider & Synthesizer {
  function selectFormat({ target }: SpeechCall) {
    const codec = target === "voice-note" ? "opus" : "mp3";
    return { outputFormat: formats[codec], fileExtension: `.${codec}`, voiceCompatible: codec === "opus" };
  }

  async function synthesizeBuffer(call: SpeechCall, format: string): Promise<Buffer> {
    const endpoint = await resolveVendorEndpoint(deps, vendor, call);
    return readAudio(endpoint, await request(endpoint, call, { format }));
  }

  return {
    id: vendor,
    isConfigured: (context) => isVendorConfigured(deps, vendor, context),
    synthesize: async (call) => ({
      ...selectFormat(call),
      audioBuffer: await synthesizeBuffer(call, selectFormat(call).outputFormat),
    }),
    synthesizeTelephony: async (call) => ({
      audioBuffer: await synthesizeBuffer(call, formats.pcm),
      outputFormat: formats.pcm,
      sampleRate: 24_000,
    }),

    async streamSynthesize(call) {
      const endpoint = await resolveVendorEndpoint(deps, vendor, call);
      const format = selectFormat(call);
      const released = new AbortController();
      const signal = AbortSignal.any([call.signal, released.signal]);
      const audioStream = await getAudioStream(
        endpoint,
        await request(endpoint, { ...call, signal }, { format: format.outputFormat, isStream: true }),
      );
      return { ...format, audioStream, release: async () => released.abort() };
    },
  };
}
