import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Env, resolveStateDir, systemClock } from "@oc/core";
import { openBody } from "./download/body.ts";
import { downloadWithRetry, readRemote } from "./download/remote.ts";
import { createInvalidInputError, createTooLargeError, validateMaxBytes } from "./errors.ts";
import { checkUrl, type GuardDeps, guardedFetch } from "./guard/fetch.ts";
import { getImageMetadata, resizeToJpeg } from "./image/codec.ts";
import { detectMime, isVoiceCompatibleAudio, MIB, mediaKindFromMime } from "./mime.ts";
import { renderQrPngBase64, renderQrPngDataUrl, renderQrTerminal, writeQrPngTempFile } from "./qr.ts";
import { resolveMediaDirectory, saveBody } from "./store.ts";
import type { ChannelMedia, GuardedRequest, GuardedResponse, LoadedMedia, LoadOptions } from "./types.ts";

const helpers = {
  detectMime,
  mediaKindFromMime,
  isVoiceCompatibleAudio,
  getImageMetadata,
  resizeToJpeg,
  renderQrPngBase64,
  renderQrPngDataUrl,
  writeQrPngTempFile,
  renderQrTerminal,
};

export interface MediaDeps extends Omit<GuardDeps, "closing"> {
  stateDir?: string;
  env?: Env;
}

/** `api.runtime.media`. */
export type PluginMedia = typeof helpers & {
  /** Loads a URL through the guard, or a file inside `localRoots`. An oversized image is re-encoded to fit `maxBytes`. */
  loadWebMedia(
    source: string,
    options?: number | LoadOptions,
    access?: Pick<LoadOptions, "ssrfPolicy" | "localRoots">,
  ): Promise<LoadedMedia>;
};

export interface Media extends ChannelMedia, Pick<PluginMedia, "loadWebMedia"> {
  /** A `fetch` that rejects private addresses with `URL_BLOCKED`. Call `release` when done with the response. */
  guardedFetch(request: GuardedRequest): Promise<GuardedResponse>;
  /** Rejects as `guardedFetch` would, without sending a request. Returns the host's addresses. */
  checkUrl(request: GuardedRequest): Promise<string[]>;
  /** Returns the host's private temporary directory, creating it if necessary. It is a default local root. */
  tempDir(): string;
  /** Deletes the saved media last modified before the epoch time `modifiedBefore`, and returns their count. */
  deleteExpired(modifiedBefore: number): Promise<number>;
  forPlugin(): PluginMedia;
  /** Aborts the downloads in progress, and waits until their partial files are deleted. */
  close(): Promise<void>;
}

/** Creates the media service. `stateDir` defaults to `OPENCLAW_STATE_DIR`, else `~/.oc`. */
export function createMedia(options: MediaDeps = {}): Media {
  const { env = process.env, clock = systemClock, stateDir = resolveStateDir(env) } = options;
  const closing = new AbortController();
  process.getBuiltinModule("node:events").setMaxListeners(0, closing.signal);
  const deps = { ...options, env, clock, stateDir, closing: closing.signal };
  const mediaDir = join(stateDir, "media");
  const saving = new Set<Promise<unknown>>();

  const saveTracked: typeof saveBody = (...args) => {
    const saved = saveBody(...args);
    saving.add(saved);
    return saved.finally(() => saving.delete(saved));
  };

  const loadWebMedia: Media["loadWebMedia"] = async (source, optionsOrMaxBytes, access) => {
    const load = await import("./load.ts");
    return load.loadWebMedia(
      deps,
      source,
      typeof optionsOrMaxBytes === "object" && optionsOrMaxBytes
        ? optionsOrMaxBytes
        : { ...access, maxBytes: optionsOrMaxBytes },
    );
  };

  return {
    loadWebMedia,
    guardedFetch: (request) => guardedFetch(request, deps),
    checkUrl: (request) => checkUrl(request, deps),
    readRemoteMediaBuffer: (request) => readRemote(deps, request),

    async saveRemoteMedia(request) {
      const directory = resolveMediaDirectory(mediaDir, request.subdir);
      return downloadWithRetry(deps, request, (body) => saveTracked(directory, body, request));
    },

    async saveResponseMedia(response, request = {}) {
      try {
        const url = request.sourceUrl || response.url || "the response";
        return await saveTracked(
          resolveMediaDirectory(mediaDir, request.subdir),
          await openBody(deps, response, url, request),
          request,
        );
      } catch (error) {
        response.body?.cancel().catch(() => {});
        throw error;
      }
    },

    async saveMediaBuffer(buffer, headerMime, subdir, maxBytes = 5 * MIB, originalFilename = undefined) {
      if (!(buffer instanceof Uint8Array))
        throw createInvalidInputError("saveMediaBuffer needs a Buffer or a Uint8Array");
      if (buffer.byteLength > validateMaxBytes(maxBytes)) throw createTooLargeError("The media", maxBytes);
      return saveTracked(
        resolveMediaDirectory(mediaDir, subdir),
        { chunks: [buffer], mimeHints: { headerMime } },
        { originalFilename },
      );
    },

    tempDir() {
      const directory = join(stateDir, "tmp");
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      return directory;
    },

    deleteExpired: async (modifiedBefore) =>
      (await import("./delete-expired.ts")).deleteExpiredFiles(mediaDir, modifiedBefore),

    forPlugin: () => ({ ...helpers, loadWebMedia }),

    async close() {
      closing.abort(new Error("The host is closed"));
      await Promise.allSettled(saving);
    },
  };
}
