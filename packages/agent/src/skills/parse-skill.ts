import { createRequire } from "node:module";
import { parseJson5 } from "@oc/config";
import { getErrorMessage, getOwnProperty, isRecord, lazy } from "@oc/core";
import type { SkillMetadata, SkillRequirements } from "./types.ts";

type Fields = Record<string, unknown>;

/** With the `m` flag, the search would restart at each line, in quadratic time. */
const FRONTMATTER = /^\s*---[^\S\n]*\n(.*?)(?<=\n)(?:---|\.\.\.)[^\S\n]*(?:\n|$)/s;
/** A `name` or `description` that is not a block scalar or wholly quoted, with its continuation lines. */
const PLAIN_TEXT_FIELD = /^(name|description):[ \t]*(?![|>\s]|".*"\s*$|'.*'\s*$)(.+(?:\n[ \t]+.+)*)/gim;
const BOOLEANS = { true: true, yes: true, on: true, 1: true, false: false, no: false, off: false, 0: false };

const loadYaml = lazy((): typeof import("yaml") => createRequire(import.meta.url)("yaml"));

function assertUniqueKeys(pairs: readonly { key: unknown }[]): void {
  const names = new Set<string>();
  for (const name of pairs.map(({ key }) => String(key))) {
    if (names.has(name)) throw new Error(`keys must be unique, and "${name}" is repeated`);
    names.add(name);
  }
}

/** Every scalar is a string, so `name: 007` retains its text. */
function parseStrictYaml(source: string): unknown {
  const { parseDocument, visit } = loadYaml();
  // The library's own check for repeated keys takes quadratic time.
  const document = parseDocument(source, { schema: "failsafe", logLevel: "error", uniqueKeys: false });
  if (document.errors.length > 0) throw document.errors[0];
  visit(document, { Map: (_, { items }) => assertUniqueKeys(items) });
  return document.toJS();
}

function parseYaml(source: string): unknown {
  try {
    return parseStrictYaml(source);
  } catch {
    // Authors write prose such as `description: Use when: ...` unquoted, which YAML rejects.
    return parseStrictYaml(source.replace(PLAIN_TEXT_FIELD, (_, key, text) => `${key}: ${JSON.stringify(text)}`));
  }
}

function parseFrontmatter(text: string): Fields {
  // Text that is pasted from a web page has no-break spaces, which YAML does not treat as white space.
  const match = FRONTMATTER.exec(text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " "));
  if (!match) throw new Error('it must start with YAML frontmatter between two "---" lines');
  try {
    // The line break makes the line numbers in an error those of the file.
    const fields = readFields({ frontmatter: parseYaml(`\n${match[1]}`) }, "frontmatter");
    return Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [key.toLowerCase().replaceAll("_", "-"), value]),
    );
  } catch (error) {
    throw new Error(`its frontmatter is invalid: ${getErrorMessage(error).split(/:?\n/)[0]}`);
  }
}

function readFields(fields: Fields, key: string): Fields {
  const value = fields[key] || {};
  if (isRecord(value)) return value;
  throw new Error(`${key} must be a mapping of keys to values`);
}

function readText(fields: Fields, key: string): string {
  const value = fields[key] ?? "";
  if (typeof value === "string") return value.replace(/\s+/g, " ").trim();
  throw new Error(`${key} must be text. Put it in quotes`);
}

function readBoolean(fields: Fields, key: string, defaultValue: boolean): boolean {
  const text = String(fields[key] ?? "").toLowerCase();
  const value = text ? getOwnProperty<boolean>(BOOLEANS, text) : defaultValue;
  if (value === undefined) throw new Error(`${key} must be true or false, not "${text}"`);
  return value;
}

/** Accepts a sequence or comma-separated text. */
function readList(fields: Fields, key: string): string[] {
  const items = [fields[key] ?? []].flat();
  if (!items.every((item) => typeof item === "string")) throw new Error(`${key} must be a list of names`);
  return items.flatMap((item) => item.split(",")).flatMap((item) => item.trim() || []);
}

function readRequirements({ metadata: input }: Fields): SkillRequirements {
  const metadata = readFields({ metadata: input && typeof input === "string" ? parseJson5(input) : input }, "metadata");
  const settings = readFields(metadata, "openclaw" in metadata ? "openclaw" : "clawdbot");
  const requires = readBoolean(settings, "always", false) ? {} : readFields(settings, "requires");
  return {
    os: readList(settings, "os"),
    env: readList(requires, "env"),
    bins: readList(requires, "bins"),
    anyBins: readList(requires, "anyBins"),
    config: readList(requires, "config"),
  };
}

/** Parses the text of a `SKILL.md`. Throws an error that names the cause if it is invalid or has no description. */
export function parseSkill(text: string, defaultName: string): SkillMetadata {
  const fields = parseFrontmatter(text);
  const description = readText(fields, "description");
  if (!description) throw new Error("its frontmatter has no description");
  return {
    name: (readText(fields, "name") || defaultName).normalize(),
    description,
    isModelInvocable: !readBoolean(fields, "disable-model-invocation", false),
    isUserInvocable: readBoolean(fields, "user-invocable", true),
    requirements: readRequirements(fields),
  };
}
