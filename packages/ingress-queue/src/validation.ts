import { exceedsBytes, getErrorMessage } from "@oc/core";
import { createInvalidInputError, IngressError } from "./errors.ts";
import { findLossyValue, type LossyValue } from "./find-lossy-value.ts";
import type { ChangePrecondition } from "./port.ts";
import type { IngressOrder, IngressRef } from "./types.ts";

const MAX_JSON_BYTES = 16 * 1024 * 1024;
/** An id, a lane key and a queue name must together fit in one PostgreSQL index entry. */
export const MAX_KEY_BYTES = 1024;
const MAX_ERROR_TEXT_LENGTH = 16_384;

export function validateName(name: string, value: unknown, maxBytes: number = MAX_KEY_BYTES): string {
  if (typeof value !== "string" || !value) throw createInvalidInputError(`${name} must be a non-empty string`);
  if (exceedsBytes(value, maxBytes)) {
    throw new IngressError("INGRESS_LIMIT_EXCEEDED", `${name} must be at most ${maxBytes} bytes of UTF-8`);
  }
  if (!value.isWellFormed()) throw createInvalidInputError(`${name} must not contain a lone surrogate`);
  return value;
}

export function validateEventId(id: unknown): string {
  return validateName("The event id", typeof id === "string" ? id.trim() : id);
}

export function validateLaneKey(laneKey: unknown): string | undefined {
  return (laneKey ?? "") === "" ? undefined : validateName("laneKey", laneKey);
}

export function validateRef(ref: IngressRef): ChangePrecondition {
  const id = validateEventId(typeof ref === "string" ? ref : ref?.id);
  if (typeof ref === "string" || !ref.claim) return { id, status: "pending" };
  return { id, status: "claimed", token: validateName("claim.token", ref.claim.token) };
}

/** Returns `value`. Throws `INGRESS_INVALID_INPUT`, naming `name`, unless it is a finite number of at least `min`. */
export function validateNumber(name: string, value: unknown, min = -Number.MAX_VALUE): number {
  if (typeof value === "number" && Number.isFinite(value) && value >= min) return value;
  throw createInvalidInputError(
    `${name} must be a finite number${min === -Number.MAX_VALUE ? "" : ` of at least ${min}`}`,
  );
}

/**
 * Returns `value` rounded down, and at least 1. `"all"` and `Infinity` mean no limit. Throws `INGRESS_INVALID_INPUT`.
 */
export function validateLimit(name: string, value: unknown): number {
  if (value === "all" || value === Number.POSITIVE_INFINITY) return Number.MAX_SAFE_INTEGER;
  return Math.min(Math.max(1, Math.floor(validateNumber(name, value))), Number.MAX_SAFE_INTEGER);
}

/** Returns `orderBy`, by default `received`. Throws `INGRESS_INVALID_INPUT` for an unknown order. */
export function validateOrder(orderBy: unknown = "received"): IngressOrder {
  if (orderBy === "received" || orderBy === "id") return orderBy;
  throw createInvalidInputError('orderBy must be "received" or "id"');
}

export function validateStringList(name: string, values: Iterable<string> | undefined): string[] {
  const list = typeof values === "object" && values && Symbol.iterator in values ? [...values] : (values ?? []);
  if (Array.isArray(list) && list.every((value) => typeof value === "string")) return list;
  throw createInvalidInputError(`${name} must be an array or set of strings`);
}

/**
 * Truncates a long error `text` instead of rejecting it, because the outcome that it describes must still be stored.
 */
export function validateErrorText(name: string, text: unknown): string | undefined {
  if (text === undefined || text === null) return undefined;
  if (typeof text !== "string") throw createInvalidInputError(`${name} must be a string`);
  return text.slice(0, MAX_ERROR_TEXT_LENGTH).toWellFormed();
}

/** Throws `INGRESS_INVALID_INPUT` if JSON would lose a part of `value`, and `INGRESS_LIMIT_EXCEEDED` over 16 MiB. */
export function toJson(name: string, value: unknown): string | undefined {
  if (value === undefined) return undefined;
  let json: string | undefined;
  let isTooLarge: boolean;
  let lossy: LossyValue | undefined;
  try {
    json = JSON.stringify(value);
    isTooLarge = exceedsBytes(json ?? "", MAX_JSON_BYTES);
    lossy = isTooLarge ? undefined : findLossyValue(value);
  } catch (cause) {
    throw createInvalidInputError(`${name} cannot be serialized as JSON: ${getErrorMessage(cause)}`, { cause });
  }
  if (isTooLarge)
    throw new IngressError("INGRESS_LIMIT_EXCEEDED", `${name} is over 16 MiB as JSON. Store a reference to it instead`);
  if (!lossy) return json;
  throw createInvalidInputError(`${[name, ...lossy.path].join(".")} is ${lossy.description}, which JSON cannot store`);
}
