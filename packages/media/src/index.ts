export {
  LocalMediaAccessError,
  type LocalMediaAccessErrorCode,
  MediaError,
  type MediaErrorCode,
  MediaFetchError,
  type MediaFetchErrorCode,
} from "./errors.ts";
export { getImageMetadata, type ImageSize, type ResizeOptions, resizeToJpeg } from "./image/codec.ts";
export { optimizeImage } from "./image/optimize-image.ts";
export { getDefaultLocalRoots } from "./local.ts";
export { createMedia, type Media, type MediaDeps, type PluginMedia } from "./media.ts";
export {
  detectMime,
  extensionForMime,
  getMimeFromName,
  isHttpUrl,
  isVoiceCompatibleAudio,
  type MimeHints,
  mediaKindFromMime,
  normalizeMime,
} from "./mime.ts";
export {
  type QrFile,
  type QrFileOptions,
  type QrPngOptions,
  renderQrPngBase64,
  renderQrPngDataUrl,
  renderQrTerminal,
  writeQrPngTempFile,
} from "./qr.ts";
export type * from "./types.ts";
