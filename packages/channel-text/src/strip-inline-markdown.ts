// Each pattern stops at the next delimiter of its kind, which keeps it linear on any text.
const LITERAL = /\\([!-/:-@[-`{-~])|(?<!`)(`+)([^`]+)\2(?!`)/g;
const LINK = /!?\[([^[\]]*)\]\([^()]*(?:\([^()]*\)[^()]*)?\)/g;
const EMPHASIS =
  /(\*{1,3})([^\s*](?:[^*]*[^\s*])?)\1|~~([^~]+)~~|(?<![\p{L}\p{N}_])(_{1,3})([^\s_](?:[^_]*[^\s_])?)\4(?![\p{L}\p{N}_])/gu;

/** While styles are stripped, each literal delimiter is replaced by a Unicode noncharacter. */
const DELIMITERS = "*_~[]";
const FIRST_PLACEHOLDER = 0xfdd0;

const maskDelimiters = (text: string): string =>
  text.replace(/[*_~[\]]/g, (mark) => String.fromCharCode(FIRST_PLACEHOLDER + DELIMITERS.indexOf(mark)));
const stripEmphasis = (text: string): string => text.replace(EMPHASIS, "$2$3$5");

/** Removes emphasis and code marks from `markdown`, and replaces each link or image with its label. */
export function stripInlineMarkdown(markdown: string): string {
  if (!/[\\`*_~[]/.test(markdown)) return markdown;
  const protectedText = markdown.replace(LITERAL, (_, escaped, _ticks, code) => maskDelimiters(escaped ?? code));
  // Two passes, for nested styles.
  return stripEmphasis(stripEmphasis(protectedText.replace(LINK, "$1"))).replace(/[\ufdd0-\ufdd4]/g, (placeholder) =>
    DELIMITERS.charAt(placeholder.charCodeAt(0) - FIRST_PLACEHOLDER),
  );
}
