import type { Config } from "@oc/config";
import { findFirstPositive, getOwnProperty } from "@oc/core";
import { extensionForMime, normalizeMime } from "@oc/media";
import { type Asset, findNearestShape } from "@oc/media-generation";
import { resolveProviderOperationTimeoutMs } from "../http/requests.ts";
import { assertOkOrThrowProviderError, responseWithRelease } from "../http/response-body.ts";
import { createOriginPolicy, DEFAULT_TIMEOUT_MS, type GuardedFetch } from "../providers/requests.ts";
import { readProviderBinaryResponse } from "../providers/responses.ts";

const MIB = 1024 * 1024;

export interface Download {
  url: string;
  init?: RequestInit;
  provider: string;
  requestFailedMessage: string;
  /** Default: the time until `deadline`, else 60,000. */
  timeoutMs?: number | (() => number);
  deadline?: Parameters<typeof resolveProviderOperationTimeoutMs>[0]["deadline"];
  signal?: AbortSignal;
}

export interface VideoDownload extends Download {
  maxBytes?: number;
  index?: number;
  metadata?: Record<string, unknown>;
}

/** Returns `agents.defaults.mediaMaxMb` in bytes, else 6 MiB for an image and 16 MiB for audio and video. */
export const resolveGeneratedMediaMaxBytes = (cfg: Config | undefined, kind: string): number =>
  Math.floor((findFirstPositive(cfg?.agents?.defaults?.mediaMaxMb) ?? (kind === "image" ? 6 : 16)) * MIB);

export function resolveClosestSize(params: {
  requestedSize?: string;
  requestedAspectRatio?: string;
  supportedSizes?: readonly string[];
}): string | undefined {
  const { requestedSize, requestedAspectRatio, supportedSizes = [] } = params;
  const shape = requestedSize ?? requestedAspectRatio;
  if (!shape || supportedSizes.length === 0) return requestedSize;
  return findNearestShape(shape, supportedSizes, { byArea: Boolean(requestedSize) });
}

export const toImageDataUrl = (image: { buffer: Buffer; mimeType?: string; defaultMimeType?: string }): string =>
  `data:${image.mimeType ?? image.defaultMimeType ?? "image/png"};base64,${image.buffer.toString("base64")}`;

/** Requests a generated file. Its URL may be private only at the origin of the provider's configured `baseUrl`. */
export async function fetchDownload(guardedFetch: GuardedFetch, config: Config, download: Download): Promise<Response> {
  const { url, init, signal, requestFailedMessage: label, deadline = { label } } = download;
  const policy = createOriginPolicy(getOwnProperty(config.models?.providers, download.provider)?.baseUrl);
  const timeoutMs =
    (typeof download.timeoutMs === "function" ? download.timeoutMs() : download.timeoutMs) ??
    resolveProviderOperationTimeoutMs({ deadline, defaultTimeoutMs: deadline.timeoutMs ?? DEFAULT_TIMEOUT_MS });
  const result = await guardedFetch({ url, init, policy, timeoutMs, signal });
  const response = responseWithRelease(result.response, result.release);
  await assertOkOrThrowProviderError(response, label);
  return response;
}

export async function readVideo(response: Response, config: Config, download: VideoDownload): Promise<Asset> {
  const {
    requestFailedMessage,
    metadata,
    index = 0,
    maxBytes = resolveGeneratedMediaMaxBytes(config, "video"),
  } = download;
  const type = normalizeMime(response.headers.get("content-type") ?? undefined) ?? "";
  const mimeType = type.startsWith("video/") ? type : "video/mp4";
  const buffer = await readProviderBinaryResponse(response, requestFailedMessage, "video", { maxBytes });
  return { buffer, mimeType, fileName: `video-${index + 1}${extensionForMime(mimeType) ?? ".mp4"}`, metadata };
}
