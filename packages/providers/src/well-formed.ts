/**
 * Replaces each lone surrogate in the strings and keys of `value` with U+FFFD. Vendors reject a request that contains
 * one as invalid JSON. An object or array without one is returned as it is.
 */
export function toWellFormed<Value>(value: Value): Value {
  return isWellFormed(value) ? value : (replaceSurrogates(value) as Value);
}

const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !ArrayBuffer.isView(value);

function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (Array.isArray(value)) return value.every(isWellFormed);
  if (!isContainer(value)) return true;
  // This visits every message of every request, so it allocates no array of keys.
  for (const key in value) if (!key.isWellFormed() || !isWellFormed(value[key])) return false;
  return true;
}

function replaceSurrogates(value: unknown): unknown {
  if (typeof value === "string") return value.toWellFormed();
  if (Array.isArray(value)) return value.map(replaceSurrogates);
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), replaceSurrogates(item)]));
}
