import {
  type AudioCall,
  type AuthenticatedCall,
  createVisionMethods,
  type MediaUnderstandingProvider,
  type MeteredTextResult,
  type TextResult,
} from "@oc/media-understanding";
import { DEFAULT_MODELS, locateProvider } from "@oc/model-auth";
import { isOpenAiUrl, type VendorDeps, type VendorEndpoint } from "./vendor/endpoint.ts";

type Deps = Pick<VendorDeps, "llm" | "fetch">;

function toVendorEndpoint(
  { fetch }: Pick<Deps, "fetch">,
  vendor: string,
  { baseUrl, auth, headers }: AuthenticatedCall,
): VendorEndpoint {
  const apiKey = auth.kind === "api-key" ? auth.apiKey : undefined;
  return { vendor, baseUrl: baseUrl ?? locateProvider({}, vendor).baseUrl ?? "", apiKey, headers, fetch };
}

/** Creates a transcriber that calls `/audio/transcriptions` at the call's `baseUrl`, else at OpenAI. */
export function createCompatibleTranscriber(deps: Pick<Deps, "fetch">): (call: AudioCall) => Promise<TextResult> {
  return async (call) => {
    const endpoint = {
      ...toVendorEndpoint(deps, "openai", call),
      vendor: URL.parse(call.baseUrl ?? "")?.host ?? "openai",
    };
    const defaults = isOpenAiUrl(endpoint.baseUrl) ? DEFAULT_MODELS.openai : DEFAULT_MODELS.openaiCompatible;
    return (await import("./vendor/openai.ts")).transcribeAudio(endpoint, {
      ...call,
      model: call.model ?? defaults.transcription.id,
    });
  };
}

/** Creates the built-in providers: images on OpenAI, Anthropic and Google; audio on OpenAI and Google; video on Google. */
export function createUnderstandingProviders(deps: Deps): MediaUnderstandingProvider[] {
  const vision = createVisionMethods(deps.llm);
  const gemini = DEFAULT_MODELS.google.chat.id;
  const describeWithGemini = async (call: AuthenticatedCall, prompt: string): Promise<MeteredTextResult> =>
    (await import("./vendor/google.ts")).describeMedia(toVendorEndpoint(deps, "google", call), {
      ...call,
      model: call.model ?? gemini,
      prompt,
    });

  return [
    {
      id: "openai",
      capabilities: ["image", "audio"],
      defaultModels: { image: DEFAULT_MODELS.openai.chat.id, audio: DEFAULT_MODELS.openai.transcription.id },
      autoPriority: { image: 100, audio: 100 },
      ...vision,
      transcribeAudio: createCompatibleTranscriber(deps),
    },
    {
      id: "anthropic",
      capabilities: ["image"],
      defaultModels: { image: DEFAULT_MODELS.anthropic.chat.id },
      autoPriority: { image: 110 },
      ...vision,
    },
    {
      id: "google",
      capabilities: ["image", "audio", "video"],
      defaultModels: { image: gemini, audio: gemini, video: gemini },
      autoPriority: { image: 120, audio: 120, video: 100 },
      ...vision,
      transcribeAudio: (call) => describeWithGemini(call, call.prompt ?? "Transcribe the audio, in its own language."),
      describeVideo: (call) => describeWithGemini(call, call.prompt ?? "Describe the video."),
    },
  ];
}
