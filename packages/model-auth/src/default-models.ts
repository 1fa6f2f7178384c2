const OPENAI_SDK = "openai 7.83.0, type declarations";
const GOOGLE_SDK = "@google/genai 3.12.0, type declarations";
const ELEVENLABS_SDK = "@elevenlabs/elevenlabs-js 2.77.0, type declarations";

/**
 * Every default model id, by vendor and use. `source` is where the id was last found to be current, and `checkedOn` is
 * when. Vendors retire models, so check each row before a release.
 */
export const DEFAULT_MODELS = {
  openai: {
    chat: { id: "gpt-5.6-sol", source: OPENAI_SDK, checkedOn: "2027-01-08" },
    speech: { id: "gpt-realtime-2.1-mini", source: OPENAI_SDK, checkedOn: "2027-01-08" },
    transcription: { id: "gpt-transcribe", source: OPENAI_SDK, checkedOn: "2027-01-08" },
    image: { id: "gpt-image-2.6-flare", source: OPENAI_SDK, checkedOn: "2027-01-08" },
  },
  /** OpenAI has retired these ids or announced their end. They are sent only to other servers that implement its API. */
  openaiCompatible: {
    speech: { id: "gpt-4o-mini-tts", source: OPENAI_SDK, checkedOn: "2027-01-08" },
    transcription: { id: "whisper-1", source: OPENAI_SDK, checkedOn: "2027-01-08" },
  },
  anthropic: {
    chat: { id: "claude-sonnet-5-6", source: "@ai-sdk/anthropic 4.0.129, model catalog", checkedOn: "2027-01-08" },
  },
  google: {
    chat: { id: "gemini-3.8-flash", source: GOOGLE_SDK, checkedOn: "2027-01-08" },
    image: { id: "gemini-nano-banana-2.1", source: GOOGLE_SDK, checkedOn: "2027-01-08" },
    video: { id: "gemini-omni-1.2-flash", source: GOOGLE_SDK, checkedOn: "2027-01-08" },
  },
  elevenlabs: {
    speech: { id: "eleven_multilingual_v2", source: ELEVENLABS_SDK, checkedOn: "2027-01-08" },
    music: { id: "music_v2", source: ELEVENLABS_SDK, checkedOn: "2027-01-08" },
  },
} as const;
