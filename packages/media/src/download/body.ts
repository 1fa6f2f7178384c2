import { win32 } from "node:path";
import { type Clock, raceWithSignal, redactUrls, trimToUndefined, withTimeout } from "@oc/core";
import { formatLimitMessage, MediaError, MediaFetchError, validateMaxBytes } from "../errors.ts";
import { getMimeFromName, isHttpUrl, MIB, type MimeHints, normalizeMime } from "../mime.ts";
import type { BodyOptions } from "../types.ts";
import { toFetchError } from "./failure.ts";

export const MAX_DOWNLOAD_BYTES = 100 * MIB;

/** A response that has been accepted and not yet read. */
export interface Body {
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  fileName?: string;
  mimeHints: MimeHints;
}

export interface BodyDeps {
  clock: Clock;
  closing: AbortSignal;
}

export function withIdleTimeout<T>(clock: Clock, { readIdleTimeoutMs }: BodyOptions, work: Promise<T>): Promise<T> {
  const idleMs = readIdleTimeoutMs || 60_000;
  return withTimeout(
    clock,
    idleMs,
    work,
    () => new MediaError("FETCH_TIMEOUT", `The download stalled: no data for ${idleMs} ms`),
  );
}

export function createMaxBytesError(url: string, maxBytes: number): MediaFetchError {
  return new MediaFetchError("max_bytes", formatLimitMessage(redactUrls(url), maxBytes));
}

/** Returns the last segment of a POSIX path, a Windows path or a URL's path, without control characters. */
export function getBaseName(source = ""): string | undefined {
  const urlPath = isHttpUrl(source) ? URL.parse(source)?.pathname : undefined;
  const path = urlPath ? process.getBuiltinModule("node:querystring").unescape(urlPath) : source;
  const name = trimToUndefined(win32.basename(path).replace(/\p{Cc}/gu, ""));
  return name === "." || name === ".." ? undefined : name;
}

async function parseDispositionFileName(disposition: string | null): Promise<string | undefined> {
  if (!disposition) return undefined;
  const { parse } = await import("content-disposition");
  // `Headers` decodes bytes as Latin-1, but many servers send UTF-8. Latin-1 text is almost never valid UTF-8.
  const bytes = Buffer.from(disposition, "latin1");
  return getBaseName(
    parse(process.getBuiltinModule("node:buffer").isUtf8(bytes) ? bytes.toString() : disposition).parameters.filename,
  );
}

async function* readChunks(
  deps: BodyDeps,
  response: Response,
  url: string,
  options: BodyOptions,
  maxBytes: number,
): AsyncGenerator<Uint8Array> {
  const reader = response.body?.getReader();
  if (!reader) return;
  try {
    for (let size = 0; ;) {
      const { done, value } = await withIdleTimeout(deps.clock, options, raceWithSignal(reader.read(), deps.closing));
      if (done) return;
      size += value.byteLength;
      if (size > maxBytes) throw createMaxBytesError(url, maxBytes);
      yield value;
    }
  } catch (error) {
    throw toFetchError(url, error);
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Rejects an error status or a declared length over `maxBytes`. `chunks` throws at that size or at the idle timeout. */
export async function openBody(deps: BodyDeps, response: Response, url: string, options: BodyOptions): Promise<Body> {
  const { status, headers } = response;
  const maxBytes = validateMaxBytes(options.maxBytes ?? MAX_DOWNLOAD_BYTES);
  if (!response.ok)
    throw new MediaFetchError("http_error", `Cannot fetch ${redactUrls(url)} (HTTP ${status})`, { status });
  if (Number(headers.get("content-length")) > maxBytes) throw createMaxBytesError(url, maxBytes);

  const names = [
    await parseDispositionFileName(headers.get("content-disposition")),
    getBaseName(options.filePathHint),
    isHttpUrl(url) ? getBaseName(url) : undefined,
  ];
  const header = normalizeMime(headers.get("content-type"));
  const isGeneric = !header || header.endsWith("/octet-stream");
  return {
    chunks: readChunks(deps, response, url, options, maxBytes),
    fileName: names.find(Boolean),
    mimeHints: {
      filePath: names.find(getMimeFromName),
      headerMime: (isGeneric && options.fallbackContentType) || header,
    },
  };
}
