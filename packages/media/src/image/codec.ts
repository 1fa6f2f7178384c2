import { getErrorMessage, lazy } from "@oc/core";
import type { Metadata, Sharp, SharpInput, SharpOptions } from "sharp";
import { createInvalidInputError, MediaError } from "../errors.ts";

const MAX_PIXELS = 25_000_000;

export interface ImageSize {
  width: number;
  height: number;
}

async function loadSharp(): Promise<(input: SharpInput, options?: SharpOptions) => Sharp> {
  const { default: sharp } = await import("sharp").catch((cause) => {
    const message = "The image library cannot be loaded. Install sharp with its optional dependencies";
    throw new MediaError("IMAGE_PROCESSOR_UNAVAILABLE", message, { cause });
  });
  // Camera files often cause warnings. The pixel limit is checked in `renderImage`, so that the error can name it.
  return (input, options) => sharp(input, { autoOrient: true, failOn: "error", limitInputPixels: false, ...options });
}

function createUnreadableError(cause: unknown): MediaError {
  const message = `The image is damaged, truncated or of an unsupported format: ${getErrorMessage(cause).trim()}`;
  return new MediaError("IMAGE_UNREADABLE", message, { cause });
}

export interface Image extends ImageSize {
  hasAlpha: boolean;
  /** Decodes the image with its EXIF orientation applied, and encodes the pipeline that `edit` returns. */
  render(edit: (pipeline: Sharp) => Sharp): Promise<Buffer>;
}

/** Reads only the header. A path can be measured; rendering needs the bytes. */
export async function readImage(source: Uint8Array | string): Promise<Image> {
  const sharp = await loadSharp();
  let metadata: Metadata;
  try {
    metadata = await sharp(source).metadata();
  } catch (error) {
    throw createUnreadableError(error);
  }
  const { width, height } = metadata.autoOrient;
  const loadHeicPixels = lazy(async () =>
    (await import("./heic.ts")).decodeHeic(source as Uint8Array, metadata.pagePrimary ?? 0),
  );

  async function renderImage(edit: (pipeline: Sharp) => Sharp): Promise<Buffer> {
    if (width * height > MAX_PIXELS)
      throw new MediaError(
        "IMAGE_TOO_MANY_PIXELS",
        `The image is ${width}×${height}, over the limit of ${MAX_PIXELS} pixels`,
      );
    try {
      if (metadata.compression !== "hevc") return await edit(sharp(source)).toBuffer();
      const { data, ...size } = await loadHeicPixels();
      return await edit(sharp(data, { raw: { ...size, channels: 4 } })).toBuffer();
    } catch (error) {
      throw createUnreadableError(error);
    }
  }

  return { width, height, hasAlpha: metadata.hasAlpha, render: renderImage };
}

/** Returns the displayed size of an image, from its bytes or its path, or `null` if it is not an image. */
export async function getImageMetadata(image: Uint8Array | string): Promise<ImageSize | null> {
  try {
    const { width, height } = await readImage(image);
    return { width, height };
  } catch (error) {
    if (error instanceof MediaError && error.code === "IMAGE_UNREADABLE") return null;
    throw error;
  }
}

export function encodeJpeg(pipeline: Sharp, quality: number): Sharp {
  return pipeline.flatten({ background: "white" }).jpeg({ quality });
}

export interface ResizeOptions {
  /** Bounds the longer side. */
  maxSide?: number;
  maxWidth?: number;
  maxHeight?: number;
  /** From 1 to 100. Default 85. */
  quality?: number;
  /** Default `true`. */
  withoutEnlargement?: boolean;
}

function resolveBound(...limits: (number | undefined)[]): number | undefined {
  const minimum = Math.min(...limits.map((limit) => limit ?? Infinity));
  if (!(minimum >= 1)) throw createInvalidInputError("maxSide, maxWidth and maxHeight must be at least 1");
  return minimum === Infinity ? undefined : Math.min(Math.floor(minimum), 65_500);
}

/** Returns an upright JPEG within the bounds, at the same ratio. Transparency becomes white. Rejects with `IMAGE_*`. */
export async function resizeToJpeg(
  input: Uint8Array | (ResizeOptions & { buffer: Uint8Array }),
  options: ResizeOptions = {},
): Promise<Buffer> {
  const request = input instanceof Uint8Array ? { ...options, buffer: input } : input;
  if (!(request?.buffer instanceof Uint8Array)) throw createInvalidInputError("resizeToJpeg needs the image's bytes");
  const { buffer, maxSide, maxWidth, maxHeight, quality = 85, withoutEnlargement = true } = request;
  if (!(quality >= 1 && quality <= 100)) throw createInvalidInputError("quality must be from 1 to 100");
  const box = { width: resolveBound(maxSide, maxWidth), height: resolveBound(maxSide, maxHeight) };
  const image = await readImage(buffer);
  return image.render((pipeline) =>
    encodeJpeg(pipeline.resize({ ...box, fit: "inside", withoutEnlargement }), Math.round(quality)),
  );
}
