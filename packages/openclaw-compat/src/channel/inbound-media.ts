// Builds the attachment fields of an inbound message context.

import type { Config } from "@oc/config";
import { normalizeAccountId, omitNullish, omitUndefined, trimToUndefined } from "@oc/core";
import { getMimeFromName, mediaKindFromMime, normalizeMime } from "@oc/media";

/** Returns the `Media*` fields of an inbound context. */
export function buildAgentMediaPayload(media: readonly MediaInput[]): object {
  const paths = media.map(({ path }) => path ?? "");
  const urls = media.map(({ path, url }) => url ?? path ?? "");
  const types = media.map(({ contentType }) => contentType ?? "");
  if (media.length === 0) return {};
  const first = { MediaPath: paths[0] || undefined, MediaUrl: urls[0] || undefined, MediaType: types[0] || undefined };
  return { ...first, MediaPaths: paths, MediaUrls: urls, MediaTypes: types };
}

export function resolveChannelMediaMaxBytes(params: {
  cfg: Config;
  accountId?: string | null;
  resolveChannelLimitMb(params: { cfg: Config; accountId: string }): number | undefined;
}): number | undefined {
  const { cfg } = params;
  const megabytes =
    params.resolveChannelLimitMb({ cfg, accountId: normalizeAccountId(params.accountId) }) ||
    Number(cfg.agents?.defaults?.mediaMaxMb);
  return megabytes ? megabytes * 1024 * 1024 : undefined;
}

export { buildAgentMediaPayload as buildChannelInboundMediaPayload, buildAgentMediaPayload as buildMediaPayload };

type MediaInput = Partial<Record<"path" | "url" | "contentType" | "kind", string | null>> & {
  transcribed?: boolean | null;
};
type MediaDefaults = { transcribed?(item: MediaInput, index: number): boolean };

/** Omits the fields that are `null`, and derives `kind` from the content type. */
export function toInboundMediaFacts(
  media: readonly MediaInput[] | null | undefined,
  { transcribed, ...defaults }: MediaDefaults = {},
): MediaInput[] {
  return (media ?? []).map((item, index) => ({
    ...omitUndefined({
      kind: mediaKindFromMime(normalizeMime(item.contentType)),
      ...defaults,
      transcribed: transcribed?.(item, index),
    }),
    ...omitNullish(item),
  }));
}

export { toInboundMediaFacts as toHistoryMediaEntries };

/** Unlike in OpenClaw, the duration and dimensions of audio and video are not probed. */
export const toInboundMediaFactsWithMetadata = async (...args: Parameters<typeof toInboundMediaFacts>) =>
  toInboundMediaFacts(...args);

export function formatMediaPlaceholderText(media: readonly MediaInput[]): string {
  const getKind = ({ kind, path, url }: MediaInput): string =>
    kind && kind !== "unknown" ? kind : (mediaKindFromMime(getMimeFromName(path ?? url ?? "")) ?? "attachment");
  const [kind, otherKind] = new Set(toInboundMediaFacts(media).map(getKind));
  return kind ? `<media:${otherKind ? "document" : kind}>${media.length > 1 ? ` (${media.length} files)` : ""}` : "";
}

/** Returns the message body for an attachment that could not be downloaded. */
export function formatInboundMediaUnavailableText(params: {
  body?: string | null;
  mediaPlaceholder?: string;
  notice: string;
}): string {
  const body = trimToUndefined(params.body);
  return body && body !== params.mediaPlaceholder?.trim() ? `${body}\n\n${params.notice}` : params.notice;
}
