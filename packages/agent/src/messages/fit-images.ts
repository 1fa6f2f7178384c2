import { getErrorMessage, type ImageBlock, type Logger, type Message } from "@oc/core";
import { listImages, MAX_IMAGE_LENGTH } from "./image-limits.ts";

// The lowest limits of the vendors, which are Anthropic's for a request with more than 20 images.
const MAX_IMAGE_SIDE = 2000;
const ACCEPTED_TYPES = new Set(["image/jpeg", "image/png", "image/webp", "image/gif"]);

/** Returns `messages` with each image in a type and size that every vendor accepts. `maxSide` lowers the limit in pixels. */
export type FitImages = (messages: Message[], maxSide?: number) => Promise<Message[]>;

async function fitImage(image: ImageBlock, maxSide: number): Promise<ImageBlock> {
  const { getImageMetadata, resizeToJpeg } = await import("@oc/media");
  const bytes = Buffer.from(image.data, "base64");
  if (image.data.length <= MAX_IMAGE_LENGTH && ACCEPTED_TYPES.has(image.mimeType)) {
    // The vendor decides on an image that the library cannot read.
    const size = await getImageMetadata(bytes);
    if (!size || Math.max(size.width, size.height) <= maxSide) return image;
  }
  const jpeg = await resizeToJpeg(bytes, { maxSide });
  return { type: "image", mimeType: "image/jpeg", data: jpeg.toString("base64") };
}

/** Creates a `FitImages` that converts each image block once. An image that cannot be converted is sent unchanged. */
export function createImageFitter(logger: Logger): FitImages {
  const fittedImages = new WeakMap<ImageBlock, ImageBlock>();

  return async (messages, maxSide = MAX_IMAGE_SIDE) => {
    let fitted = messages;
    for (const [index, message] of messages.entries()) {
      if (message.role === "assistant" || typeof message.content === "string") continue;
      const images = listImages(message);
      if (images.length === 0) continue;
      for (const image of images.filter((block) => !fittedImages.has(block))) {
        const result = await fitImage(image, Math.min(maxSide, MAX_IMAGE_SIDE)).catch((error: unknown) => {
          logger.warn(`Cannot fit an image of type ${image.mimeType} to the model's limits: ${getErrorMessage(error)}`);
          return image;
        });
        fittedImages.set(image, result);
      }
      const content = message.content.map((block) => (block.type === "image" && fittedImages.get(block)) || block);
      fitted = fitted.with(index, { ...message, content });
    }
    return fitted;
  };
}
