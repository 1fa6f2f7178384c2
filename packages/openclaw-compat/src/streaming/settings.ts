// Accessors for a channel's `streaming` settings.
import { readSetting } from "@oc/channel";
import type { Config } from "@oc/config";
import { isRecord } from "@oc/core";

interface ProgressSettings {
  label?: string | false;
  maxLines?: number;
  maxLineChars?: number;
  toolProgress?: boolean;
  narration?: boolean;
  commandText?: string;
}

interface StreamingSettings {
  mode?: string;
  chunkMode?: string;
  nativeTransport?: boolean;
  block?: { enabled?: boolean; coalesce?: object };
  preview?: { toolProgress?: boolean; commandText?: string; chunk?: { minChars?: number; maxChars?: number } };
  progress?: ProgressSettings;
}

export type StreamingEntry = { streaming?: StreamingSettings } | null | undefined;

export const getChannelStreamingConfigObject = (entry: StreamingEntry) =>
  isRecord(entry?.streaming) ? entry.streaming : undefined;
export const resolveChannelStreamingChunkMode = (entry: StreamingEntry) => entry?.streaming?.chunkMode;
export const resolveChannelStreamingBlockCoalesce = (entry: StreamingEntry) => entry?.streaming?.block?.coalesce;
export const resolveChannelStreamingNativeTransport = (entry: StreamingEntry) => entry?.streaming?.nativeTransport;
export const resolveChannelPreviewStreamMode = (entry: StreamingEntry, defaultValue: string) =>
  entry?.streaming?.mode ?? defaultValue;
export const resolveChannelProgressDraftConfig = (entry: StreamingEntry): ProgressSettings =>
  entry?.streaming?.progress ?? {};
export const resolveChannelProgressDraftMaxLineChars = (entry: StreamingEntry, defaultValue = 120) =>
  entry?.streaming?.progress?.maxLineChars ?? defaultValue;
export const resolveChannelStreamingProgressNarration = (entry: StreamingEntry, defaultValue = true) =>
  entry?.streaming?.progress?.narration ?? defaultValue;
export const resolveChannelStreamingPreviewCommandText = (entry: StreamingEntry, defaultValue = "status") =>
  entry?.streaming?.progress?.commandText ?? entry?.streaming?.preview?.commandText ?? defaultValue;

/** With `preview`, the result is a boolean, and the agents' `blockStreamingDefault` applies unless a preview is on. */
export function resolveChannelStreamingBlockEnabled(
  entry: StreamingEntry,
  preview?: { previewAvailable?: boolean; blockStreamingDefault?: string },
): boolean | undefined {
  const hasPreview = preview?.previewAvailable && (entry?.streaming?.mode ?? "off") !== "off";
  return entry?.streaming?.block?.enabled ?? (preview && !hasPreview && preview.blockStreamingDefault === "on");
}

export function resolveChannelStreamingPreviewToolProgress(
  entry: StreamingEntry,
  defaultValue = true,
  mode = entry?.streaming?.mode,
): boolean {
  const { progress, preview } = entry?.streaming ?? {};
  return (mode === "progress" ? progress?.toolProgress : undefined) ?? preview?.toolProgress ?? defaultValue;
}

/** Whether tool progress appears in the preview, so that it needs no messages of its own. */
export const resolveChannelStreamingSuppressDefaultToolProgressMessages = (
  _entry: StreamingEntry,
  options: { draftStreamActive?: boolean; previewStreamingEnabled?: boolean } = {},
): boolean => options.draftStreamActive !== false && options.previewStreamingEnabled !== false;

export function resolveChannelDraftStreamingChunking(
  cfg: Config | undefined,
  channel: string,
  accountId: string | undefined,
  { fallbackLimit }: { fallbackLimit: number },
) {
  const ref = { cfg, channel, accountId };
  const chunk = readSetting(ref, (section) => (section as StreamingEntry)?.streaming?.preview?.chunk);
  const maxChars = Math.min(
    chunk?.maxChars ?? 800,
    readSetting(ref, (section) => section.textChunkLimit) ?? fallbackLimit,
  );
  return { breakPreference: "paragraph", ...chunk, maxChars, minChars: Math.min(chunk?.minChars ?? 200, maxChars) };
}
