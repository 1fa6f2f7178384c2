import { getOwnProperty, isRecord } from "@oc/core";
import { ConfigError } from "../errors.ts";
import type { Config } from "../schema/root.ts";
import { toSecretRef } from "../secrets/reference.ts";
import {
  checkDepth,
  copyShallow,
  getValueAt,
  isContainer,
  isEqual,
  type KeyPath,
  setOwnProperty,
  type Tree,
} from "../tree.ts";
import { getPlaceholderMessage } from "../unresolved.ts";
import type { Substitution, View } from "../view.ts";
import { alignItems } from "./align.ts";
import { indexReferences } from "./references.ts";

/** The value at one path before the write, in both views. */
interface PreviousValue {
  source: unknown;
  runtime: unknown;
}

export interface Draft {
  /** The runtime view, but with each unresolved value as written, so that it can be moved or deleted. */
  config: Config;
  /** A key that is missing from one of these objects was deleted on purpose. */
  objects: Set<object>;
}

const getChild = ({ source, runtime }: PreviousValue, key: string): PreviousValue => ({
  source: getValueAt(source, key),
  runtime: getValueAt(runtime, key),
});

function buildDraftValue(before: PreviousValue, objects?: Set<object>): unknown {
  const { source, runtime } = before;
  if (!isContainer(runtime))
    return runtime === undefined || getPlaceholderMessage(runtime) ? structuredClone(source) : runtime;
  const copy = copyShallow(source as Tree);
  for (const key of Object.keys(copy))
    setOwnProperty(copy, key, buildDraftValue({ source: copy[key], runtime: getOwnProperty(runtime, key) }, objects));
  objects?.add(copy);
  return copy;
}

export function createDraft(view: View): Draft {
  const objects = new Set<object>();
  return { config: buildDraftValue(view, objects) as Config, objects };
}

/** Matches each new item to an old index: by `id`, else by equality, else by position. */
function traceItems(items: unknown[], old: unknown[]): (number | undefined)[] {
  const getIdentity = (item: unknown): string => JSON.stringify(getValueAt(item, "id") ?? item);
  const indexesByIdentity = Map.groupBy([...old.keys()].reverse(), (index) => getIdentity(old[index]));
  const aligned = alignItems(old, items);
  const found = items.map((item) => indexesByIdentity.get(getIdentity(item))?.pop());
  const matchedIndexes = new Set(found);
  return found.map((oldIndex, index) => {
    const isNew = getValueAt(items[index], "id") !== undefined || matchedIndexes.has(aligned[index]);
    return oldIndex ?? (isNew ? undefined : aligned[index]);
  });
}

function assertPlainData(value: unknown, path: string[]): void {
  checkDepth(path.length);
  const plain = isContainer(value)
    ? Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value))
    : !["function", "symbol", "bigint"].includes(typeof value);
  if (!plain)
    throw new ConfigError("CONFIG_INVALID", `The config cannot store ${path.join(".")}: it is not plain data`);
  for (const key of isContainer(value) ? Object.keys(value) : []) {
    path.push(key);
    assertPlainData((value as Tree)[key], path);
    path.pop();
  }
}

/** Converts an edited config to a source view, replacing each resolved value with its reference. */
export function restoreSource(
  next: unknown,
  view: View,
  draft: Draft,
  previousSubstitutions: readonly Substitution[],
): Tree {
  if (!isRecord(next)) throw new ConfigError("CONFIG_INVALID", "The next config must be an object");
  assertPlainData(next, []);
  const substitutions = [...previousSubstitutions, ...view.substitutions];
  const references = indexReferences(substitutions, next);
  const byPath = Map.groupBy(substitutions, ({ path }) => JSON.stringify(path));

  function restoreText(text: string, { source, runtime }: PreviousValue, path: KeyPath): unknown {
    if (text === runtime) return source;
    const substitution = byPath
      .get(JSON.stringify(path))
      ?.findLast(({ value, kind }) => value === text && kind !== "variable");
    return substitution && isEqual(substitution.written, substitution.kind === "secret" ? toSecretRef(source) : source)
      ? source
      : references.forText(text, path);
  }

  function restoreObject(object: Tree, before: PreviousValue, path: KeyPath): Tree {
    const entries = Object.entries(object).filter(([, item]) => item !== undefined);
    const restored = entries.map(([key, item]) => {
      if (getValueAt(before.source, key) === undefined) references.checkKey(key, path);
      return [key, restoreValue(item, getChild(before, key), [...path, key])];
    });
    // A copy of a snapshot lacks the keys that did not resolve, which its writer never saw.
    const isCopy = isRecord(before.runtime) && !draft.objects.has(object);
    const unseen = Object.entries(isCopy ? (before.source as Tree) : {}).filter(
      ([key]) => getValueAt(before.runtime, key) === undefined && getValueAt(object, key) === undefined,
    );
    return Object.fromEntries([...restored, ...unseen]);
  }

  function restoreValue(value: unknown, before: PreviousValue, path: KeyPath): unknown {
    if (value === undefined) return null;
    if (isEqual(value, before.source)) return before.source;
    if (typeof value === "string") return restoreText(value, before, path);
    if (isRecord(value)) return restoreObject(value, before, path);
    if (!Array.isArray(value)) return value;
    const seen = draft.objects.has(value) ? buildDraftValue(before) : before.runtime;
    const origins = traceItems([...value], Array.isArray(seen) ? seen : []);
    return origins.map((origin, index) =>
      restoreValue(value[index], getChild(before, String(origin)), [...path, String(index)]),
    );
  }

  return restoreObject(next, view, []);
}
