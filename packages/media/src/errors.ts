import { OcError } from "@oc/core";

export type MediaErrorCode =
  | "MEDIA_INVALID_INPUT"
  | "MEDIA_TOO_LARGE"
  | "URL_BLOCKED"
  | "FETCH_TIMEOUT"
  | "TOO_MANY_REDIRECTS"
  | "IMAGE_UNREADABLE"
  | "IMAGE_TOO_MANY_PIXELS"
  | "IMAGE_PROCESSOR_UNAVAILABLE";

/** Invalid or oversized media, a blocked or timed-out request, or an image that cannot be processed, by `code`. */
export class MediaError extends OcError<MediaErrorCode> {
  override name = "MediaError";
}

export type MediaFetchErrorCode = "http_error" | "max_bytes" | "fetch_failed";

/** A failed download: `http_error` for an error status, `max_bytes` for an oversized body, else `fetch_failed`. */
export class MediaFetchError extends OcError<MediaFetchErrorCode> {
  override name = "MediaFetchError";
  /** Set for `http_error`. */
  readonly status: number | undefined;

  constructor(code: MediaFetchErrorCode, message: string, options?: ErrorOptions & { status?: number }) {
    super(code, message, options);
    this.status = options?.status;
  }
}

export type LocalMediaAccessErrorCode =
  | "path-not-allowed"
  | "not-found"
  | "not-file"
  | "invalid-path"
  | "invalid-file-url"
  | "invalid-root"
  | "unsafe-bypass";

/** A local path that is invalid, is not an existing file, or is outside `localRoots`, by `code`. */
export class LocalMediaAccessError extends OcError<LocalMediaAccessErrorCode> {
  override name = "LocalMediaAccessError";
}

export function createInvalidInputError(message: string, options?: ErrorOptions): MediaError {
  return new MediaError("MEDIA_INVALID_INPUT", message, options);
}

export function createTooLargeError(subject: string, maxBytes: number): MediaError {
  return new MediaError("MEDIA_TOO_LARGE", formatLimitMessage(subject, maxBytes));
}

export function formatLimitMessage(subject: string, maxBytes: number): string {
  return `${subject} exceeds the limit of ${maxBytes} bytes. Use a smaller file, or raise maxBytes`;
}

/** Returns a valid `maxBytes`. NaN is rejected, since it would compare as no limit. */
export function validateMaxBytes(maxBytes: unknown): number {
  if (typeof maxBytes === "number" && maxBytes >= 0) return maxBytes;
  throw createInvalidInputError("maxBytes must be a number that is not negative");
}
