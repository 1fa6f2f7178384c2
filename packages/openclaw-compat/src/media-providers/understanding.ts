import { extractText, isRecord, OcError, trimToUndefined } from "@oc/core";
import type { AudioCall, AuthenticatedCall, TextResult } from "@oc/media-understanding";
import {
  createOriginPolicy,
  type ProviderRequests,
  readJsonResult,
  resolveProviderHttpRequestConfig,
  toBearerHeaders,
} from "../providers/requests.ts";

type Defaults = { defaultBaseUrl: string; defaultModel: string };

function toRequest(call: AuthenticatedCall & Defaults, path: string) {
  const defaultHeaders = toBearerHeaders(call.apiKey);
  const { baseUrl, headers } = resolveProviderHttpRequestConfig({ ...call, defaultHeaders });
  const { timeoutMs, signal } = call;
  return { url: baseUrl + path, headers, ssrfPolicy: createOriginPolicy(baseUrl), timeoutMs, signal };
}

/** Omits the `fields` that are nullish or blank. */
export function buildAudioTranscriptionFormData(params: {
  buffer: Uint8Array;
  fileName?: string;
  mime?: string;
  fields?: Record<string, unknown>;
}): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(params.fields ?? {})) {
    const text = String(value ?? "").trim();
    if (text) form.set(name, text);
  }
  // Vendors select the decoder by the extension, and accept AAC only as `.m4a`.
  const fileName = (params.fileName ?? "audio").replace(/\.aac$/i, ".m4a");
  form.set("file", new File([new Uint8Array(params.buffer)], fileName, { type: params.mime }));
  return form;
}

/** Creates the calls of media understanding providers whose vendors implement OpenAI's formats. */
export function createUnderstandingCalls(requests: ProviderRequests) {
  return {
    async transcribeOpenAiCompatibleAudio(call: AudioCall & Defaults): Promise<TextResult> {
      const { buffer, fileName, mime, language, prompt } = call;
      const model = trimToUndefined(call.model) ?? call.defaultModel;
      const body = buildAudioTranscriptionFormData({ buffer, fileName, mime, fields: { model, language, prompt } });
      const result = await requests.postMultipartRequest({ ...toRequest(call, "/audio/transcriptions"), body });
      const { text } = await readJsonResult(result, "Audio transcription failed");
      if (typeof text !== "string") throw new OcError("RESPONSE_MALFORMED", "The transcription response has no text");
      return { text: text.trim(), model };
    },

    async describeOpenAiCompatibleVideo(
      call: AuthenticatedCall & Defaults & { defaultPrompt: string; providerLabel: string },
    ): Promise<TextResult> {
      const model = trimToUndefined(call.model) ?? call.defaultModel;
      const url = `data:${call.mime ?? "video/mp4"};base64,${call.buffer.toString("base64")}`;
      const content = [
        { type: "text", text: trimToUndefined(call.prompt) ?? call.defaultPrompt },
        { type: "video_url", video_url: { url } },
      ];
      const errorLabel = `${call.providerLabel} video description failed`;
      const body = { model, messages: [{ role: "user", content }] };
      const { choices } = await requests.postJsonResponse({
        ...toRequest(call, "/chat/completions"),
        body,
        errorLabel,
      });
      const message = Array.isArray(choices) && choices[0]?.message;
      if (!isRecord(message)) throw new OcError("RESPONSE_MALFORMED", `${errorLabel}: the response has no message`);
      // Some reasoning models put the whole description in `reasoning_content`.
      const text = extractText((message.content ?? "") as string).trim() || trimToUndefined(message.reasoning_content);
      return { text: text ?? "", model };
    },
  };
}
