// Limits, names and access options of attachments.
import { readFile } from "node:fs/promises";
import { basename, extname, isAbsolute, resolve } from "node:path";
import { omitUndefined } from "@oc/core";
import { detectMime, type LoadOptions } from "@oc/media";
import { normalizeUniqueStringEntries } from "../util/strings.ts";

const MEBIBYTE = 1024 * 1024;
export const MAX_IMAGE_BYTES = 6 * MEBIBYTE;

export function maxBytesForKind(kind: string): number {
  if (kind === "image") return MAX_IMAGE_BYTES;
  return (kind === "audio" || kind === "video" ? 16 : 100) * MEBIBYTE;
}

export interface OutboundLoadParams extends Omit<LoadOptions, "localRoots"> {
  mediaLocalRoots?: LoadOptions["localRoots"];
  mediaReadFile?: LoadOptions["readFile"];
  mediaAccess?: Pick<LoadOptions, "localRoots" | "readFile" | "workspaceDir">;
  proxyUrl?: string;
}

/** Converts an outbound adapter's media fields to the options of `loadWebMedia`. */
export function buildOutboundMediaLoadOptions({
  mediaAccess,
  mediaLocalRoots,
  mediaReadFile,
  proxyUrl,
  ...options
}: OutboundLoadParams = {}): LoadOptions {
  return omitUndefined({
    ...options,
    localRoots: mediaAccess?.localRoots ?? mediaLocalRoots,
    readFile: mediaAccess?.readFile ?? mediaReadFile ?? options.readFile,
    workspaceDir: mediaAccess?.workspaceDir ?? options.workspaceDir,
    getProxyUrl: proxyUrl ? () => proxyUrl : undefined,
  });
}

export function getFileExtension(pathOrUrl?: string | null): string | undefined {
  const path = /^https?:/i.test(pathOrUrl ?? "") ? URL.parse(pathOrUrl ?? "")?.pathname : pathOrUrl;
  return extname(path ?? "").toLowerCase() || undefined;
}

/** Removes the `---<uuid>` that the media store appends to a file name. */
export const extractOriginalFilename = (path: string): string =>
  basename(path).replace(/---[\da-f-]{36}(?=\.[^.]*$|$)/i, "");

/** Returns `base64` with standard padding and no whitespace, or `undefined` if it is empty or invalid. */
export function canonicalizeBase64(base64: string): string | undefined {
  try {
    return Uint8Array.fromBase64(base64).toBase64() || undefined;
  } catch {
    return undefined;
  }
}

export const estimateBase64DecodedBytes = (base64: string): number =>
  Buffer.byteLength(base64.replace(/\s/g, ""), "base64");

/** An absolute path other than `/`, in which `*` may only be a whole segment. */
export const isValidInboundPathRootPattern = (pattern: string): boolean =>
  isAbsolute(pattern) &&
  resolve(pattern) !== "/" &&
  pattern.split("/").every((segment) => segment === "*" || !segment.includes("*"));

export const mergeInboundPathRoots = (...lists: (string[] | undefined)[]): string[] =>
  normalizeUniqueStringEntries(lists.flatMap((list) => list ?? [])).filter(isValidInboundPathRootPattern);

export function isInboundPathAllowed({
  filePath,
  roots,
  fallbackRoots,
}: {
  filePath: string;
  roots: string[];
  fallbackRoots?: string[];
}): boolean {
  const segments = resolve(filePath).split("/");
  const containsPath = (root: string): boolean =>
    resolve(root)
      .split("/")
      .every((segment, index) => segment === segments[index] || (segment === "*" && index < segments.length));
  return isAbsolute(filePath) && mergeInboundPathRoots(roots.length > 0 ? roots : fallbackRoots).some(containsPath);
}

/** Returns a tool result with the image at `path`. */
export async function imageResultFromFile({
  path,
  extraText,
  details,
}: {
  path: string;
  extraText?: string;
  details?: object;
}): Promise<object> {
  const buffer = await readFile(path);
  const image = {
    type: "image",
    data: buffer.toString("base64"),
    mimeType: await detectMime({ buffer, filePath: path }),
  };
  return { content: [...(extraText ? [{ type: "text", text: extraText }] : []), image], details: { path, ...details } };
}
