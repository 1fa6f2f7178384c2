import { createRequire } from "node:module";
import { isRecord } from "@oc/core";
import { findChildSchema, findContainerSchema, listKeyPaths, listKnownKeys, type SchemaNode } from "./known-keys.ts";
import { configSchema } from "./schema/root.ts";
import { toolScope } from "./schema/tools.ts";
import { isSecretRef } from "./secrets/reference.ts";
import { getValueAt, isContainer, type KeyPath } from "./tree.ts";
import type { SourceConfig } from "./types.ts";
import { isUnenforceableKey } from "./unenforceable.ts";

/** An unknown section with more values than this is reported once, by its own path. */
const MAX_VALUES_PER_SECTION = 5;
const MAX_REPORTED_KEYS = 200;

/** Pairs of keys of which only the first is read if both are set. */
const SHADOWED_KEYS = [
  ["agents.entries", "agents.list"],
  ["tts", "messages.tts"],
] as const;

/** The keys under which a channel's section lists conversations, each of which may have a `toolScope`. */
const CONVERSATION_MAPS = new Set(["groups", "rooms", "channels", "guilds", "teams", "direct"]);

function* listValuePaths(value: unknown, path: KeyPath): Generator<KeyPath> {
  const entries = isRecord(value) && !isSecretRef(value) ? Object.entries(value) : [];
  if (entries.length === 0) yield path;
  for (const [key, item] of entries) yield* listValuePaths(item, [...path, key]);
}

function* listUnknownPaths(schema: SchemaNode, value: unknown, path: KeyPath): Generator<KeyPath> {
  const container = findContainerSchema(schema);
  if (!container || !isContainer(value) || isSecretRef(value)) return;
  for (const [key, item] of Object.entries(value)) {
    const child = findChildSchema(container, key);
    if (child) yield* listUnknownPaths(child, item, [...path, key]);
    else {
      const paths = [...listValuePaths(item, [...path, key]).take(MAX_VALUES_PER_SECTION + 1)];
      yield* paths.length > MAX_VALUES_PER_SECTION ? [[...path, key]] : paths;
    }
  }
}

/** Returns the known key that ends `path`, which is then misplaced, or else the one with the least edit distance. */
function findNearestKey(path: KeyPath, knownKeys: KeyPath[]): string {
  const { distance }: typeof import("fastest-levenshtein") = createRequire(import.meta.url)("fastest-levenshtein");
  const written = path.join(".").toLowerCase();
  const candidates = knownKeys.map((known) => {
    const toSegment = (key: string, index: number): string =>
      key !== "*" ? key : (path[index - 1] === known[index - 1] && path[index]) || "<id>";
    const key = known.map(toSegment).join(".");
    const lowerCase = key.toLowerCase();
    const isMisplaced = known.length > 1 && written.endsWith(`.${lowerCase}`);
    // A candidate that is only an id, filled in from `path`, would match every misspelling.
    const cost = known.at(-1) === "*" ? Infinity : isMisplaced ? 1 / known.length : distance(written, lowerCase);
    return { key, cost };
  });
  return candidates.reduce((best, next) => (next.cost < best.cost ? next : best)).key;
}

function describeUnknownKey(path: KeyPath, knownKeys = listKnownKeys()): string {
  const reason = path.at(-1)?.includes(".") ? "write a dotted path as nested objects" : "oc does not read it";
  return `${path.join(".")} has no effect: ${reason}. The nearest known key is ${findNearestKey(path, knownKeys)}`;
}

/** Describes the misspelled tool keys of conversations. The host reads those, although a plugin owns the section. */
function* describeUnknownToolKeys(section: unknown, path: KeyPath): Generator<string> {
  if (!isRecord(section)) return;
  // A channel's own section, such as `channels.feishu`, may have a `tools` key that its plugin defines.
  const isConversation = path.length > 2 && CONVERSATION_MAPS.has(path.at(-2) ?? "");
  for (const [key, value] of Object.entries(section)) {
    if (isConversation && /^tools(bysender)?(\.|$)/i.test(key)) {
      for (const unknownPath of listUnknownPaths(toolScope, { [key]: value }, path))
        yield describeUnknownKey(unknownPath, listKeyPaths(toolScope, path));
    } else yield* describeUnknownToolKeys(value, [...path, key]);
  }
}

/** Describes the values that are valid in OpenClaw and that oc does not implement. */
function* describeUnsupportedValues(source: SourceConfig): Generator<string> {
  if (getValueAt(source, "session", "scope") === "global")
    yield 'session.scope "global" has no effect. To share one session, set session.dmScope and session.groupScope to "main"';
  for (const [id, provider] of Object.entries(getValueAt(source, "models", "providers") ?? {}))
    if (/^local:/i.test(String(getValueAt(provider, "baseUrl"))))
      yield `models.providers.${id}.baseUrl names a model in OpenClaw's process, so its requests fail. Set it to a server's URL`;
}

/**
 * Returns a message for each key of `source` that oc does not read, with the nearest known key. Keys at or under the
 * dotted `exemptPaths` are skipped, and so are the restrictions that `listUnenforceable` reports.
 */
export function describeUnusedKeys(source: SourceConfig, exemptPaths: readonly string[] = []): string[] {
  const prefixes = ["$schema", ...exemptPaths].map((path) => `${path}.`);
  const isExempt = (path: KeyPath): boolean =>
    isUnenforceableKey(path) || prefixes.some((prefix) => `${path.join(".")}.`.startsWith(prefix));
  const unknown = [...listUnknownPaths(configSchema, source, []).filter((path) => !isExempt(path))];
  const isSet = (key: string): boolean => getValueAt(source, ...key.split(".")) !== undefined;
  const omittedCount = unknown.length - MAX_REPORTED_KEYS;
  return [
    ...SHADOWED_KEYS.filter((keys) => keys.every(isSet)).map(
      ([used, unused]) => `${unused} has no effect, because ${used} is set`,
    ),
    ...describeUnsupportedValues(source),
    ...unknown.slice(0, MAX_REPORTED_KEYS).map((path) => describeUnknownKey(path)),
    ...describeUnknownToolKeys(source.channels, ["channels"]).take(MAX_REPORTED_KEYS),
    ...(omittedCount > 0 ? [`${omittedCount} more keys have no effect`] : []),
  ];
}
