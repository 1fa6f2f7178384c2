// Loading, saving and inspecting attachments.
import type { Config } from "@oc/config";
import { getDefaultLocalRoots, type LoadOptions, mediaKindFromMime, normalizeMime, optimizeImage } from "@oc/media";
import { buildOutboundMediaLoadOptions, type OutboundLoadParams } from "../media/attachments.ts";
import { createFfmpegExports } from "../media/ffmpeg.ts";
import { createHostedMediaStore } from "../media/hosted-media.ts";
import { createTempExports } from "../media/temp-files.ts";
import { createTranscriptionExports } from "../media/transcription.ts";
import type { SdkContext } from "../sdk-context.ts";

export {
  detectMime,
  extensionForMime,
  getImageMetadata,
  getMimeFromName as mimeTypeFromFilePath,
  isVoiceCompatibleAudio,
  isVoiceCompatibleAudio as isVoiceMessageCompatibleAudio,
  LocalMediaAccessError,
  MediaFetchError,
  mediaKindFromMime,
  normalizeMime as normalizeMimeType,
  renderQrPngBase64,
  renderQrPngDataUrl,
  renderQrTerminal,
  resizeToJpeg,
  writeQrPngTempFile,
} from "@oc/media";

export * from "../media/attachments.ts";
export { buildHostedOutboundMediaResponseHeaders } from "../media/hosted-media.ts";

export const kindFromMime = (mime?: string | null): string | undefined => mediaKindFromMime(normalizeMime(mime));

/** Re-encodes an image to fit `maxBytes`. Unlike in OpenClaw, the result is a PNG exactly if it has transparency. */
export async function optimizeImageToJpeg(image: Buffer, maxBytes: number): Promise<object> {
  const { buffer, contentType } = await optimizeImage({ buffer: image }, maxBytes);
  return { buffer, contentType, optimizedSize: buffer.byteLength };
}

export { optimizeImageToJpeg as optimizeImageToPng };

export function bindExports({ runtime: { media, system }, pluginRuntime }: SdkContext) {
  const { agent, state } = pluginRuntime;
  const { loadWebMedia } = pluginRuntime.media;
  const loadOutboundMediaFromUrl = (url: string, params?: OutboundLoadParams) =>
    loadWebMedia(url, buildOutboundMediaLoadOptions(params));
  return {
    ...createFfmpegExports(system.runCommandWithTimeout, media.tempDir),
    ...createTempExports(media.tempDir),
    ...createTranscriptionExports(pluginRuntime),
    getDefaultLocalRoots: () => getDefaultLocalRoots(state.resolveStateDir()),
    getDefaultMediaLocalRoots: () => getDefaultLocalRoots(state.resolveStateDir()),
    loadOutboundMediaFromUrl,
    createHostedOutboundMediaStore: (options: Parameters<typeof createHostedMediaStore>[0]) =>
      createHostedMediaStore(options, loadOutboundMediaFromUrl),
    async resolveOutboundAttachmentFromUrl(
      url: string,
      maxBytes: number,
      { localRoots, ...params }: OutboundLoadParams & LoadOptions = {},
    ) {
      const { buffer, contentType, fileName } = await loadOutboundMediaFromUrl(url, {
        ...params,
        maxBytes,
        mediaLocalRoots: localRoots,
      });
      return media.saveMediaBuffer(buffer, contentType, "outbound", maxBytes, fileName);
    },
    loadWebMedia: media.loadWebMedia,
    readRemoteMediaBuffer: media.readRemoteMediaBuffer,
    saveRemoteMedia: media.saveRemoteMedia,
    saveResponseMedia: media.saveResponseMedia,
    saveMediaBuffer: media.saveMediaBuffer,
    resolvePreferredOpenClawTmpDir: media.tempDir,
    async saveMediaStream(
      stream: AsyncIterable<Uint8Array>,
      type?: string,
      subdir?: string,
      maxBytes = 5 * 1024 * 1024,
      originalFilename?: string,
    ) {
      const response = new Response(ReadableStream.from(stream), { headers: type ? { "content-type": type } : {} });
      return media.saveResponseMedia(response, { subdir, maxBytes, originalFilename });
    },
    getAgentScopedMediaLocalRoots: (cfg: Config, agentId?: string): string[] => [
      ...getDefaultLocalRoots(state.resolveStateDir()),
      ...(agentId ? [agent.resolveAgentWorkspaceDir(cfg, agentId)] : []),
    ],
    loadWebMediaRaw: (url: string, options?: LoadOptions | number) =>
      loadWebMedia(url, { ...(typeof options === "number" ? { maxBytes: options } : options), optimizeImages: false }),
  };
}
