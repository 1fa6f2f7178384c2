import { errorCode } from "../errors.ts";
import { isSecretName, REDACTED } from "./patterns.ts";
import type { Redactor } from "./redactor.ts";

export interface RedactValueOptions {
  /** Objects nested deeper become `"[omitted]"`. Default: no limit. */
  maxDepth?: number;
  /** Objects and arrays beyond this count become `"[omitted]"`. Default: no limit. */
  maxObjects?: number;
}

/** Reading the global `Headers` would load the HTTP client of Node. */
const isHeaders = (value: object): value is Headers =>
  Symbol.toStringTag in value && value[Symbol.toStringTag] === "Headers";

function toSerializable(value: object): unknown {
  if (Error.isError(value)) {
    const { name, message, stack, cause } = value;
    return { name, message, code: errorCode(value), stack, cause };
  }
  if (ArrayBuffer.isView(value)) return `[${value.byteLength} bytes]`;
  if (value instanceof Map || isHeaders(value)) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
}

/**
 * Returns a JSON-compatible copy of any value for a log or an event. Strings pass through `redactor`,
 * and fields that `isSecretName` matches are replaced. It never throws.
 */
export function redactValue(
  redactor: Pick<Redactor, "redactText">,
  root: unknown,
  { maxDepth = Infinity, maxObjects = Infinity }: RedactValueOptions = {},
): unknown {
  let objectCount = 0;

  function visitValue(value: unknown, ancestors: readonly object[]): unknown {
    if (typeof value === "bigint" || typeof value === "string") return redactor.redactText(String(value));
    if (typeof value !== "object" || value === null) return typeof value === "function" ? undefined : value;
    if (ancestors.includes(value)) return "[circular]";
    if (ancestors.length >= maxDepth || ++objectCount > maxObjects) return "[omitted]";
    try {
      const fields = toSerializable(value);
      const path = [...ancestors, value];
      if (typeof fields !== "object" || fields === null) return visitValue(fields, path);
      if (Array.isArray(fields)) return fields.map((item) => visitValue(item, path));
      const isImage = "type" in fields && fields.type === "image";
      const entries = Object.entries(fields).map(([key, item]) => {
        if (isImage && key === "data") return [key, item];
        return [redactor.redactText(key), item && isSecretName(key) ? REDACTED : visitValue(item, path)];
      });
      return Object.fromEntries(entries);
    } catch {
      return "[unreadable]";
    }
  }

  return visitValue(root, []);
}
