import { exceedsBytes, getErrorMessage, trimToUndefined } from "@oc/core";
import { createInvalidError, createLimitError } from "./errors.ts";

export const MAX_EVENTS = 2 ** 24;
const MAX_EVENT_BYTES = 128 * 2 ** 20;
/** Ids are indexed, and PostgreSQL limits the size of an index entry. */
const MAX_ID_BYTES = 1024;

/** Returns the reason why `id` is not a valid id or key, or `undefined` if it is valid. */
export function getIdError(id: unknown): string | undefined {
  if (typeof id !== "string" || !trimToUndefined(id)) return "must be a string that is not empty";
  if (exceedsBytes(id, MAX_ID_BYTES)) return `must be at most ${MAX_ID_BYTES} bytes`;
  return id.isWellFormed() ? undefined : "must not contain a lone surrogate";
}

export function validateId(name: string, id: unknown): string {
  const validationError = getIdError(id);
  if (validationError) throw createInvalidError(`The ${name} ${validationError}`);
  return id as string;
}

export function toJson(name: string, value: unknown, maxBytes = MAX_EVENT_BYTES): string {
  let json: string;
  try {
    json = JSON.stringify(value) ?? "null";
  } catch (cause) {
    throw createInvalidError(`The ${name} cannot be stored as JSON: ${getErrorMessage(cause)}`, { cause });
  }
  if (exceedsBytes(json, maxBytes)) throw createLimitError(`The ${name} is larger than ${maxBytes} bytes as JSON`);
  return json;
}

export function validateLimit(name: string, value: unknown, defaultValue: number, max: number): number {
  if (value === undefined) return defaultValue;
  if (typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= max) return value;
  throw Object.assign(new RangeError(`${name} must be an integer from 1 to ${max}`), { code: "TRANSCRIPT_INVALID" });
}
