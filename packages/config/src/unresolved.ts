import { ConfigError } from "./errors.ts";
import { getValueAt, isContainer, type KeyPath, type Tree } from "./tree.ts";

const UNRESOLVED_KEYS = Symbol.for("oc.config.unresolved");
/** No header, path or argument may contain a NUL, so a placeholder can never be used as one. */
const PLACEHOLDER = "\0unresolved: ";

/** Replaces an unresolved array item: an allow list that lost its items would allow everything. */
export const createPlaceholder = (message: string): string => PLACEHOLDER + message;

export function getPlaceholderMessage(value: unknown): string | undefined {
  return typeof value === "string" && value.startsWith(PLACEHOLDER) ? value.slice(PLACEHOLDER.length) : undefined;
}

/** Removes the unresolved keys of `object`, and records them in a non-enumerable property. */
export function omitUnresolved(object: Tree): Tree {
  const { resolved = [], omitted } = Object.groupBy(Object.entries(object), ([, value]) =>
    getPlaceholderMessage(value) ? "omitted" : "resolved",
  );
  if (!omitted) return object;
  return Object.defineProperty(Object.fromEntries(resolved), UNRESOLVED_KEYS, { value: Object.fromEntries(omitted) });
}

function findMessage(value: unknown, path: KeyPath, depth = 0): string | undefined {
  if (!isContainer(value)) return getPlaceholderMessage(value);
  const omitted: Tree | undefined = Reflect.get(value, UNRESOLVED_KEYS);
  const key = path[depth];
  if (key !== undefined)
    return findMessage((omitted && getValueAt(omitted, key)) ?? getValueAt(value, key), path, depth + 1);
  return [omitted, ...Object.values(value)].map((item) => findMessage(item, [])).find(Boolean);
}

/**
 * Returns the error message for a value at or under `path` whose variable or secret did not resolve. `config` is a
 * snapshot or part of one. `path` is dotted, or an array if a key contains a dot.
 */
export function findUnresolved(config: object | undefined, path: string | KeyPath = []): string | undefined {
  return findMessage(config, typeof path === "string" ? path.split(".") : path);
}

/** Throws `CONFIG_UNRESOLVED` if `findUnresolved` finds anything. Call it before applying an unsafe default. */
export function assertResolved(config: object | undefined, ...paths: (string | KeyPath)[]): void {
  for (const path of paths.length ? paths : [[]]) {
    const message = findUnresolved(config, path);
    if (message) throw new ConfigError("CONFIG_UNRESOLVED", message);
  }
}
