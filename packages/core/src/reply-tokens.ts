/** The reply with which a model declines to respond. */
export const SILENT_REPLY_TOKEN = "NO_REPLY";
/** The reply with which a model reports that a heartbeat found nothing to do. */
export const HEARTBEAT_TOKEN = "HEARTBEAT_OK";

/** Longer streamed text is never a prefix of the token, and trimming it at each delta would copy it. */
const MAX_PREFIX_LENGTH = 100;
const SILENT_REPLY =
  /^[\s\p{P}`<>]*(?:(?:NO\\?_REPLY|(?-i:NO[ -]?REPLY))[\s\p{P}`<>]*)+$|^\s*\{\s*"action"\s*:\s*"NO_REPLY"\s*\}\s*$/iu;
const LEADING_SILENT_TOKENS = /^\s*(?:NO_REPLY(?=[\r\n\p{L}])\s*)+/u;
const LEADING_HEARTBEAT_TOKENS =
  /^\s*(?:[*_`"[<]{0,3}HEARTBEAT(?:\\?_|[ -])OK(?![A-Za-z0-9]|_[A-Za-z0-9])[*_`"\]>.!]{0,4}\s*)+/;
const TRAILING_SILENT_TOKEN = /(?<!\w)NO_REPLY$/;
const TRAILING_HEARTBEAT_TOKEN = /(?<!\w)[*_`"[<]{0,3}HEARTBEAT(?:\\?_|[ -])OK[*_`"\]>.!]{0,4}$/;
/** Long enough for a token, its Markdown and the character before them. */
const TAIL_LENGTH = 24;

function stripTrailingTokens(text: string, pattern: RegExp): string {
  let rest = text;
  for (;;) {
    const trimmed = rest.trimEnd();
    const token = pattern.exec(trimmed.slice(-TAIL_LENGTH))?.[0];
    if (!token) return rest;
    rest = trimmed.slice(0, -token.length).trimEnd();
  }
}

/** Whether `text` is only `NO_REPLY`, in any case, with punctuation around it or as `{"action":"NO_REPLY"}`. */
export function isSilentReply(text: string): boolean {
  return SILENT_REPLY.test(text);
}

/** Whether partially streamed `text` can still become `NO_REPLY`, and so must not be displayed yet. */
export function isSilentReplyPrefix(text: string): boolean {
  if (text.length >= MAX_PREFIX_LENGTH) return false;
  const letters = text.replace(/[\s\p{P}`<>]/gu, "");
  return "NOREPLY".startsWith(text.includes("_") ? letters.toUpperCase() : letters);
}

/** Removes `NO_REPLY` from the start and the end of `text`. */
export function stripSilentTokens(text: string): string {
  return stripTrailingTokens(text.replace(LEADING_SILENT_TOKENS, ""), TRAILING_SILENT_TOKEN);
}

/** Removes `HEARTBEAT_OK`, with its Markdown and punctuation, from the start and the end of `text`. */
export function stripHeartbeatTokens(text: string): string {
  return stripTrailingTokens(text.replace(LEADING_HEARTBEAT_TOKENS, ""), TRAILING_HEARTBEAT_TOKEN);
}
