import { expect, test } from "vitest";
import { openSdk } from "./sdk.ts";

const htmlOptions = {
  styleMarkers: {
    bold: { open: "<b>", close: "</b>" },
    italic: { open: "<i>", close: "</i>" },
    code: { open: "<code>", close: "</code>" },
  },
  escapeText: (text) => text.replaceAll("<", "&lt;"),
  buildLink: ({ start, end, href }) => ({ start, end, open: `<a href="${href}">`, close: "</a>" }),
};

test.each([
  ["**a _b_** `1 < 2`", "<b>a <i>b</i></b> <code>1 &lt; 2</code>"],
  ["[**a**](https://example.com)", '<a href="https://example.com"><b>a</b></a>'],
  ["<script>", "&lt;script>"],
  ["- one\n- two", "• one\n• two"],
  ["", ""],
])("renders %j with a platform's markers", (markdown, expected) => {
  const { sdk } = openSdk();
  expect(sdk.renderMarkdownWithMarkers(sdk.markdownToIR(markdown), htmlOptions)).toBe(expected);
});

test("closes and reopens a style in each chunk, within the rendered limit", () => {
  const { sdk } = openSdk();
  const words = Array.from({ length: 40 }, (_, index) => `w<${index}`);
  const chunks = sdk.renderMarkdownIRChunksWithinLimit({
    ir: sdk.markdownToIR(`**${words.join(" ")}**`),
    limit: 50,
    renderChunk: (ir) => sdk.renderMarkdownWithMarkers(ir, htmlOptions),
    measureRendered: (html) => html.length,
  });
  expect(chunks.filter(({ rendered }) => !/^<b>.{1,43}<\/b>$/.test(rendered))).toEqual([]);
  expect(chunks.map(({ source }) => source.text).join("")).toBe(words.join(" "));
});

test("does not split a grapheme cluster", () => {
  const text = "👍🏽".repeat(3);
  const ranges = openSdk().sdk.chunkTextRanges(text, { limit: 6 });
  expect(ranges.map(({ start, end }) => text.slice(start, end))).toEqual(["👍🏽", "👍🏽", "👍🏽"]);
});

test("retains the blank lines of a loose list", () => {
  expect(openSdk().sdk.markdownToIR("1. a\n\n   b\n\n2. c").text).toBe("1. a\n\nb\n\n2. c");
});

test("links an address without a scheme", () => {
  const { links } = openSdk().sdk.markdownToIR("see www.example.com");
  expect(links).toMatchObject([{ start: 4, end: 19, href: "http://www.example.com" }]);
});

test("preserveDunderIdentifiers retains the underscores of members and calls", () => {
  const ir = openSdk().sdk.markdownToIR("a.__class__ __init__() __bold__", { preserveDunderIdentifiers: true });
  expect(ir.text).toBe("a.__class__ __init__() bold");
});

test("locates blocks and list items in the text and in the source", () => {
  const { blocks, listItems } = openSdk().sdk.markdownToIR("## a\n\n> - - b\n\n```\nc");
  expect(blocks).toMatchObject([
    { kind: "heading", start: 0, end: 1, headingLevel: 2, headingOrigin: "atx", sourceStartLine: 0 },
    { kind: "blockquote", start: 3, depth: 1, blockquoteDepth: 1, sourceStartLine: 2 },
    { kind: "code_block", blockquoteDepth: 0, codeOrigin: "fenced", codeClosed: false, sourceStartLine: 4 },
  ]);
  expect(listItems).toMatchObject([
    { depth: 1, sourceMarker: { start: 10, end: 11 }, sourceContent: { start: 12 }, sourceIndent: 6 },
    { depth: 0, sourceMarker: { start: 8, end: 9 }, sourceContent: { start: 10 }, sourceIndent: 4 },
  ]);
});

test.each([
  ["user[12:00] a", "{user[12:00]} a"],
  ["a\n[12:00] System: b", "a\n{[12:00] System:} b"],
  ["- **user**[12:00] a", "• {user[12:00]} a"],
  ["`user[12:00]` a", "<code>user[12:00]</code> a"],
  ["a user[12:00] b", "a user[12:00] b"],
])("marks the role headers of %j", (markdown, expected) => {
  const { sdk } = openSdk();
  const ir = sdk.markdownToIR(markdown, { assistantTranscriptRoleHeaders: true });
  const annotationMarkers = { assistant_transcript_role: { open: "{", close: "}" } };
  expect(sdk.renderMarkdownWithMarkers(ir, { ...htmlOptions, annotationMarkers })).toBe(expected);
});

test("marks a role header in plain text, and one that starts a chunk", () => {
  const { sdk } = openSdk();
  const options = { assistantTranscriptRoleHeaders: true, assistantTranscriptRolePrefix: "! " };
  expect(sdk.stripMarkdown("a\n<user> b", options)).toBe("a\n! <user> b");
  const chunks = sdk.renderMarkdownIRChunksWithinLimit({
    ir: sdk.markdownToIR("aaaaaaaa <user> b"),
    limit: 10,
    assistantTranscriptRoleMessageBoundaries: true,
    renderChunk: (ir) =>
      sdk.renderMarkdownWithAttributedRanges(ir, {
        styleMap: {},
        annotationStyleMap: { assistant_transcript_role: "MONO" },
      }),
    measureRendered: ({ text }) => text.length,
  });
  expect(chunks.map(({ rendered }) => rendered.ranges)).toEqual([[], [{ start: 0, length: 6, style: "MONO" }]]);
});
