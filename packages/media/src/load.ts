import { createMaxBytesError, MAX_DOWNLOAD_BYTES } from "./download/body.ts";
import { type DownloadDeps, readRemote } from "./download/remote.ts";
import { createInvalidInputError, createTooLargeError, validateMaxBytes } from "./errors.ts";
import { optimizeImage } from "./image/optimize-image.ts";
import { type LocalDeps, readLocal } from "./local.ts";
import { isHttpUrl, MIB, mediaKindFromMime } from "./mime.ts";
import type { LoadedMedia, LoadOptions } from "./types.ts";

const DEFAULT_MAX_BYTES = { image: 6 * MIB, audio: 16 * MIB, video: 16 * MIB, document: MAX_DOWNLOAD_BYTES };

export async function loadWebMedia(
  deps: DownloadDeps & LocalDeps,
  rawSource: string,
  options: LoadOptions,
): Promise<LoadedMedia> {
  if (typeof rawSource !== "string") throw createInvalidInputError("loadWebMedia needs a URL or a path");
  const source = rawSource.trim().replace(/^MEDIA\s*:(?!\/\/)\s*/i, "");
  const { optimizeImages = true } = options;
  const getMaxBytes = (type?: string): number =>
    validateMaxBytes(options.maxBytes ?? DEFAULT_MAX_BYTES[mediaKindFromMime(type) ?? "document"]);
  const canShrink = (type?: string): boolean => optimizeImages && mediaKindFromMime(type) === "image";
  const getMaxReadBytes = (type?: string): number =>
    canShrink(type) ? Math.max(getMaxBytes(type), MAX_DOWNLOAD_BYTES) : getMaxBytes(type);

  const maxBytes = Math.max(getMaxReadBytes("image/png"), getMaxReadBytes());
  const read = isHttpUrl(source)
    ? await readRemote(deps, { ...options, url: source, maxBytes }, getMaxReadBytes)
    : await readLocal(deps, source, options, getMaxReadBytes);

  const limit = getMaxBytes(read.contentType);
  const media = canShrink(read.contentType) ? await optimizeImage(read, limit) : read;
  if (media.buffer.length > limit)
    throw isHttpUrl(source) ? createMaxBytesError(source, limit) : createTooLargeError(source, limit);
  return { ...media, kind: mediaKindFromMime(media.contentType) };
}
