import { basename, join, parse } from "node:path";
import { assertResolved, type Config } from "@oc/config";
import { errorCode, OcError, resolveUserPath } from "@oc/core";
import { detectMime, type FetchedMedia, isHttpUrl, MediaFetchError, normalizeMime, resizeToJpeg } from "@oc/media";
import type { Deps } from "./deps.ts";
import type { FileRequest, MediaCall } from "./types.ts";

export const MIB = 1024 * 1024;
/** The error code for a file that makes an entry skip instead of fail. */
export const FILE_UNUSABLE_CODE = "UNDERSTANDING_FILE_UNUSABLE";

type Bytes = Pick<MediaCall, "buffer" | "fileName" | "mime">;

export interface SizeLimits {
  minBytes: number;
  maxBytes: number;
}

const loadFs = () => process.getBuiltinModule("node:fs/promises");
const createUnusableFileError = (reason: string): OcError => new OcError(FILE_UNUSABLE_CODE, `The file ${reason}`);

function checkSize(size: number, { minBytes, maxBytes }: SizeLimits): void {
  if (size > maxBytes) throw createUnusableFileError(`is too large: ${size} bytes, and maxBytes is ${maxBytes}`);
  if (size < minBytes) throw createUnusableFileError(`is too small: ${size} bytes`);
}

/** The caller's file, on disk or at a URL. Its size is checked before it is read, and a URL is fetched once. */
export class Attachment {
  /** The MIME type that the caller passed, unless it is `application/octet-stream`. */
  readonly declaredMime: string | undefined;
  readonly #deps: Deps;
  readonly #cfg: Config;
  readonly #source: string;
  #fetched: FetchedMedia | undefined;

  constructor(deps: Deps, cfg: Config, { filePath, mime, workspaceDir }: FileRequest) {
    if (typeof filePath !== "string")
      throw new OcError("UNDERSTANDING_INVALID_INPUT", "filePath must be a path or a URL");
    this.declaredMime = normalizeMime(mime) === "application/octet-stream" ? undefined : normalizeMime(mime);
    this.#deps = deps;
    this.#cfg = cfg;
    this.#source = isHttpUrl(filePath) ? filePath : resolveUserPath(filePath, deps.env ?? process.env, workspaceDir);
  }

  /** Detects the MIME type from the first bytes, then from the name. */
  async sniff(): Promise<string | undefined> {
    const filePath = this.#source;
    if (isHttpUrl(filePath)) return (await this.#fetchOnce(100 * MIB)).contentType;
    if ((await this.#readSize()) === undefined) return detectMime({ filePath });
    await using file = await loadFs().open(filePath);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(MIB));
    return detectMime({ buffer: buffer.subarray(0, bytesRead), filePath });
  }

  async read(limits: SizeLimits): Promise<Bytes> {
    const file = isHttpUrl(this.#source) ? await this.#fetchOnce(limits.maxBytes) : await this.#readFile(limits);
    const { buffer, fileName = "attachment" } = file;
    checkSize(buffer.length, limits);
    const headerMime = this.declaredMime ?? file.contentType;
    return { buffer, fileName, mime: await detectMime({ buffer, filePath: fileName, headerMime }) };
  }

  /** Reads the file, converting HEIC, which models do not accept, to JPEG. */
  async readImage(limits: SizeLimits): Promise<Bytes> {
    const image = await this.read(limits);
    if (!/^image\/hei[cf]/.test(image.mime ?? "")) return image;
    const buffer = await resizeToJpeg(image.buffer, { maxSide: 4096 });
    return { buffer, fileName: `${parse(image.fileName).name}.jpg`, mime: "image/jpeg" };
  }

  /** Calls `use` with an absolute path: the file's, or that of a temporary copy of the download. */
  async withPath<T>(limits: SizeLimits, use: (path: string) => Promise<T>): Promise<T> {
    if (!isHttpUrl(this.#source)) return this.#checkFile(limits).then(() => use(this.#source));
    const { buffer, fileName } = await this.read(limits);
    await using directory = await loadFs().mkdtempDisposable(join(this.#deps.media.tempDir(), "attachment-"));
    const path = join(directory.path, `attachment${/\.\w{1,16}$/.exec(fileName)?.[0] ?? ""}`);
    await loadFs().writeFile(path, buffer);
    return await use(path);
  }

  async #readSize(): Promise<number | undefined> {
    const stats = await loadFs()
      .stat(this.#source)
      .catch(() => undefined);
    return stats?.isFile() ? stats.size : undefined;
  }

  async #checkFile(limits: SizeLimits): Promise<void> {
    const size = await this.#readSize();
    if (size === undefined) throw createUnusableFileError(`${this.#source} is missing`);
    checkSize(size, limits);
  }

  async #readFile(limits: SizeLimits): Promise<FetchedMedia> {
    await this.#checkFile(limits);
    return { buffer: await loadFs().readFile(this.#source), fileName: basename(this.#source) };
  }

  async #fetchOnce(maxBytes: number): Promise<FetchedMedia> {
    assertResolved(this.#cfg, "tools.web.fetch.ssrfPolicy");
    const request = {
      url: this.#source,
      maxBytes,
      ssrfPolicy: this.#cfg.tools?.web?.fetch?.ssrfPolicy,
      timeoutMs: 120_000,
    };
    this.#fetched ??= await this.#deps.media.readRemoteMediaBuffer(request).catch((error) => {
      if (errorCode(error) === "max_bytes") throw createUnusableFileError(`is too large: maxBytes is ${maxBytes}`);
      throw error instanceof MediaFetchError && error.status === 404
        ? createUnusableFileError("is missing: HTTP 404")
        : error;
    });
    return this.#fetched;
  }
}
