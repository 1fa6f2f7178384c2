export type MediaKind = "image" | "audio" | "video" | "document";

/** The exceptions to the rule that only public addresses are fetched. */
export interface SsrfPolicy {
  allowPrivateNetwork?: boolean;
  dangerouslyAllowPrivateNetwork?: boolean;
  /** These hosts may be private. */
  allowedHostnames?: readonly string[];
  /** These exact schemes, hosts and ports may be private. */
  allowedOrigins?: readonly string[];
  /** Names or `*.suffix` patterns. If it is not empty, every other host is blocked. */
  hostnameAllowlist?: readonly string[];
  /** Names or `*.suffix` patterns that are blocked, whatever the other fields allow. */
  blockedHostnames?: readonly string[];
}

/** Shaped like `lookup` of `node:dns/promises`. */
export type LookupFn = (
  hostname: string,
  options: { all: true },
) => Promise<readonly { address: string }[] | { address: string }>;

/** It must forward all of `init`, which contains manual redirect mode and the connection to the checked address. */
export type FetchImpl = (url: string, init: RequestInit) => Promise<Response>;

export interface GuardedRequest {
  url: string;
  init?: RequestInit;
  policy?: SsrfPolicy;
  /** For the whole exchange, until `release`. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Default 3. */
  maxRedirects?: number;
  /** Blocks `http`, also in a redirect. */
  requireHttps?: boolean;
  /** Retains the body in a 307 or 308 redirect to another origin. Credentials are still removed. */
  allowCrossOriginUnsafeRedirectReplay?: boolean;
  /** The hosts, or `*.suffix` patterns, that still get `Authorization` in an `https` redirect to another origin. */
  retainAuthorizationRedirectHostnameAllowlist?: readonly string[];
  /** Called directly before each request, redirects included. Throw to prevent that request. */
  beforeRequest?(): void;
  /** Returns the HTTP proxy for one request, or `undefined` for a direct connection. The proxy resolves the host name. */
  getProxyUrl?(url: URL): string | undefined;
  fetchImpl?: FetchImpl;
  lookupFn?: LookupFn;
}

export interface GuardedResponse {
  response: Response;
  finalUrl: string;
  /** Closes the connection. Call it once the body is read or no longer needed. */
  release(): Promise<void>;
}

export interface BodyOptions {
  /** Inclusive. Default 100 MiB. */
  maxBytes?: number;
  /** Names the file if the response does not. */
  filePathHint?: string;
  /** The longest wait for the next data. Default 60 s. */
  readIdleTimeoutMs?: number;
  /** Replaces a missing or generic `Content-Type`. */
  fallbackContentType?: string;
}

export interface FetchMediaOptions
  extends BodyOptions,
    Pick<
      GuardedRequest,
      "url" | "timeoutMs" | "maxRedirects" | "beforeRequest" | "getProxyUrl" | "fetchImpl" | "lookupFn"
    > {
  /** The longest wait for the response's headers. Default: `readIdleTimeoutMs`. */
  responseHeaderTimeoutMs?: number;
  requestInit?: RequestInit;
  ssrfPolicy?: SsrfPolicy;
  /** Retries 408, 5xx and transient network errors. Without it there is one attempt. */
  retry?: { attempts?: number; minDelayMs?: number; maxDelayMs?: number };
}

export interface SaveOptions {
  /** Under `<stateDir>/media`. Default `inbound`. */
  subdir?: string;
  originalFilename?: string;
}

export interface FetchedMedia {
  buffer: Buffer;
  contentType?: string;
  fileName?: string;
}

export interface SavedMedia {
  id: string;
  path: string;
  size: number;
  contentType?: string;
  fileName?: string;
}

export interface LocalAccess {
  /** Replaces the default roots. `"any"` needs your own `readFile`. */
  localRoots?: readonly string[] | "any";
  /** The directory against which a relative path is resolved. */
  workspaceDir?: string;
  readFile?(path: string): Promise<Buffer>;
}

export interface LoadOptions
  extends LocalAccess,
    Pick<
      FetchMediaOptions,
      "ssrfPolicy" | "getProxyUrl" | "fetchImpl" | "lookupFn" | "requestInit" | "readIdleTimeoutMs"
    > {
  /** Default 6 MiB for an image, 16 MiB for audio and video, else 100 MiB. */
  maxBytes?: number;
  /** Default `true`: an oversized image is re-encoded to fit. */
  optimizeImages?: boolean;
}

export interface LoadedMedia extends FetchedMedia {
  kind?: MediaKind;
}

/** `api.runtime.channel.media`. */
export interface ChannelMedia {
  /** Downloads into memory, blocking private addresses. Rejects with `http_error`, `max_bytes` or `fetch_failed`. */
  readRemoteMediaBuffer(options: FetchMediaOptions): Promise<FetchedMedia>;
  /** Like `readRemoteMediaBuffer`, but streams into `<stateDir>/media/<subdir>`. */
  saveRemoteMedia(options: FetchMediaOptions & SaveOptions): Promise<SavedMedia>;
  /** Saves the body of a response that the caller fetched, so no SSRF guard applies. */
  saveResponseMedia(
    response: Response,
    options?: BodyOptions & SaveOptions & { sourceUrl?: string },
  ): Promise<SavedMedia>;
  /** Saves bytes. `maxBytes` defaults to 5 MiB; a larger buffer rejects with `MEDIA_TOO_LARGE`. */
  saveMediaBuffer(
    buffer: Uint8Array,
    contentType?: string,
    subdir?: string,
    maxBytes?: number,
    originalFilename?: string,
  ): Promise<SavedMedia>;
}
