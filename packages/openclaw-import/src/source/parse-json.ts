import { isRecord } from "@oc/core";
import { SkipError } from "../errors.ts";

/** Throws a `SkipError` if `json` is invalid. The error of `JSON.parse` would quote a secret or a conversation. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new SkipError("The stored value is not valid JSON");
  }
}

/** Throws a `SkipError` unless `json` is an object. Its fields are not validated. */
export function parseObject<Fields = Record<string, unknown>>(json: string): Fields {
  const value = parseJson(json);
  if (isRecord(value)) return value as Fields;
  throw new SkipError("The stored value is not a JSON object");
}
