import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { errorCode, getErrorMessage } from "@oc/core";
import { ConfigError } from "./errors.ts";
import { createTooDeepError, MAX_DEPTH } from "./tree.ts";

export const MAX_BYTES = 16 * 1024 * 1024;
export const COMMENT = /\/\/[^\n\r\u2028\u2029]*|\/\*.*?\*\//gs;
export const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'/s;
const NESTING_TOKENS = new RegExp(`${COMMENT.source}|${STRING.source}|/\\*|["'{}[\\]]`, "gs");

/** Returns the file's text, or `null` if it does not exist. A byte order mark is retained for writes. */
export function readText(path: string): string | null {
  try {
    if (statSync(path).size <= MAX_BYTES)
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (cause) {
    const code = errorCode(cause);
    if (code === "ENOENT" || code === "ENOTDIR") return null;
    const reason = code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? "save it as UTF-8" : getErrorMessage(cause);
    throw new ConfigError("CONFIG_UNREADABLE", `Cannot read the config ${path}: ${reason}`, { cause });
  }
  throw new ConfigError("CONFIG_TOO_LARGE", `The config ${path} is larger than 16 MiB`);
}

/** Parses JSON5 `text`. Plain JSON avoids the 5 ms that the parser takes to load. Throws a `SyntaxError`. */
export function parseJson5(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const json5: typeof import("json5") = createRequire(import.meta.url)("json5");
    return json5.parse(text);
  }
}

function hasOnlyComments(text: string): boolean {
  const blank = new RegExp(`\\s+|${COMMENT.source}`, "gsy");
  return text.replace(blank, "") === "";
}

/** The parser builds every level before any is checked, which takes gigabytes for a file of brackets. */
function checkNesting(text: string): void {
  let depth = 0;
  for (const [token] of text.matchAll(NESTING_TOKENS)) {
    // The parser reports an unterminated comment or string.
    if (["/*", '"', "'"].includes(token)) return;
    if (token === "]" || token === "}") depth--;
    if ((token === "[" || token === "{") && depth++ > MAX_DEPTH) throw createTooDeepError();
  }
}

/**
 * Parses a config file. A missing file, or one with only comments, is `{}`. A blank one throws `CONFIG_UNREADABLE`: a
 * crash or a full disk leaves such a file, and `{}` would select another database and remove every restriction.
 */
export function parseText(text: string | null, path: string): unknown {
  if (text?.replaceAll("\0", "").trim() === "") {
    const message = `The config ${path} is blank. Restore it from a backup, or write {} to it to use the defaults`;
    throw new ConfigError("CONFIG_UNREADABLE", message);
  }
  if (text === null || hasOnlyComments(text)) return {};
  checkNesting(text);
  try {
    return parseJson5(text);
  } catch (error) {
    const reason = getErrorMessage(error).replace(/^JSON5: (.*) at (\d+):(\d+)$/, "$1 at line $2, column $3");
    throw new ConfigError("CONFIG_SYNTAX", `The config ${path} has a syntax error: ${reason}`);
  }
}
