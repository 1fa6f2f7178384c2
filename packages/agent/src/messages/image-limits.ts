import type { ImageBlock, Message } from "@oc/core";

/** The limits apply to the previous turns, and separately to the completed steps of the current turn. */
const MAX_IMAGE_COUNT = 20;
/** In base64 characters. It admits one image of `MAX_IMAGE_LENGTH`, and keeps 8 busy chats under 600 MiB of memory. */
const MAX_IMAGE_BYTES = 5 * 1024 * 1024;
/** The base64 length of one image that every vendor accepts. */
export const MAX_IMAGE_LENGTH = 5_000_000;
const OMITTED_IMAGE_NOTE = { type: "text", text: "[An earlier image is omitted to limit the request size.]" } as const;

export function listImages(message: Message): ImageBlock[] {
  if (message.role === "assistant" || typeof message.content === "string") return [];
  return message.content.filter((block) => block.type === "image");
}

/** Returns the base64 length of each image in `message`, at most that to which a request reduces it. */
export function listImageSizes(message: Message): number[] {
  return listImages(message).map(({ data }) => Math.min(data.length, MAX_IMAGE_LENGTH));
}

/** Returns whether `count` images of `bytes` in total exceed `share` of either limit. */
export const exceedsImageLimits = (count: number, bytes: number, share = 1): boolean =>
  count > MAX_IMAGE_COUNT * share || bytes > MAX_IMAGE_BYTES * share;

/**
 * Returns how many of the oldest images to omit. Each message that exceeds a limit reduces the images to half of the
 * limits, so that the next requests have the same prefix and the vendor's prompt cache applies.
 */
export function countOmittedImages(sizesByMessage: readonly (readonly number[])[]): number {
  const imageMessages = sizesByMessage.filter(({ length }) => length > 0);
  const sizes = imageMessages.flat();
  let start = 0;
  let end = 0;
  let bytes = 0;
  for (const messageSizes of imageMessages) {
    const messageStart = end;
    end += messageSizes.length;
    for (const size of messageSizes) bytes += size;
    if (!exceedsImageLimits(end - start, bytes)) continue;
    // The images of the latest message may use the whole limits.
    while (exceedsImageLimits(end - start, bytes, start < messageStart ? 0.5 : 1)) bytes -= sizes[start++] ?? 0;
  }
  return start;
}

/** Replaces the first `count` images of `message` with a text note. */
export function omitFirstImages(message: Message, count: number): Message {
  if (count <= 0 || message.role === "assistant" || typeof message.content === "string") return message;
  let remainingCount = count;
  const content = message.content.map((block) =>
    block.type === "image" && remainingCount-- > 0 ? OMITTED_IMAGE_NOTE : block,
  );
  return { ...message, content };
}

/** Replaces the oldest images of `messages` with a text note, so that the others are within the limits. */
export function limitImages(messages: readonly Message[]): Message[] {
  const sizesByMessage = messages.map(listImageSizes);
  let remainingCount = countOmittedImages(sizesByMessage);
  return messages.map((message, index) => {
    const limited = omitFirstImages(message, remainingCount);
    remainingCount -= sizesByMessage[index]?.length ?? 0;
    return limited;
  });
}
