import { createFenceTester } from "./fences.ts";

/** Models write `_` as `-`, escape it for Markdown, or omit it. */
const SEPARATOR = String.raw`(?:\\?[_-])?`;
const NAME = `reply to current|audio as voice|reply${SEPARATOR}to(?:${SEPARATOR}current)?|audio${SEPARATOR}as${SEPARATOR}voice`;
const CLOSED_ARGUMENT = String.raw` {0,8}(?:[:=](?<value>[^\[\]\n]{0,256})|(?<word>[^\s\[\]]{0,256}) {0,8})\](?: ?\])?`;
const UNCLOSED_ARGUMENT = String.raw`(?: ?[:=](?<unclosedValue> ?\d\S{0,256}|\S{0,256}))?`;
const CODE_OR_TAG = new RegExp(
  [
    "(?<code>`[^`\\n]+`)",
    String.raw`(?<opener>\[\[?) {0,8}\/?(?<name>${NAME})(?![\w-])(?:${CLOSED_ARGUMENT}|${UNCLOSED_ARGUMENT}) ?`,
    String.raw`\[\[ ?(?<truncatedName>\w{1,15})(?=\n|$)`,
    // A tag that has the position of a word in a sentence is a mention.
    String.raw`(?<!\w )<\/?final>|<\/?final>(?! \w|[.,])`,
  ].join("|"),
  "gi",
);

/** Matches the start of every tag that `parseInlineDirectives` strips, and some other text. */
export const DIRECTIVE_START: RegExp = /\[ {0,8}\/?(?:reply|audio)|\[\[ ?[ra]|<\/?final>/i;

/** The result of `parseInlineDirectives`. */
export interface InlineDirectives {
  text: string;
  replyToId?: string;
  replyToCurrent: boolean;
  audioAsVoice: boolean;
  hasReplyTag: boolean;
  hasAudioTag: boolean;
}

/** With one bracket, the same characters may be an index expression, a Markdown link or an email header. */
function isUnambiguous(source: string, offset: number, tag: string, name: string): boolean {
  const isBareName = /^reply\\?_to$/i.test(name) && !/[:=]/.test(tag);
  const isAttached = /[\w\])]/.test(source[offset - 1] ?? "") || source[offset + tag.trimEnd().length] === "(";
  return name.includes("_") && tag.includes("]") && !isBareName && !isAttached;
}

/**
 * Parses the tags `[[reply_to_current]]`, `[[reply_to:<id>]]` and `[[audio_as_voice]]` outside code, including
 * misspelled, unclosed and truncated ones, and strips them by default. It always strips `<final>` tags, except mentions.
 */
export function parseInlineDirectives(
  source = "",
  { stripAudioTag = true, stripReplyTags = true } = {},
): InlineDirectives {
  const directives: InlineDirectives = {
    text: source,
    replyToCurrent: false,
    audioAsVoice: false,
    hasReplyTag: false,
    hasAudioTag: false,
  };
  if (!DIRECTIVE_START.test(source)) return directives;

  /** Adds the effect of one tag to `directives`, and returns whether to strip it. */
  function applyTag(name: string, argument: string): boolean {
    if (/^audio/i.test(name)) {
      Object.assign(directives, { audioAsVoice: !/^false$/i.test(argument), hasAudioTag: true });
      return stripAudioTag;
    }
    if (/current$/i.test(name) || /^current$/i.test(argument))
      Object.assign(directives, { replyToCurrent: true, hasReplyTag: true });
    // A model may copy the placeholder `<id>` from its instructions.
    else if (argument && argument !== "<id>") Object.assign(directives, { replyToId: argument, hasReplyTag: true });
    return stripReplyTags;
  }

  const inFence = createFenceTester(source);
  let text = "";
  let position = 0;
  for (const { 0: tag, index, groups = {} } of source.matchAll(CODE_OR_TAG)) {
    const { code, opener, name, value, word, unclosedValue, truncatedName } = groups;
    if (code || inFence(index)) continue;
    if (truncatedName && !["reply_to_current", "audio_as_voice"].some((full) => full.startsWith(truncatedName)))
      continue;
    if (truncatedName && !(truncatedName.startsWith("a") ? stripAudioTag : stripReplyTags)) continue;
    if (name && opener === "[" && !isUnambiguous(source, index, tag, name)) continue;
    if (name && !applyTag(name, (value ?? word ?? unclosedValue ?? "").trim())) continue;
    text += source.slice(position, index);
    position = index + tag.length;
  }
  return { ...directives, text: text + source.slice(position) };
}
