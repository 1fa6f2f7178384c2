export {
  type ChunkMode,
  chunkByNewline,
  chunkMarkdownTextWithMode,
  chunkTextWithMode,
  type LineChunkOptions,
} from "./chunk-lines.ts";
export { chunkMarkdownText } from "./chunk-markdown.ts";
export { chunkText } from "./chunk-plain.ts";
export { DIRECTIVE_START, type InlineDirectives, parseInlineDirectives } from "./directives.ts";
export { createFenceTester, type Fence, findFences } from "./fences.ts";
export { findHardBreak } from "./graphemes.ts";
export { compileMentionPatterns, identityMentionRegexes, matchesMentionPatterns } from "./mentions.ts";
export { stripInlineMarkdown } from "./strip-inline-markdown.ts";
export { convertMarkdownTables, type TableMode } from "./tables.ts";
