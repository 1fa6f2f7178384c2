import type { FailoverError } from "@oc/llm-host";

/** The part of a request that an error names as its cause. */
export type RejectionCause = "size" | "roles" | "images" | "reasoning";

const SIZE_PHRASES = [
  /context[ _](length|size|window|limit)/,
  /(prompt|input|request|messages?)( is| was|s are)?[ _]too[ _](long|large)/,
  /max(imum)?[ _](prompt|input|model|sequence)[ _](length|len|tokens)/,
  /exceeds the maximum number of tokens|too many input tokens|reduce the length of/,
];

const CAUSE_PATTERNS: [RejectionCause, RegExp][] = [
  ["size", new RegExp(SIZE_PHRASES.map(({ source }) => source).join("|"), "i")],
  ["roles", /roles must alternate|Unexpected role 'user' after role 'tool'/i],
  ["images", /image/i],
  ["reasoning", /thinking|reasoning|signature|encrypted.content/i],
];

/** Returns the cause that the wording of `error` indicates, if any. It only selects the first rewrite to try. */
export function findRejectionCause(error: FailoverError): RejectionCause | undefined {
  if (error.isContextOverflow) return "size";
  // The message starts with the model id, which may contain any of the words.
  const detail = error.message.slice(`${error.provider}/${error.model}`.length);
  const cause = CAUSE_PATTERNS.find(([, pattern]) => pattern.test(detail))?.[0];
  return cause === "size" || error.reason === "format" || error.reason === "server_error" ? cause : undefined;
}

/** Whether the content of the request may have caused `error`. Servers report an overflow with almost any status. */
export function canDependOnContent(error: FailoverError): boolean {
  if (error.isFinal || error.status === 404 || error.retryAfterMs !== undefined) return false;
  // Moderation and firewalls reject content with 403.
  if (error.reason === "billing" || (error.reason === "auth" && error.status !== 403)) return false;
  if (error.reason === "rate_limit" || error.reason === "timeout" || error.reason === "empty_response") return false;
  return error.status !== undefined || error.isTransient || error.reason === "format";
}
