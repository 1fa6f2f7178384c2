import { omitUndefined, trimToUndefined } from "@oc/core";
import { TaskFlowError } from "./errors.ts";
import type { Origin } from "./records.ts";
import type { Binding } from "./types.ts";

/** Keys and ids are indexed, and PostgreSQL limits the size of an index entry. */
const MAX_ID_LENGTH = 512;

const createInvalidInputError = (message: string): TaskFlowError => new TaskFlowError("TASK_INVALID_INPUT", message);

/** Returns `value` untrimmed, because a goal or a task may be indented code. */
export function requireText(name: string, value: unknown): string {
  if (typeof value === "string" && trimToUndefined(value)) return value;
  throw createInvalidInputError(`${name} must be a non-empty string`);
}

export function validateOptionalId(name: string, value: unknown): string | undefined {
  const id = trimToUndefined(value);
  if (id === undefined || (id.length <= MAX_ID_LENGTH && id.isWellFormed())) return id;
  throw createInvalidInputError(`${name} must be at most ${MAX_ID_LENGTH} well-formed characters`);
}

export function validateEnum<Value extends string>(name: string, value: unknown, allowed: readonly Value[]): Value {
  if (allowed.includes(value as Value)) return value as Value;
  throw createInvalidInputError(`${name} must be one of: ${allowed.join(", ")}`);
}

export function validateOptionalTime(name: string, value: unknown): number | undefined {
  if (value === undefined || value === null) return undefined;
  if (Number.isFinite(value)) return value as number;
  throw createInvalidInputError(`${name} must be a time in epoch milliseconds`);
}

function normalizeOrigin(origin: Origin | undefined): Origin | undefined {
  const threadId = Number.isFinite(origin?.threadId) ? origin?.threadId : trimToUndefined(origin?.threadId);
  const fields = omitUndefined({
    channel: trimToUndefined(origin?.channel)?.toLowerCase(),
    to: trimToUndefined(origin?.to),
    accountId: trimToUndefined(origin?.accountId)?.toLowerCase(),
    threadId,
  });
  return Object.keys(fields).length > 0 ? fields : undefined;
}

export function validateBinding(sessionKey: unknown, origin: Origin | undefined): Binding {
  const requesterOrigin = normalizeOrigin(origin);
  return {
    sessionKey: requireText("sessionKey", validateOptionalId("sessionKey", sessionKey)),
    ...(requesterOrigin && { requesterOrigin }),
  };
}
