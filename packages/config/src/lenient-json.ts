import { parseJson5 } from "./read.ts";

const CODE_FENCE = /^```\w*\s([\s\S]*)```$/;
const STRING_OR_PYTHON_LITERAL = /"(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\]|\\[\s\S])*'?|\b(?:True|False|None)\b/g;
const PYTHON_LITERALS: Record<string, string> = { True: "true", False: "false", None: "null" };
/** JSON5 drops the backslash of an unknown escape, but in `"C:\dir"` or `"\d+"` the model probably means it. */
const ESCAPE = /\\([\s\S])/g;
const JSON_ESCAPES = `"'\\/bfnrtu`;

/**
 * Parses JSON as models miswrite it: as JSON5, with Python's literals, with line breaks in strings, or in a code fence.
 * Returns `undefined` for anything else, including truncated text and unknown escapes.
 */
export function parseLenientJson(source: string): unknown {
  const text = source.trim();
  const json = (CODE_FENCE.exec(text)?.[1] ?? text).replace(
    STRING_OR_PYTHON_LITERAL,
    (token) => PYTHON_LITERALS[token] ?? token.replaceAll("\n", "\\n").replaceAll("\r", "\\r"),
  );
  if (json.matchAll(ESCAPE).some(([, character = ""]) => !JSON_ESCAPES.includes(character))) return undefined;
  try {
    return parseJson5(json);
  } catch {
    return undefined;
  }
}
