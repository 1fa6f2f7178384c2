// Transcribes a voice message before mention gating, so that a spoken mention counts.
import type { MsgContext } from "@oc/channel";
import type { Config } from "@oc/config";
import { getErrorMessage } from "@oc/core";
import type { PluginRuntime } from "@oc/runtime";

export interface TranscriptionRequest {
  ctx: MsgContext;
  cfg: Config;
}

export function createTranscriptionExports({ channel, logging, media, mediaUnderstanding }: PluginRuntime) {
  /** Resolves to `undefined` if the message has no audio, or if transcription is not configured or fails. */
  async function transcribeFirstAudio({ ctx, cfg }: TranscriptionRequest): Promise<string | undefined> {
    const audio = channel.reply
      .finalizeInboundContext({ ...ctx })
      .media?.find(({ kind, contentType }) => (kind ?? media.mediaKindFromMime(contentType)) === "audio");
    try {
      const filePath = audio?.path ?? (audio?.url && (await channel.media.saveRemoteMedia({ url: audio.url })).path);
      return filePath
        ? (await mediaUnderstanding.transcribeAudioFile({ filePath, cfg, mime: audio?.contentType })).text
        : undefined;
    } catch (error) {
      logging.getChildLogger().warn(`Cannot transcribe a voice message: ${getErrorMessage(error)}`);
      return undefined;
    }
  }

  return {
    transcribeFirstAudio,
    formatAudioTranscriptForAgent: (transcript: string): string =>
      `[Machine transcript of a voice message]: ${JSON.stringify(transcript)}`,
    /** `suppress` and `send` concern the echo of a transcript to the chat, which oc does not send. */
    createChannelPreflightAudio: ({ isAudio }: { isAudio: unknown }) => ({
      isAudio,
      resolve: ({ request }: { request: TranscriptionRequest }) => transcribeFirstAudio(request),
      format: (transcript: string, template: string): string => template.replace("{transcript}", () => transcript),
      suppress: (cfg: Config): Config => cfg,
      async send(): Promise<void> {},
    }),
  };
}
