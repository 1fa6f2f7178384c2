import { convertMarkdownTables, stripInlineMarkdown } from "@oc/channel-text";
import { expect, test } from "vitest";

const table = "| Name | Note | Ok |\n|:--|--:|-|\n| **雪** | [a\\|b](http://x) | |\n| Ada | `x_y_` | 🙂 |";

test("turns rows into bullets, keeping their styles", () => {
  expect(convertMarkdownTables(table, "bullets")).toBe(
    "**雪**\n• Note: [a|b](http://x)\n\n**Ada**\n• Note: `x_y_`\n• Ok: 🙂",
  );
  expect(convertMarkdownTables("| Fruit |\n| - |\n| fig |", "bullets")).toBe("• Fruit: fig");
});

test("pads plain cells to their display width", () => {
  expect(convertMarkdownTables(table, "code").split("\n")).toEqual([
    "```",
    "| Name | Note | Ok |",
    "| ---- | ---- | --- |",
    "| 雪   | a|b  |    |",
    "| Ada  | x_y_ | 🙂 |",
    "```",
  ]);
});

test("does not widen a column for a cell of over 1,000 characters", () => {
  const longCell = "x".repeat(1001);
  expect(convertMarkdownTables(`Name|Note\n-|-\nAda|${longCell}\nBo|ok`, "code").split("\n")).toEqual([
    "```",
    "| Name | Note |",
    "| ---- | ---- |",
    `| Ada  | ${longCell} |`,
    "| Bo   | ok   |",
    "```",
  ]);
});

test("changes no byte outside a table, and none in a code block", () => {
  const before = "# Title\r\n> ![i](u) a | b\r\n```md\r\na|b\r\n-|-\r\n```\r\n";
  const after = "\r\n\r\n    a|b\r\n    -|-\r\n";
  expect(convertMarkdownTables(`${before}k|v\r\n-|-\r\na|1${after}`, "bullets")).toBe(
    `${before}**a**\r\n• v: 1${after}`,
  );
  expect(convertMarkdownTables(table, "off")).toBe(table);
});

test.each(["code", "bullets"])("leaves a table unchanged if %s would enlarge it over 64 times", (mode) => {
  const wideHeaderTable = `a|${"b".repeat(1000)}\n-|-\n${"1|2\n".repeat(10_000)}`;
  expect(convertMarkdownTables(wideHeaderTable, mode)).toBe(wideHeaderTable);
});

test("strips styles, but not literal delimiters", () => {
  expect(stripInlineMarkdown("**a *b* c** ~~d~~ _e_ ![f](g_(h))")).toBe("a b c d e f");
  expect(stripInlineMarkdown("snake_case_name, 2 * 3 * 4, \\*x\\* and `**y**`")).toBe(
    "snake_case_name, 2 * 3 * 4, *x* and **y**",
  );
});
