import {
  chunkByNewline,
  chunkMarkdownText,
  chunkMarkdownTextWithMode,
  chunkText,
  chunkTextWithMode,
} from "@oc/channel-text";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const chunkers = {
  chunkText,
  chunkMarkdownText,
  chunkByNewline,
  paragraphs: (text, limit) => chunkTextWithMode(text, limit, "newline"),
  markdownParagraphs: (text, limit) => chunkMarkdownTextWithMode(text, limit, "newline"),
};

test.each([
  ["chunkText", " fits ", 6, [" fits "]],
  ["chunkText", "one\ntwo three four", 12, ["one", "two three", "four"]],
  ["chunkText", "see (a b c) now", 10, ["see", "(a b c)", "now"]],
  ["chunkText", "a  \n\n  bcd", 5, ["a", "bcd"]],
  ["chunkText", "abcdef👩‍👩‍👧z", 10, ["abcdef", "👩‍👩‍👧z"]],
  ["chunkText", "🙂🙂", 1, ["🙂", "🙂"]],
  ["chunkMarkdownText", "no limit", NaN, ["no limit"]],
  ["chunkMarkdownText", "one\n\n  two three", 12, ["one\n", "  two three"]],
  ["chunkMarkdownText", "intro\n```\na b\n```\nend", 14, ["intro", "```\na b\n```", "end"]],
  ["chunkMarkdownText", "```js\n one\n two\n six\n```", 20, ["```js\n one\n two\n```", "```js\n six\n```"]],
  ["chunkMarkdownText", "```\nabcdefgh\n```", 12, ["```\nabcd\n```", "```\nefgh\n```"]],
  ["chunkByNewline", "a\n\n b \nc\n", 10, ["a", "\nb", "c\n"]],
  ["paragraphs", "a\r\n\r\nb\u2029cc dd ee", 6, ["a\n\nb", "cc dd", "ee"]],
  ["markdownParagraphs", "x\n\n```\na\n\nb\n```", 13, ["x", "```\na\n\nb\n```"]],
])("%s splits %j at %d", (name, text, limit, chunks) => {
  expect(chunkers[name](text, limit)).toEqual(chunks);
  expect(chunkers[name]("", limit)).toEqual([]);
});

test.each([
  ["py", "```py\n"],
  ["x".repeat(150), "```\n"],
])("reopens a long block in few chunks (%#)", (info, opener) => {
  const chunks = chunkMarkdownText(`\`\`\`${info}\n${"print(1)\n".repeat(40)}\`\`\``, 100);
  expect(chunks.length).toBeLessThan(8);
  for (const chunk of chunks.slice(1))
    expect(chunk).toSatisfy(() => chunk.length <= 100 && chunk.startsWith(opener) && chunk.endsWith("\n```"));
});

test("honours trimLines, splitLongLines and isSafeBreak", () => {
  expect(
    chunkByNewline(" a\nb\nlong line", 4, { trimLines: false, splitLongLines: false, isSafeBreak: (at) => at > 2 }),
  ).toEqual([" a\nb", "long line"]);
});

const fragment = fc.oneof(
  fc.constantFrom(
    " ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "(",
    ")",
    "word",
    "雪",
    "\u3000",
    "👩‍👩‍👧",
    "🇫🇷",
    "e\u0301",
    " \u0301",
    "क्षि",
    "\u0600",
  ),
  fc.string({ unit: "grapheme", maxLength: 3 }).filter((text) => !/[`~\u2028\u2029]/.test(text)),
);
const prose = fc.array(fragment, { maxLength: 40 }).map((fragments) => fragments.join(""));
const block = fc
  .tuple(fc.constantFrom("```", "~~~~", "  ```"), fc.constantFrom("", "py"), prose)
  .map(([marker, info, code]) => `\n${marker}${info}\n${code}\n${marker}\n`);
const getClusters = (text) =>
  [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment).filter((cluster) => cluster.trim());
const FENCE_LINE = /^ {0,3}(```|~~~).*$/gm;

test.each(Object.keys(chunkers))(
  "%s respects the limit, and preserves the text and every grapheme that fits",
  async (name) => {
    const property = fc.property(prose, fc.integer({ min: 2, max: 40 }), (text, limit) => {
      const chunks = chunkers[name](text, limit);
      expect(chunks.filter((chunk) => chunk === "" || chunk.length > limit || !chunk.isWellFormed())).toEqual([]);
      expect(chunks.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      // The line and paragraph chunkers also trim a space that precedes a combining mark.
      const trims = name !== "chunkText" && name !== "chunkMarkdownText";
      const getAllClusters = (segments) =>
        segments.flatMap(getClusters).map((cluster) => (trims ? cluster.trim() : cluster));
      if (getClusters(text).every((cluster) => cluster.length <= limit))
        expect(getAllClusters(chunks)).toEqual(getAllClusters([text]));
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  },
);

test.each(["chunkMarkdownText", "markdownParagraphs"])("%s leaves no fence open and loses no code", async (name) => {
  const markdown = fc.array(fc.oneof(prose, block), { maxLength: 5 }).map((segments) => segments.join(""));
  const getContent = (segments) =>
    segments.map((segment) => segment.replace(FENCE_LINE, "").replace(/\s/g, "")).join("");
  const property = fc.property(markdown, fc.integer({ min: 16, max: 80 }), (text, limit) => {
    const chunks = chunkers[name](text, limit);
    expect(chunks.filter((chunk) => chunk.length > limit || (chunk.match(FENCE_LINE)?.length ?? 0) % 2 === 1)).toEqual(
      [],
    );
    expect(getContent(chunks)).toBe(getContent([text]));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("respects any limit for any sequence of fence markers", async () => {
  const text = fc
    .array(fc.constantFrom("```", "~~~", "`", "\n", "\r\n", " ", "ab", "("), { maxLength: 60, size: "max" })
    .map((segments) => segments.join(""));
  const property = fc.property(text, fc.integer({ min: 1, max: 24 }), (source, limit) => {
    expect(chunkMarkdownText(source, limit).filter((chunk) => chunk === "" || chunk.length > limit)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});
