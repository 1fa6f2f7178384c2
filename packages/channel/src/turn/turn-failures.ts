import { errorCode, isRecord } from "@oc/core";
import type { ReplyPayload } from "../model/reply-payload.ts";

/** The replies that the host sends when the agent produces none. They never contain the cause of an error. */
export const STATUS_REPLIES = {
  noReply: { text: "No reply was made to this message.", isStatusNotice: true },
  replyDelayed: { text: "An earlier reply is delayed, because it could not be sent.", isStatusNotice: true },
  hostClosed: { text: "The host stopped before it could answer this message. Send it again.", isStatusNotice: true },
  timedOut: { text: "The answer to this message took too long, and was given up.", isError: true },
  failed: { text: "Something went wrong, so this message got no answer. The host's log has the cause.", isError: true },
  modelOutage: { text: "The model is unavailable, so this message got no answer. Try again later.", isError: true },
  corruptSession: { text: "This chat's stored session is corrupt. Send /new to start a fresh one.", isError: true },
} satisfies Record<string, ReplyPayload>;

const TRANSIENT_ERROR_CODES: ReadonlySet<string | undefined> = new Set([
  "DB_UNAVAILABLE",
  "DB_BUSY",
  "DB_FULL",
  "PLUGIN_STATE_LEASE_LOST",
  "PLUGIN_STATE_LEASE_STORAGE_FAILED",
]);

/**
 * Whether `error` is a transient database or lease error. A turn that fails with one is retried without an error reply.
 */
export const isTransientStorageError = (error: unknown): boolean => TRANSIENT_ERROR_CODES.has(errorCode(error));

/** Whether `error` is a transient model failure that has outlasted the agent's retries. */
export const isModelOutage = (error: unknown): boolean =>
  errorCode(error) === "LLM_REQUEST_FAILED" && isRecord(error) && error.isTransient === true;
