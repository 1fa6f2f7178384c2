import type { SpeechProvider } from "@oc/tts";
import { createElevenLabsSpeech } from "./speech/elevenlabs.ts";
import { createEspeakSpeech } from "./speech/espeak.ts";
import { createOpenAiSpeech } from "./speech/openai.ts";
import type { VendorDeps } from "./vendor/endpoint.ts";

/** Creates the built-in speech providers: OpenAI, ElevenLabs and espeak-ng. */
export function createSpeechProviders(deps: Omit<VendorDeps, "llm">): SpeechProvider[] {
  return [createOpenAiSpeech(deps), createElevenLabsSpeech(deps), createEspeakSpeech(deps)];
}
