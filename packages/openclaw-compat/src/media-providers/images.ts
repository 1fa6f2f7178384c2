import { getOwnProperty, isRecord, OcError, trimToUndefined } from "@oc/core";
import { detectMime, extensionForMime } from "@oc/media";
import type { Asset, GenerationCall, ImageAsset, ImageGenerationProvider, ImageOptions } from "@oc/media-generation";
import { type ProviderRequests, readJsonResult } from "../providers/requests.ts";
import { resolveGeneratedMediaMaxBytes } from "./assets.ts";

const DEFAULT_TIMEOUT_MS = 180_000;

type ImageCall = GenerationCall & ImageOptions;
type AssetOptions = { defaultMimeType?: string; fileNamePrefix?: string };
type ImageRequest = { kind: "json"; body: unknown } | { kind: "multipart"; form: FormData };
type BuildRequest = (params: {
  req: ImageCall;
  inputImages: Asset[];
  model: string;
  count: number;
  mode: "generate" | "edit";
}) => ImageRequest;

export interface CompatibleImageOptions extends Omit<ImageGenerationProvider, "generateImage"> {
  defaultBaseUrl: string;
  /** The key under `models.providers`. Default: `id`. */
  providerConfigKey?: string;
  resolveBaseUrl?(params: { req: ImageCall; providerConfig?: object; defaultBaseUrl: string }): string;
  normalizeModel?(model: string | undefined, fallback: string | undefined): string;
  resolveCount?(params: { req: ImageCall; mode: "generate" | "edit" }): number;
  buildGenerateRequest: BuildRequest;
  buildEditRequest: BuildRequest;
  response?: AssetOptions;
}

export const imageFileExtensionForMimeType = (mimeType?: string, fallback = "png"): string =>
  extensionForMime(mimeType)?.slice(1) ?? fallback;

export const imageSourceUploadFileName = ({ image, index }: { image: Partial<Asset>; index: number }): string =>
  trimToUndefined(image.fileName) ?? `image-${index + 1}.${imageFileExtensionForMimeType(image.mimeType)}`;

/** Returns the size of a JSON response with `count` images of `maxBytes` in base64, and 1 MiB of other fields. */
export const resolveInlineImageJsonResponseMaxBytes = (count: number, maxBytes: number): number =>
  Math.ceil((count * maxBytes * 4) / 3) + 1024 * 1024;

export function parseImageDataUrl(dataUrl: string): { mimeType: string; base64: string } | undefined {
  const [, mimeType, base64] = /^data:(image\/[\w.+-]+);base64,(.+)$/is.exec(dataUrl) ?? [];
  return mimeType && base64 ? { mimeType, base64 } : undefined;
}

export function generatedImageAssetFromBase64(
  params: AssetOptions & { base64?: string; index: number; mimeType?: string; revisedPrompt?: string },
): ImageAsset | undefined {
  const { base64, index, revisedPrompt, fileNamePrefix = "image" } = params;
  if (!base64) return undefined;
  const mimeType = params.mimeType ?? params.defaultMimeType ?? "image/png";
  const fileName = `${fileNamePrefix}-${index + 1}.${imageFileExtensionForMimeType(mimeType)}`;
  return { buffer: Buffer.from(base64, "base64"), mimeType, fileName, ...(revisedPrompt && { revisedPrompt }) };
}

export const generatedImageAssetFromDataUrl = (params: AssetOptions & { dataUrl: string; index: number }) =>
  generatedImageAssetFromBase64({ ...params, ...parseImageDataUrl(params.dataUrl) });

export function generatedImageAssetFromOpenAiCompatibleEntry(
  entry: Record<string, unknown>,
  index: number,
  options?: AssetOptions,
): ImageAsset | undefined {
  const [base64, mimeType, revisedPrompt] = [entry.b64_json, entry.mime_type, entry.revised_prompt].map(
    trimToUndefined,
  );
  return generatedImageAssetFromBase64({ ...options, base64, mimeType, revisedPrompt, index });
}

export function parseOpenAiCompatibleImageResponse(payload: { data?: unknown }, options?: AssetOptions): ImageAsset[] {
  const entries = [payload?.data].flat().filter(isRecord);
  return entries.flatMap((entry, index) => generatedImageAssetFromOpenAiCompatibleEntry(entry, index, options) ?? []);
}

/** Creates a provider for `/images/generations` and `/images/edits`. The plugin builds each request's body. */
export function createCompatibleImageProvider(
  requests: ProviderRequests,
  options: CompatibleImageOptions,
): ImageGenerationProvider {
  const { id, label = id, defaultModel, models, defaultTimeoutMs, capabilities, defaultBaseUrl } = options;
  const { providerConfigKey: provider = id } = options;

  async function generateImage(req: ImageCall) {
    const { cfg, signal, inputImages = [], timeoutMs = DEFAULT_TIMEOUT_MS } = req;
    const mode = inputImages.length > 0 ? "edit" : "generate";
    const model = options.normalizeModel?.(req.model, defaultModel) ?? req.model;
    const count = options.resolveCount?.({ req, mode }) ?? req.count ?? 1;
    const providerConfig = getOwnProperty(cfg.models?.providers, provider);
    const baseUrl = options.resolveBaseUrl?.({ req, providerConfig, defaultBaseUrl }) ?? providerConfig?.baseUrl;
    const endpoint = await requests.resolveProviderApiKeyHttpRequestConfig({ req, provider, baseUrl, defaultBaseUrl });

    const buildRequest = mode === "edit" ? options.buildEditRequest : options.buildGenerateRequest;
    const request = buildRequest({ req, inputImages, model, count, mode });
    const url = `${endpoint.baseUrl}/images/${mode === "edit" ? "edits" : "generations"}`;
    const target = { ...endpoint, url, signal, timeoutMs };
    const result = await (request.kind === "json"
      ? requests.postJsonRequest({ ...target, body: request.body })
      : requests.postMultipartRequest({ ...target, body: request.form }));
    const maxBytes = resolveInlineImageJsonResponseMaxBytes(count, resolveGeneratedMediaMaxBytes(cfg, "image"));
    const payload = await readJsonResult(result, `${label} image generation failed`, maxBytes);
    const images = parseOpenAiCompatibleImageResponse(payload, options.response);
    if (images.length === 0) throw new OcError("RESPONSE_MALFORMED", `The response of ${label} has no image`);
    return { images: await Promise.all(images.map(withDetectedType)), model };
  }

  return { id, label, defaultModel, models, defaultTimeoutMs, capabilities, generateImage };
}

/** Most vendors omit the type, and some return JPEG. */
async function withDetectedType(image: ImageAsset): Promise<ImageAsset> {
  const mimeType = (await detectMime({ buffer: image.buffer })) ?? image.mimeType;
  return { ...image, mimeType, fileName: image.fileName?.replace(/\w+$/, imageFileExtensionForMimeType(mimeType)) };
}
