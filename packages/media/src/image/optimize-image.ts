import { posix } from "node:path";
import type { Sharp } from "sharp";
import { createTooLargeError } from "../errors.ts";
import { extensionForMime } from "../mime.ts";
import type { FetchedMedia } from "../types.ts";
import { encodeJpeg, readImage } from "./codec.ts";

const MAX_SIDE = 2048;
const SIDES = [MAX_SIDE, 1536, 1280, 1024, 800, 512, 256];
const UNIVERSAL_TYPES = ["image/png", "image/jpeg", "image/webp"];

interface Encoding {
  contentType: string;
  encode(pipeline: Sharp): Sharp;
}

const JPEGS: Encoding[] = [80, 60, 40].map((quality) => ({
  contentType: "image/jpeg",
  encode: (pipeline) => encodeJpeg(pipeline, quality),
}));
const PNGS: Encoding[] = [false, true].map((palette) => ({
  contentType: "image/png",
  encode: (pipeline) => (palette ? pipeline.png({ palette, effort: 1 }) : pipeline.png()),
}));

/** Returns the image unchanged if every chat app accepts it, else the best re-encoding within `maxBytes`. */
export async function optimizeImage(media: FetchedMedia, maxBytes: number): Promise<FetchedMedia> {
  const isWithinLimit = media.buffer.length <= maxBytes;
  if (media.contentType === "image/gif" && isWithinLimit) return media;
  const image = await readImage(media.buffer);
  const longer = Math.max(image.width, image.height);
  if (isWithinLimit && longer <= MAX_SIDE && UNIVERSAL_TYPES.includes(media.contentType ?? "")) return media;

  for (const side of new Set(SIDES.map((limit) => Math.min(limit, longer)))) {
    for (const { contentType, encode } of image.hasAlpha ? PNGS : JPEGS) {
      const buffer = await image.render((pipeline) => encode(pipeline.resize(side, side, { fit: "inside" })));
      if (buffer.length > maxBytes) continue;
      const fileName = media.fileName && posix.parse(media.fileName).name + extensionForMime(contentType);
      return { buffer, contentType, fileName };
    }
  }
  throw createTooLargeError("Even at its smallest, the image", maxBytes);
}
