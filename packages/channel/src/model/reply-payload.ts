import type { ReplyPayload } from "@oc/agent";

export type { ReplyPayload };

/** The model that was selected for a turn. */
export interface ModelChoice {
  provider: string;
  model: string;
  thinkLevel: string;
}

export function getMediaUrls({ mediaUrl, mediaUrls }: ReplyPayload): string[] {
  return mediaUrls?.length ? mediaUrls : mediaUrl ? [mediaUrl] : [];
}

/** Whether the payload has structured content, which only `sendPayload` can send. */
export function hasStructuredContent({ presentation, interactive, location, channelData }: ReplyPayload): boolean {
  return Boolean(presentation || interactive || location) || Object.keys(channelData ?? {}).length > 0;
}

export const hasNonTextContent = (payload: ReplyPayload): boolean =>
  getMediaUrls(payload).length > 0 || hasStructuredContent(payload);
