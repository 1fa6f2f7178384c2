import { isRecord } from "@oc/core";
import { ConfigError } from "./errors.ts";

export const MAX_DEPTH = 64;

export const createTooDeepError = (): ConfigError =>
  new ConfigError("CONFIG_TOO_LARGE", `The config is nested more than ${MAX_DEPTH} levels deep`);

export type Tree = Record<string, unknown>;
export type KeyPath = readonly string[];

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw createTooDeepError();
}

export function isEqual(a: unknown, b: unknown): boolean {
  return process.getBuiltinModule("node:util").isDeepStrictEqual(a, b);
}

/** Sets an own property, also for the key `__proto__`. */
export function setOwnProperty(tree: Tree, key: string, value: unknown): void {
  if (key !== "__proto__") tree[key] = value;
  else Object.defineProperty(tree, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Maps each item, and returns `container` itself if none changes, so that views share unchanged subtrees. */
export function mapItems(container: Tree, change: (item: unknown, key: string) => unknown): Tree {
  let result = container;
  for (const key of Object.keys(container)) {
    const item = change(container[key], key);
    if (Object.is(item, container[key])) continue;
    if (result === container) result = copyShallow(container);
    setOwnProperty(result, key, item);
  }
  return result;
}

export function copyShallow(container: Tree): Tree {
  return Array.isArray(container) ? ([...container] as unknown as Tree) : { ...container };
}

export function isContainer(value: unknown): value is Tree {
  return typeof value === "object" && value !== null;
}

/** Returns the value at `path`, following only own keys of objects and arrays. */
export function getValueAt(root: unknown, ...path: KeyPath): unknown {
  return path.reduce((value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

export function unionKeys(a: Tree, b: Tree): string[] {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])];
}

/** Returns the dotted paths of the values that differ. An array counts as one value. */
export function listChangedPaths(before: unknown, after: unknown, path: KeyPath = []): string[] {
  if (isEqual(before, after)) return [];
  const a = before ?? {};
  const b = after ?? {};
  const keys = isRecord(a) && isRecord(b) ? unionKeys(a, b) : [];
  if (keys.length === 0) return [path.join(".")];
  return keys.flatMap((key) => listChangedPaths(getValueAt(a, key), getValueAt(b, key), [...path, key]));
}
