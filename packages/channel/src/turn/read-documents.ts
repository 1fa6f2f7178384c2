import { basename } from "node:path";
import { decodeTextFile, errorCode, getErrorMessage, type Logger } from "@oc/core";
import type { Media } from "@oc/media";
import type { InboundMessage } from "../model/inbound-message.ts";

/** For all the files of a turn together. */
const MAX_TEXT_LENGTH = 60_000;
const MEDIA_TYPE = /^(?:image|audio|video)\//;
const NOT_TEXT = "Only UTF-8 text files can be read, and this is not one";

/** What the model receives for a file: its text, or the reason why it is omitted. */
interface Document {
  name: string;
  text?: string;
  isTruncated?: true;
  omitted?: string;
}

/** Returns a context item for each attachment that has a `path` and is not an image, audio or video. It never rejects. */
export async function readDocuments(
  attachments: InboundMessage["attachments"],
  media: Pick<Media, "loadWebMedia">,
  logger: Logger,
): Promise<{ label: "file"; data: Document }[]> {
  let remainingLength = MAX_TEXT_LENGTH;

  async function readDocument(path: string, name: string): Promise<Document> {
    try {
      const { buffer, contentType } = await media.loadWebMedia(path, { optimizeImages: false });
      // A PDF can consist of ASCII only.
      if (contentType === "application/pdf") return { name, omitted: NOT_TEXT };
      const fullText = decodeTextFile(path, buffer);
      const text = fullText.slice(0, remainingLength).toWellFormed();
      remainingLength -= text.length;
      return text.length < fullText.length ? { name, text, isTruncated: true } : { name, text };
    } catch (error) {
      if (errorCode(error) === "FILE_NOT_UTF8") return { name, omitted: NOT_TEXT };
      logger.warn(`Omitting an attached file from the prompt: ${getErrorMessage(error)}`);
      return { name, omitted: "The file could not be read" };
    }
  }

  const documents: Document[] = [];
  for (const { path, contentType, fileName } of attachments)
    if (path && !MEDIA_TYPE.test(contentType ?? ""))
      documents.push(await readDocument(path, fileName ?? basename(path)));
  return documents.map((data) => ({ label: "file", data }));
}
