import { trimToUndefined } from "@oc/core";
import { encodeNameSegment } from "@oc/lease";
import { validateId } from "./limits.ts";
import type { Address } from "./port.ts";
import type { ResolvedStore, StoreResolver } from "./store-resolver.ts";
import type { TranscriptId, TranscriptIdentity, TranscriptTarget, TranscriptUpdate, UpdateFields } from "./types.ts";

export type ResolvedTranscript = ResolvedStore & Address;

export function resolveTranscript(stores: StoreResolver, id: TranscriptId): ResolvedTranscript {
  const sessionId = validateId("sessionId", id?.sessionId);
  const { agentId, sessionKey, store } = stores.resolve(id);
  return { agentId, sessionKey, store, sessionId };
}

export function getLockName(kind: "write" | "turn", { store, sessionId }: Address): string {
  return `transcript/${kind}/${encodeNameSegment(store)}/${sessionId}`;
}

export function toIdentity({ agentId, sessionKey, sessionId }: ResolvedTranscript): TranscriptIdentity {
  return { agentId, sessionKey, sessionId, memoryKey: `transcript:${agentId}:${encodeURIComponent(sessionId)}` };
}

export function toTarget(transcript: ResolvedTranscript): TranscriptTarget {
  return { ...toIdentity(transcript), targetKind: "runtime-session" };
}

export function createUpdate(
  transcript: ResolvedTranscript,
  storePath: string | undefined,
  fields?: UpdateFields,
): TranscriptUpdate {
  const { agentId, sessionKey, sessionId } = transcript;
  const { message, messageSeq = 0 } = fields ?? {};
  const messageId = trimToUndefined(fields?.messageId);
  return {
    agentId,
    sessionKey,
    sessionId,
    target: { agentId, sessionKey, sessionId, ...(storePath && { storePath }) },
    ...(message !== undefined && { message }),
    ...(messageId && { messageId }),
    ...(Number.isInteger(messageSeq) && messageSeq > 0 && { messageSeq }),
  };
}
