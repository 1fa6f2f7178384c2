import { posix } from "node:path";
import { getOwnProperty, trimToUndefined } from "@oc/core";
import type { MediaKind } from "./types.ts";

export const MIB = 1024 * 1024;
/** The number of leading bytes used to detect a file's type. */
export const SNIFF_BYTES = 1 * MIB;

const OFFICE = "application/vnd.openxmlformats-officedocument";

/** A type's first extension is used for new files, and an extension's first type is the one detected. */
const EXTENSIONS: Record<string, string[]> = {
  "image/jpeg": [".jpg", ".jpeg"],
  "image/jpg": [".jpg"],
  "image/png": [".png"],
  "image/gif": [".gif"],
  "image/webp": [".webp"],
  "image/avif": [".avif"],
  "image/bmp": [".bmp"],
  "image/tiff": [".tiff", ".tif"],
  "image/svg+xml": [".svg"],
  "image/heic": [".heic"],
  "image/heif": [".heif"],
  "audio/ogg": [".ogg", ".oga"],
  "audio/opus": [".opus"],
  "audio/mpeg": [".mp3", ".m2a"],
  "audio/mp3": [".mp3"],
  "audio/wav": [".wav"],
  "audio/x-wav": [".wav"],
  "audio/flac": [".flac"],
  "audio/aac": [".aac"],
  "audio/x-m4a": [".m4a"],
  "audio/m4a": [".m4a"],
  "audio/mp4": [".m4a"],
  "audio/x-caf": [".caf"],
  "video/mp4": [".mp4"],
  "video/quicktime": [".mov"],
  "video/x-matroska": [".mkv"],
  "video/matroska": [".mkv"],
  "video/webm": [".webm"],
  "audio/webm": [".webm"],
  "video/x-msvideo": [".avi"],
  "video/vnd.avi": [".avi"],
  "video/x-flv": [".flv"],
  "video/x-ms-wmv": [".wmv"],
  "application/pdf": [".pdf"],
  "application/json": [".json"],
  "application/yaml": [".yaml", ".yml"],
  "application/zip": [".zip"],
  "application/gzip": [".gz"],
  "application/x-tar": [".tar"],
  "application/x-7z-compressed": [".7z"],
  "application/vnd.rar": [".rar"],
  "application/msword": [".doc"],
  "application/vnd.ms-excel": [".xls"],
  "application/vnd.ms-powerpoint": [".ppt"],
  [`${OFFICE}.wordprocessingml.document`]: [".docx"],
  [`${OFFICE}.spreadsheetml.sheet`]: [".xlsx"],
  [`${OFFICE}.presentationml.presentation`]: [".pptx"],
  "text/plain": [".txt", ".log"],
  "text/markdown": [".md"],
  "text/csv": [".csv"],
  "text/html": [".html", ".htm"],
  "text/xml": [".xml"],
  "application/xml": [".xml"],
  "text/css": [".css"],
  "text/javascript": [".js"],
};

/** Types that name only a container, and the types that a name or header may narrow each to. */
const CONTAINER_SUBTYPES: Record<string, RegExp> = {
  "application/zip": /openxmlformats|opendocument|\+zip$|java-archive|package-archive/,
  "application/x-cfb": /msword|ms-excel|ms-powerpoint/,
  "application/xml": /^image\/svg\+xml$/,
  "video/mp4": /^audio\/(mp4|m4a|x-m4a)$/,
  "video/webm": /^audio\/webm$/,
};

export interface MimeHints {
  buffer?: Uint8Array;
  /** A path, a file name or a URL. */
  filePath?: string;
  headerMime?: string | null;
}

/** Returns `mime` in lower case and without parameters. */
export function normalizeMime(mime: string | null | undefined): string | undefined {
  const type = trimToUndefined(trimToUndefined(mime)?.split(";")[0])?.toLowerCase();
  return type === "image/apng" ? "image/png" : type;
}

/** Whether `source` starts with `http://` or `https://`. */
export function isHttpUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

/** Returns the lower-case extension of a path or URL, with its dot, or `""`. */
export function getExtension(source = ""): string {
  return posix.extname((isHttpUrl(source) && URL.parse(source)?.pathname) || source).toLowerCase();
}

/** Returns the extension for a MIME type, with its dot, or `undefined` for an unknown type. */
export function extensionForMime(mime: string | null | undefined): string | undefined {
  return getOwnProperty(EXTENSIONS, normalizeMime(mime) ?? "")?.[0];
}

/** Returns the MIME type for the extension of a path or URL. */
export function getMimeFromName(source: string | undefined): string | undefined {
  const extension = getExtension(source ?? undefined);
  return Object.keys(EXTENSIONS).find((type) => EXTENSIONS[type]?.includes(extension));
}

async function sniffMime(bytes: Uint8Array): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import("file-type");
  // It throws for some truncated files, which are then detected by name.
  const found = await fileTypeFromBuffer(bytes.subarray(0, SNIFF_BYTES)).catch(() => undefined);
  return normalizeMime(found?.mime);
}

/** Detects a MIME type from the file signature, else the extension, else the header. */
export async function detectMime(input: MimeHints | Uint8Array): Promise<string | undefined> {
  const { buffer, filePath, headerMime }: MimeHints = input instanceof Uint8Array ? { buffer: input } : input;
  const hints = [getMimeFromName(filePath), normalizeMime(headerMime)];
  const type = (buffer && (await sniffMime(buffer))) ?? hints[0] ?? hints[1];
  return type && (hints.find((hint) => hint && getOwnProperty(CONTAINER_SUBTYPES, type)?.test(hint)) ?? type);
}

/** The kind of a MIME type. Text and application types are documents. */
export function mediaKindFromMime(mime?: string | null): MediaKind | undefined {
  const family = /^(image|audio|video|text|application)\//.exec(mime ?? "")?.[1];
  return family === "text" || family === "application" ? "document" : (family as MediaKind | undefined);
}

/** Whether a chat app can play it as a voice note, by type or name. It reads no file. */
export function isVoiceCompatibleAudio(
  audio: string | { contentType?: string | null; fileName?: string | null },
): boolean {
  const { contentType, fileName } = typeof audio === "string" ? { fileName: audio, contentType: null } : audio;
  return (
    /^audio\/(ogg|opus|mpeg|mp3|mp4|m4a|x-m4a)$/.test(normalizeMime(contentType) ?? "") ||
    /^\.(ogg|oga|opus|mp3|m4a)$/.test(getExtension(trimToUndefined(fileName)))
  );
}
