// Stores an outgoing attachment under a secret URL, for a platform that downloads attachments itself.
import { omitUndefined } from "@oc/core";
import type { LoadedMedia } from "@oc/media";
import type { PluginRuntime } from "@oc/runtime";
import { sanitizeTempFileName } from "../util/files.ts";
import type { OutboundLoadParams } from "./attachments.ts";

/** As base64, a chunk fits the value limit of a keyed store. */
const CHUNK_BYTES = 36 * 1024;

type Store = ReturnType<PluginRuntime["state"]["openKeyedStore"]>;
type Metadata = {
  routePath: string;
  token: string;
  contentType?: string;
  fileName?: string;
  byteLength: number;
  expiresAt: number;
};
type PrepareParams = OutboundLoadParams &
  Record<"mediaUrl" | "routePath" | "publicBaseUrl", string> & { validateBeforePersist?(media: LoadedMedia): unknown };

const createRandomHex = (byteCount: number): string => crypto.getRandomValues(new Uint8Array(byteCount)).toHex();

const listChunkKeys = (id: string, byteLength: number): string[] =>
  Array.from({ length: Math.ceil(byteLength / CHUNK_BYTES) }, (_, index) => `${id}:${index}`);

/** Entries expire after `ttlMs`. The limits of the two stores bound the total size. */
export function createHostedMediaStore(
  { metadataStore, chunkStore, ttlMs }: { metadataStore: Store; chunkStore: Store; ttlMs: number },
  loadMedia: (url: string, params: OutboundLoadParams) => Promise<LoadedMedia>,
): object {
  const readMetadata = async (id: string) => ((await metadataStore.lookup(id)) as Metadata | undefined) ?? null;

  async function deleteEntry(id: string): Promise<void> {
    const metadata = (await metadataStore.consume(id)) as Metadata | undefined;
    await Promise.all(listChunkKeys(id, metadata?.byteLength ?? 0).map((key) => chunkStore.delete(key)));
  }

  return {
    readMetadata,
    delete: deleteEntry,
    /** The stores remove expired entries themselves. */
    async cleanupExpired(): Promise<void> {},
    async read(id: string) {
      const metadata = await readMetadata(id);
      const chunks = await Promise.all(
        listChunkKeys(id, metadata?.byteLength ?? 0).map((key) => chunkStore.lookup(key)),
      );
      return metadata && chunks.every(Boolean) ? { metadata, buffer: Buffer.from(chunks.join(""), "base64") } : null;
    },
    async prepareUrl({
      mediaUrl,
      routePath,
      publicBaseUrl,
      validateBeforePersist,
      ...params
    }: PrepareParams): Promise<string> {
      const media = await loadMedia(mediaUrl, params);
      await validateBeforePersist?.(media);
      const { buffer, contentType, fileName } = media;
      const id = createRandomHex(12);
      const token = createRandomHex(24);
      try {
        await metadataStore.register(
          id,
          omitUndefined({
            routePath,
            token,
            contentType,
            fileName,
            byteLength: buffer.byteLength,
            expiresAt: Date.now() + ttlMs,
          }),
          { ttlMs },
        );
        for (const [index, key] of listChunkKeys(id, buffer.byteLength).entries())
          await chunkStore.register(key, buffer.toString("base64", index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES), {
            ttlMs,
          });
      } catch (error) {
        await deleteEntry(id);
        throw error;
      }
      return `${publicBaseUrl}${routePath}${id}?token=${token}`;
    },
  };
}

export function buildHostedOutboundMediaResponseHeaders(
  { contentType, fileName, byteLength }: Metadata,
  { fallbackFileName = "attachment.bin" } = {},
): object {
  return {
    "Content-Type": contentType ?? "application/octet-stream",
    "Content-Length": String(byteLength),
    "Content-Disposition": `attachment; filename="${sanitizeTempFileName(fileName ?? fallbackFileName)}"`,
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
  };
}
