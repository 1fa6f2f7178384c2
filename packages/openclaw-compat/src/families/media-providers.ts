// Provider plugins for speech, and for generating and understanding media.
import { type Download, fetchDownload, readVideo, type VideoDownload } from "../media-providers/assets.ts";
import { createDashscopeVideoProvider, type DashscopeOptions } from "../media-providers/dashscope-video.ts";
import { createCompatibleImageProvider } from "../media-providers/images.ts";
import { createCompatibleSpeechProvider } from "../media-providers/speech.ts";
import { createUnderstandingCalls } from "../media-providers/understanding.ts";
import { createImageCalls } from "../media-providers/vision.ts";
import { createProviderRequests } from "../providers/requests.ts";
import type { SdkContext } from "../sdk-context.ts";

export { resolveClosestSize, resolveGeneratedMediaMaxBytes, toImageDataUrl } from "../media-providers/assets.ts";
export {
  generatedImageAssetFromBase64,
  generatedImageAssetFromDataUrl,
  generatedImageAssetFromOpenAiCompatibleEntry,
  imageFileExtensionForMimeType,
  imageSourceUploadFileName,
  parseImageDataUrl,
  parseOpenAiCompatibleImageResponse,
  resolveInlineImageJsonResponseMaxBytes,
} from "../media-providers/images.ts";
export {
  normalizeApplyTextNormalization,
  normalizeLanguageCode,
  normalizeSeed,
  parseSpeechDirectiveNumberOverride,
  requireInRange,
  resolveSpeechProviderApiKey,
} from "../media-providers/speech.ts";
export { buildAudioTranscriptionFormData } from "../media-providers/understanding.ts";

export function bindExports({ runtime: { media, config, llm }, pluginRuntime: { modelAuth: auth } }: SdkContext) {
  const requests = createProviderRequests(media.guardedFetch, auth);
  const fetchProviderDownloadResponse = (download: Download) =>
    fetchDownload(media.guardedFetch, config.current(), download);
  const downloadGeneratedVideoAsset = async (download: VideoDownload) =>
    readVideo(await fetchProviderDownloadResponse(download), config.current(), download);
  return {
    ...createUnderstandingCalls(requests),
    ...createImageCalls(llm),
    downloadGeneratedVideoAsset,
    fetchProviderDownloadResponse,
    createOpenAiCompatibleImageGenerationProvider: createCompatibleImageProvider.bind(undefined, requests),
    createOpenAiCompatibleSpeechProvider: createCompatibleSpeechProvider.bind(undefined, requests),
    buildDashscopeVideoGenerationProvider: (options: DashscopeOptions) =>
      createDashscopeVideoProvider({ requests, auth, downloadVideo: downloadGeneratedVideoAsset }, options),
  };
}
