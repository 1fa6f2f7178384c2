import {
  compileRedactPattern,
  getErrorMessage,
  isCredentialField,
  isRecord,
  REDACTED,
  redactMatches,
  redactText,
} from "@oc/core";
import { createInvalidError } from "./errors.ts";
import type { TranscriptMessage } from "./types.ts";

/** Returns the message to store. `message` is a copy, which the masker may mutate. */
export type Masker = (message: TranscriptMessage, redactPatterns: readonly string[]) => TranscriptMessage;

/** Masking these fields would break idempotency, tool call pairing, or a provider's signature check. */
const UNMASKED_FIELD = /^(?:id|role|type|idempotencyKey|signature)$|[a-z](?:Id|Signature|_id|_signature)$/;

function compilePattern(pattern: string): RegExp {
  try {
    return compileRedactPattern(pattern);
  } catch (cause) {
    throw createInvalidError(`logging.redactPatterns has an invalid pattern: ${getErrorMessage(cause)}`, { cause });
  }
}

/** The default `Masker`. It replaces unmistakable credentials and `redactPatterns` matches with `***`. */
export const maskCredentials: Masker = (message, redactPatterns) => {
  const patterns = redactPatterns.map(compilePattern);
  return maskStrings(message, (text) => redactMatches(redactText(text, "conversation"), patterns));
};

/** Returns a copy of `message` with `maskText` applied to its strings, except for ids, signatures and binary data. */
export function maskStrings(message: TranscriptMessage, maskText: (text: string) => string): TranscriptMessage {
  function maskValue(value: unknown): unknown {
    if (typeof value === "string") return maskText(value);
    if (Array.isArray(value)) return value.map(maskValue);
    if (!isRecord(value)) return value;
    const isBinary = value.type === "image" || value.type === "base64";
    const fields = Object.entries(value).map(([name, field]) => {
      if (typeof field !== "string") return [name, maskValue(field)];
      if (UNMASKED_FIELD.test(name) || (isBinary && name === "data")) return [name, field];
      return [name, field && isCredentialField(name) ? REDACTED : maskText(field)];
    });
    return Object.fromEntries(fields);
  }

  return maskValue(message) as TranscriptMessage;
}
