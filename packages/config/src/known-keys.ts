// Reads the key paths from the config's schema, so that no second list has to be maintained.
import { getOwnProperty, lazy } from "@oc/core";
import { configSchema } from "./schema/root.ts";
import type { KeyPath } from "./tree.ts";

/** The properties through which valibot schemas nest. */
export interface SchemaNode {
  type: string;
  wrapped?: SchemaNode;
  options?: readonly unknown[];
  entries?: Record<string, SchemaNode>;
  /** The schema of a record's values, a list's items, or an object's undeclared keys. */
  value?: SchemaNode;
  item?: SchemaNode;
  rest?: SchemaNode;
}

/** Returns the object, record or list schema in `node`, or `undefined` if its value has no declared keys. */
export function findContainerSchema(node: SchemaNode): SchemaNode | undefined {
  if (node.wrapped) return findContainerSchema(node.wrapped);
  if (node.type === "union") return (node.options as SchemaNode[]).map(findContainerSchema).find(Boolean);
  return node.entries || node.value || node.item ? node : undefined;
}

/** Returns the schema of `container[key]`, or `undefined` if the key is unknown. */
export function findChildSchema({ entries, value, item, rest }: SchemaNode, key: string): SchemaNode | undefined {
  return getOwnProperty(entries, key) ?? value ?? item ?? rest;
}

/** Returns the path of every key that `node` declares, each after `path`. */
export function listKeyPaths(node: SchemaNode, path: KeyPath): KeyPath[] {
  const container = findContainerSchema(node);
  if (!container) return [];
  const anyKey = findChildSchema(container, "*");
  return Object.entries({ ...container.entries, ...(anyKey && { "*": anyKey }) }).flatMap(([key, child]) => [
    [...path, key],
    ...listKeyPaths(child, [...path, key]),
  ]);
}

/** Returns the path of every key that the schema declares, sections included. `*` stands for an id or a list index. */
export const listKnownKeys: () => KeyPath[] = lazy(() => listKeyPaths(configSchema, []));
