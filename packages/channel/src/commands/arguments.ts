import type { ReplyPayload } from "../model/reply-payload.ts";

/** Whether `word` asks to remove a session's override. */
export const isResetWord = (word: string): boolean => /^(?:default|inherit|clear|reset|unpin)$/i.test(word);

/** Returns the first word of `args`, and the text after it. */
export function splitFirstWord(args: string): [word: string, rest: string] {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(args) ?? [];
  return [word, rest];
}

export const createReply = (...lines: (string | false | undefined)[]): { payloads: ReplyPayload[] } => ({
  payloads: [{ text: lines.filter(Boolean).join("\n") }],
});
