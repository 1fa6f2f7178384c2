import { getOwnProperty, isRecord, OcError, trimToUndefined } from "@oc/core";
import type { Asset, GenerationCall, VideoAsset, VideoGenerationProvider, VideoOptions } from "@oc/media-generation";
import type { PluginModelAuth } from "@oc/model-auth";
import { createProviderOperationDeadline } from "../http/requests.ts";
import type { ProviderRequests } from "../providers/requests.ts";
import { toImageDataUrl, type VideoDownload } from "./assets.ts";

const DEFAULT_MODEL = "wan2.6-t2v";
const DEFAULT_TIMEOUT_MS = 600_000;
const POLL_INTERVAL_MS = 2500;

/** Wan's sizes, by resolution and aspect ratio. */
const SIZES: Record<string, Record<string, string>> = {
  "720P": { "16:9": "1280*720", "9:16": "720*1280", "1:1": "960*960", "4:3": "1088*832", "3:4": "832*1088" },
  "1080P": { "16:9": "1920*1080", "9:16": "1080*1920", "1:1": "1440*1440", "4:3": "1632*1248", "3:4": "1248*1632" },
};

const COMMON_LIMITS = {
  resolutions: Object.keys(SIZES),
  supportsResolution: true,
  supportsAudio: true,
  supportsWatermark: true,
  maxDurationSeconds: 15,
};
const SHAPE_LIMITS = {
  sizes: Object.values(SIZES).flatMap(Object.values),
  aspectRatios: Object.keys(SIZES["720P"] ?? {}),
  supportsSize: true,
  supportsAspectRatio: true,
};
const REFERENCE_LIMITS = {
  ...COMMON_LIMITS,
  ...SHAPE_LIMITS,
  enabled: true,
  maxInputImages: 5,
  maxDurationSeconds: 10,
};
const CAPABILITIES = {
  generate: { ...COMMON_LIMITS, ...SHAPE_LIMITS },
  imageToVideo: { ...COMMON_LIMITS, enabled: true, maxInputImages: 1 },
  videoToVideo: { ...REFERENCE_LIMITS, maxInputVideos: 3 },
};

export interface DashscopeOptions {
  providerId: string;
  label: string;
  defaultBaseUrl: string;
  resolveRequestBaseUrl?(configured: string | undefined): string;
  resolveAigcBaseUrl?(baseUrl: string): string;
  credentialPolicy?: {
    acceptsApiKey(apiKey: string): boolean;
    acceptsBaseUrl?(baseUrl: string | undefined): boolean;
    unsupportedMessage: string;
  };
}

export interface DashscopeDeps {
  requests: ProviderRequests;
  auth: Pick<PluginModelAuth, "isProviderApiKeyConfigured">;
  downloadVideo(download: VideoDownload): Promise<Asset>;
}

const readOutput = ({ output }: Record<string, unknown>): Record<string, unknown> => (isRecord(output) ? output : {});

function getReferenceUrl({ url, buffer, mimeType }: VideoAsset): string {
  if (url) return url;
  if (buffer && mimeType?.startsWith("image/")) return toImageDataUrl({ buffer, mimeType });
  throw new OcError("GENERATION_INVALID_INPUT", "A reference video for Wan must have a url");
}

function buildTask(call: GenerationCall & VideoOptions): object {
  const { prompt, size, aspectRatio, resolution, durationSeconds: duration = 5, audio, watermark } = call;
  const images = (call.inputImages ?? []).map(getReferenceUrl);
  const videos = (call.inputVideos ?? []).map(getReferenceUrl);
  // The default model accepts only text, so references select its counterpart.
  const counterpart = videos.length > 0 ? "wan2.6-r2v" : images.length > 0 ? "wan2.6-i2v" : DEFAULT_MODEL;
  const model = call.model === DEFAULT_MODEL ? counterpart : call.model;
  const common = { duration, audio, watermark };
  if (model.includes("-i2v"))
    return { model, input: { prompt, img_url: images[0] }, parameters: { ...common, resolution } };
  if (model.startsWith("wan2.7")) {
    const media = [
      ...images.map((url) => ({ type: "reference_image", url })),
      ...videos.map((url) => ({ type: "reference_video", url })),
    ];
    const [shape] = Object.entries(SIZES).flatMap(([tier, sizes]) =>
      Object.keys(sizes).flatMap((ratio) => (sizes[ratio] === size ? { resolution: tier, ratio } : [])),
    );
    return { model, input: { prompt, media }, parameters: { ...common, resolution, ratio: aspectRatio, ...shape } };
  }
  const references = [...images, ...videos];
  const derivedSize = (resolution ?? aspectRatio) && SIZES[resolution ?? "720P"]?.[aspectRatio ?? "16:9"];
  return {
    model,
    input: { prompt, reference_urls: references.length > 0 ? references : undefined },
    parameters: { ...common, size: size ?? derivedSize },
  };
}

/** Creates a provider for the Wan models of Alibaba's DashScope, which submits a task and polls it. */
export function createDashscopeVideoProvider(
  { requests, auth, downloadVideo }: DashscopeDeps,
  { providerId: provider, label, defaultBaseUrl, credentialPolicy: policy, ...options }: DashscopeOptions,
): VideoGenerationProvider {
  const getBaseUrl = (cfg: GenerationCall["cfg"]) => getOwnProperty(cfg?.models?.providers, provider)?.baseUrl;
  const isSupportedEndpoint = (cfg: GenerationCall["cfg"]) => policy?.acceptsBaseUrl?.(getBaseUrl(cfg)) ?? true;

  return {
    id: provider,
    label,
    defaultModel: DEFAULT_MODEL,
    defaultTimeoutMs: DEFAULT_TIMEOUT_MS,
    models: [DEFAULT_MODEL, "wan2.6-i2v", "wan2.6-r2v", "wan2.6-r2v-flash", "wan2.7-r2v"],
    capabilities: CAPABILITIES,
    resolveModelCapabilities: ({ model }) => (model.includes("-r2v") ? { imageToVideo: REFERENCE_LIMITS } : undefined),
    isConfigured: ({ cfg }) =>
      isSupportedEndpoint(cfg) &&
      auth.isProviderApiKeyConfigured({ provider, cfg, acceptsApiKey: policy?.acceptsApiKey }),

    async generateVideo(call) {
      const { cfg, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = call;
      const endpoint = await requests.resolveProviderApiKeyHttpRequestConfig({
        req: call,
        provider,
        baseUrl: options.resolveRequestBaseUrl?.(getBaseUrl(cfg)) ?? getBaseUrl(cfg),
        defaultBaseUrl,
        headers: { "x-dashscope-async": "enable" },
      });
      const apiKey = endpoint.headers.get("authorization")?.replace("Bearer ", "") ?? "";
      if (policy && !(isSupportedEndpoint(cfg) && policy.acceptsApiKey(apiKey)))
        throw new OcError("GENERATION_UNSUPPORTED", policy.unsupportedMessage);

      const apiUrl = `${options.resolveAigcBaseUrl?.(endpoint.baseUrl) ?? endpoint.baseUrl}/api/v1`;
      const errorLabel = `${label} video generation failed`;
      const url = `${apiUrl}/services/aigc/video-generation/video-synthesis`;
      const submitted = await requests.postJsonResponse({
        ...endpoint,
        url,
        body: buildTask(call),
        errorLabel,
        signal,
      });
      const taskId = trimToUndefined(readOutput(submitted).task_id);
      if (!taskId) throw new OcError("RESPONSE_MALFORMED", `${errorLabel}: the response has no task_id`);

      const completed = await requests.pollProviderOperationJson({
        ...endpoint,
        url: `${apiUrl}/tasks/${encodeURIComponent(taskId)}`,
        signal,
        deadline: createProviderOperationDeadline({ label: `${label} video generation`, timeoutMs }),
        defaultTimeoutMs: timeoutMs,
        maxAttempts: Infinity,
        pollIntervalMs: POLL_INTERVAL_MS,
        requestFailedMessage: errorLabel,
        timeoutMessage: errorLabel,
        isComplete: (payload) => readOutput(payload).task_status === "SUCCEEDED",
        getFailureMessage(payload) {
          const { task_status: status, message = status } = readOutput(payload);
          return status === "PENDING" || status === "RUNNING" ? undefined : `${errorLabel}: ${message}`;
        },
      });
      const sourceUrl = trimToUndefined(readOutput(completed).video_url);
      if (!sourceUrl) throw new OcError("RESPONSE_MALFORMED", `${errorLabel}: the task has no video_url`);
      const download = { url: sourceUrl, provider, requestFailedMessage: errorLabel, signal, metadata: { sourceUrl } };
      return { videos: [await downloadVideo(download)], metadata: { taskId } };
    },
  };
}
