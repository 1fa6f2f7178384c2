// Records of the platform messages that one reply became.
import { getErrorMessage } from "@oc/core";
import { normalizeUniqueStringEntries } from "../util/strings.ts";

export interface Receipt {
  primaryPlatformMessageId?: string;
  platformMessageIds: string[];
  parts: { platformMessageId: string; kind: string; raw?: SendResult }[];
  /** The channel's own results, with fields such as a conversation id. */
  raw?: readonly SendResult[];
  threadId?: string;
  replyToId?: string;
  sentAt: number;
}

export interface SendResult {
  messageId?: string;
  pollId?: string;
  receipt?: Receipt;
  /** The channel chose not to send. */
  outcome?: string;
}

export interface DeliveryResult {
  visibleReplySent?: boolean;
  messageIds?: string[];
  receipt?: Receipt;
  content?: string;
}

type ReceiptFields = Partial<Pick<Receipt, "threadId" | "replyToId" | "sentAt">> & { kind?: string };

export const listMessageReceiptPlatformIds = (receipt: Receipt): string[] =>
  normalizeUniqueStringEntries(receipt.platformMessageIds);
export const resolveMessageReceiptPrimaryId = (receipt: Receipt) =>
  receipt.primaryPlatformMessageId?.trim() ||
  listMessageReceiptPlatformIds(receipt)[0] ||
  receipt.parts?.[0]?.platformMessageId;

export function createMessageReceiptFromOutboundResults({
  results,
  kind = "unknown",
  ...fields
}: ReceiptFields & { results: readonly SendResult[] }): Receipt {
  const {
    threadId = results.find(({ receipt }) => receipt?.threadId)?.receipt?.threadId,
    replyToId,
    sentAt = Date.now(),
  } = fields;
  function getParts(raw: SendResult): Receipt["parts"] {
    const { receipt, pollId = "", messageId = pollId } = raw;
    if (receipt?.parts?.length) return receipt.parts;
    const ids = normalizeUniqueStringEntries(receipt?.platformMessageIds ?? [messageId]);
    return ids.map((platformMessageId) => ({ platformMessageId, kind, threadId, replyToId, ...(!receipt && { raw }) }));
  }
  const parts = results
    .filter(({ outcome }) => outcome !== "not_sent")
    .flatMap(getParts)
    .map((part, index) => ({ ...part, index }));
  const platformMessageIds = normalizeUniqueStringEntries(parts.map((part) => part.platformMessageId));
  return {
    primaryPlatformMessageId: platformMessageIds[0],
    platformMessageIds,
    parts,
    threadId,
    replyToId,
    sentAt,
    raw: results,
  };
}

export const createPreviewMessageReceipt = ({ id, ...fields }: ReceiptFields & { id: unknown }): Receipt =>
  createMessageReceiptFromOutboundResults({ ...fields, kind: "preview", results: [{ messageId: String(id) }] });

/** Combines the sends of one reply into one result. */
export function createAcceptedChannelDeliveryResult({
  results = [],
  deliveryResults = [],
  content,
  ...fields
}: ReceiptFields & { results?: SendResult[]; deliveryResults?: DeliveryResult[]; content?: string }): DeliveryResult {
  const nested = deliveryResults.flatMap(({ receipt, messageIds = [] }): SendResult[] =>
    receipt ? [{ receipt }] : messageIds.map((messageId) => ({ messageId })),
  );
  const receipt = createMessageReceiptFromOutboundResults({ ...fields, results: [...results, ...nested] });
  return {
    messageIds: receipt.platformMessageIds,
    receipt,
    visibleReplySent: true,
    ...(content !== undefined && { content }),
  };
}

const PARTIAL_DELIVERY_CODE = "CHANNEL_PARTIAL_DELIVERY";

/** Wraps the failure of a reply whose first part, `deliveryResult`, is already visible. */
export function createChannelPartialDeliveryError(cause: unknown, deliveryResult: DeliveryResult): Error {
  const fields = { code: PARTIAL_DELIVERY_CODE, deliveryResult, sentBeforeError: true, visibleReplySent: true };
  return Object.assign(new Error(getErrorMessage(cause), { cause }), fields);
}

export const isChannelPartialDeliveryError = (error: unknown): boolean => Object(error).code === PARTIAL_DELIVERY_CODE;
