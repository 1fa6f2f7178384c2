import { exceedsBytes } from "../values/strings.ts";
import { createInvalidInputError } from "./errors.ts";

/** What a write to a full namespace does: delete the oldest entries, or fail. */
export type OverflowPolicy = "evict-oldest" | "reject-new";

const NAMESPACE = /^[a-z0-9][a-z0-9._-]{0,127}$/i;
const MAX_KEY_BYTES = 512;
const MAX_DATE_MS = 8.64e15;

/** Returns `id`. Throws `INVALID_INPUT` if it is blank or has the reserved prefix `core:`. */
export function validatePluginId(id: unknown): string {
  if (typeof id !== "string" || !id.trim()) throw createInvalidInputError("The plugin id must be a non-empty string");
  if (id.startsWith("core:")) throw createInvalidInputError('Plugin ids that start with "core:" are reserved');
  return id;
}

/** Returns the trimmed `namespace`. Throws `INVALID_INPUT` unless it is a name of 1 to 128 characters. */
export function validateNamespace(namespace: unknown): string {
  const name = typeof namespace === "string" ? namespace.trim() : "";
  if (NAMESPACE.test(name)) return name;
  throw createInvalidInputError(
    'namespace must be 1 to 128 letters, digits, ".", "_" or "-", and start with a letter or digit',
  );
}

/** One plugin's namespace. */
export interface QualifiedNamespace {
  /** `<pluginId>/<namespace>`, unique across plugins. */
  id: string;
  pluginId: string;
}

/** Validates `pluginId` and `namespace`, and combines them. Throws `INVALID_INPUT`. */
export function qualifyNamespace(pluginId: string, namespace: unknown): QualifiedNamespace {
  return { id: `${validatePluginId(pluginId)}/${validateNamespace(namespace)}`, pluginId };
}

/** Returns the trimmed `key`. Throws `INVALID_INPUT` if it is blank, malformed or over 512 bytes of UTF-8. */
export function validateKey(key: unknown): string {
  if (typeof key !== "string") throw createInvalidInputError(`key must be a string, not ${typeof key}`);
  const text = key.trim();
  if (!text) throw createInvalidInputError("key must not be empty");
  if (exceedsBytes(text, MAX_KEY_BYTES))
    throw createInvalidInputError(`key must be at most ${MAX_KEY_BYTES} bytes of UTF-8`);
  // UTF-8 cannot encode a lone surrogate, so two such keys could be stored as one.
  if (!text.isWellFormed()) throw createInvalidInputError("key must not contain a lone surrogate");
  return text;
}

/** Returns `value`. Throws `INVALID_INPUT`, naming `name`, unless it is an integer from `min` to `max`. */
export function validateInteger(name: string, value: unknown, min: number, max = Number.MAX_SAFE_INTEGER): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw createInvalidInputError(`${name} must be an integer ${range}`);
}

/** Returns `ttlMs`, or `undefined` for no expiry. Throws `INVALID_INPUT` unless the expiry is a valid `Date`. */
export function validateTtl(name: string, ttlMs: unknown, now: number): number | undefined {
  return ttlMs === undefined || ttlMs === null ? undefined : validateInteger(name, ttlMs, 1, MAX_DATE_MS - now);
}

/** Returns `policy`, by default `"evict-oldest"`. Throws `INVALID_INPUT` for an unknown one. */
export function validateOverflowPolicy(policy: unknown = "evict-oldest"): OverflowPolicy {
  if (policy === "evict-oldest" || policy === "reject-new") return policy;
  throw createInvalidInputError('overflowPolicy must be "evict-oldest" or "reject-new"');
}

/** Returns a function that throws `INVALID_INPUT` when a namespace is reopened with different `settings`. */
export function createReopenValidator(): (namespace: string, settings: object) => void {
  const opened = new Map<string, string>();
  return (namespace, settings) => {
    const requested = JSON.stringify(settings);
    const first = opened.get(namespace) ?? requested;
    if (first !== requested)
      throw createInvalidInputError(`Namespace "${namespace}" is already open with other options: ${first}`);
    opened.set(namespace, requested);
  };
}
