import { compileMentionPatterns, identityMentionRegexes, matchesMentionPatterns } from "@oc/channel-text";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const isMentioned = (name, text) => matchesMentionPatterns(text, identityMentionRegexes({ name }));

test.each([
  ["Мира", "Мира, привет", "Мираж"],
  ["雪", "@雪 你好", "雪山"],
  ["Nova🌙", "❤️nova?", "supernova🌙"],
  ["Big Bot", "big\u200b\n bot", "bigbot"],
  ["C++", "ask c++", "plan c"],
  ["Zoë", "zoe\u0308!", "zoe"],
  ["a.b", "A.B", "axb"],
])("finds %s in %j and not in %j", (name, matchingText, otherText) => {
  expect(isMentioned(name, matchingText)).toBe(true);
  expect(isMentioned(name, otherText)).toBe(false);
});

test("finds a name in any script and with any decoration, but not inside a word", async () => {
  const word = fc
    .array(
      fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }).filter((text) => /^\p{L}\p{M}*$/u.test(text)),
      { minLength: 2, maxLength: 4 },
    )
    .map((letters) => letters.join(""));
  const decoration = fc.constantFrom("", "", "!", "[", "\\", "$^", "(", "✨", "❤️", "👩‍💻 ", "-");
  const property = fc.property(
    decoration,
    word,
    decoration,
    word,
    decoration,
    (before, first, inside, second, after) => {
      const bare = first + inside + second;
      const name = before + bare + after;
      expect(isMentioned(name, `0 ${name}, 0`)).toBe(true);
      expect(isMentioned(name, `@${bare}`)).toBe(true);
      expect(isMentioned(name, `${bare}0`)).toBe(false);
      expect(isMentioned(name, `_${bare}`)).toBe(false);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("finds an emoji anywhere, and ignores a regex's lastIndex", () => {
  expect(matchesMentionPatterns("hi👩‍💻there", identityMentionRegexes({ emoji: "👩‍💻" }))).toBe(true);
  const global = [/bot/g];
  expect(matchesMentionPatterns("bot", global)).toBe(true);
  expect(matchesMentionPatterns("bot", global)).toBe(true);
});

test("drops invalid and exponential-time patterns with a warning", () => {
  const warnings = [];
  const compiled = compileMentionPatterns(
    ["\bBot\b", "(ab)+", "([+*]x)+", "(a+)?", "(", "(a+)+", "((a*)b){2,}"],
    (message) => warnings.push(message),
  );
  expect(compiled.map(({ source }) => source)).toEqual(["\\bBot\\b", "(ab)+", "([+*]x)+", "(a+)?"]);
  expect(warnings).toHaveLength(3);
});
