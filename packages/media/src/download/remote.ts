import { computeBackoff, sleep } from "@oc/core";
import { validateMaxBytes } from "../errors.ts";
import { type GuardDeps, guardedFetch } from "../guard/fetch.ts";
import { detectMime, extensionForMime, getExtension, SNIFF_BYTES } from "../mime.ts";
import type { FetchedMedia, FetchMediaOptions } from "../types.ts";
import { type Body, type BodyDeps, createMaxBytesError, openBody, withIdleTimeout } from "./body.ts";
import { isTransientError, toFetchError } from "./failure.ts";

export type DownloadDeps = GuardDeps & BodyDeps;
type Consume<T> = (body: Body) => Promise<T>;

async function downloadOnce<T>(deps: DownloadDeps, options: FetchMediaOptions, consume: Consume<T>): Promise<T> {
  const controller = new AbortController();
  const request = { ...options, init: options.requestInit, policy: options.ssrfPolicy, signal: controller.signal };
  const timeout = { readIdleTimeoutMs: options.responseHeaderTimeoutMs ?? options.readIdleTimeoutMs };
  const { response, finalUrl, release } = await withIdleTimeout(deps.clock, timeout, guardedFetch(request, deps)).catch(
    (error) => {
      controller.abort();
      throw toFetchError(options.url, error);
    },
  );
  try {
    return await consume(await openBody(deps, response, finalUrl, options));
  } finally {
    await release();
  }
}

/** Downloads with the SSRF guard, size limit, timeouts and retries. Every remote file goes through this function. */
export async function downloadWithRetry<T>(
  deps: DownloadDeps,
  options: FetchMediaOptions,
  consume: Consume<T>,
): Promise<T> {
  validateMaxBytes(options.maxBytes ?? 0);
  const { attempts = 3, minDelayMs = 300, maxDelayMs = 30_000 } = options.retry ?? { attempts: 1 };
  for (let attempt = 1; ; attempt++) {
    try {
      return await downloadOnce(deps, options, consume);
    } catch (error) {
      if (!(attempt < attempts && isTransientError(error))) throw error;
    }
    const signal = AbortSignal.any([deps.closing, options.requestInit?.signal].filter((s) => !!s));
    await sleep(deps.clock, computeBackoff({ initialMs: minDelayMs, maxMs: maxDelayMs }, attempt), signal).catch(
      (error) => {
        throw toFetchError(options.url, error);
      },
    );
  }
}

/** Downloads into memory. `getMaxBytes` lowers the limit once the file's type is known. */
export function readRemote(
  deps: DownloadDeps,
  options: FetchMediaOptions,
  getMaxBytes?: (contentType: string | undefined) => number,
): Promise<FetchedMedia> {
  return downloadWithRetry(deps, options, async ({ chunks, mimeHints, fileName }) => {
    const received: Uint8Array[] = [];
    let size = 0;
    let maxBytes: number | undefined;
    for await (const chunk of chunks) {
      received.push(chunk);
      size += chunk.byteLength;
      if (!getMaxBytes || size < SNIFF_BYTES) continue;
      maxBytes ??= getMaxBytes(await detectMime({ ...mimeHints, buffer: Buffer.concat(received) }));
      if (size > maxBytes) throw createMaxBytesError(options.url, maxBytes);
    }
    const buffer = Buffer.concat(received);
    const contentType = await detectMime({ ...mimeHints, buffer });
    const missingExtension = getExtension(fileName) ? "" : (extensionForMime(contentType) ?? "");
    return { buffer, contentType, fileName: fileName && fileName + missingExtension };
  });
}
