import { findBySpelling, isRecord } from "@oc/core";
import type { ErrorObject } from "ajv";
import { parseLenientJson } from "./lenient-json.ts";

const DECIMAL = /^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$/i;
/** A string that may be a list in some other notation, and so is not a single item. */
const POSSIBLE_LIST = /^\s*(?:[[(]|$)|[,;|\n，、]/;
/** The keys under which models nest the arguments of a call. */
const WRAPPER_KEYS = ["arguments", "parameters", "args", "params", "input", "properties"];

type Container = Record<string, unknown>;

/** Converts only between spellings of the same value: neither `null` nor `false` becomes 0. */
function coerceScalar(value: unknown, types: unknown[]): unknown {
  // Parsing has lost the digits of any other number, such as the version 3.10 or a 64-bit id.
  if (Number.isSafeInteger(value) || typeof value === "boolean")
    return types.includes("string") ? String(value) : value;
  if (typeof value !== "string") return value;
  const text = value.trim().toLowerCase();
  if (types.includes("boolean") && (text === "true" || text === "false")) return text === "true";
  if (types.includes("null") && text === "null") return null;
  const isNumber = DECIMAL.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
  return isNumber && (types.includes("number") || types.includes("integer")) ? Number(text) : value;
}

/** Decodes JSON text, wraps one item in an array, or unwraps the only item of an array. */
function coerceStructure(value: unknown, types: unknown[]): unknown {
  const expectsArray = types.includes("array");
  if (Array.isArray(value)) return value.length === 1 && value[0] !== null && !expectsArray ? value[0] : value;
  if (typeof value !== "string") return expectsArray && value !== null ? [value] : value;
  const parsed = expectsArray || types.includes("object") ? parseLenientJson(value) : undefined;
  if (Array.isArray(parsed) ? expectsArray : isRecord(parsed) && types.includes("object")) return parsed;
  return expectsArray && parsed !== null && !POSSIBLE_LIST.test(value) ? [value] : value;
}

/** Returns the only one of `allowedValues` that equals `value` apart from case, outer whitespace and quotes. */
function coerceEnum(value: unknown, allowedValues: unknown[]): unknown {
  const normalizeItem = (item: unknown) => (typeof item === "object" ? item : String(item).trim().toLowerCase());
  const matches = new Set(allowedValues.filter((allowed) => normalizeItem(allowed) === normalizeItem(value)));
  return matches.size === 1 ? [...matches][0] : value;
}

function coerceValue(value: unknown, errors: ErrorObject[]): unknown {
  const types = errors.flatMap(({ keyword, params }) => (keyword === "type" ? params.type : []));
  const allowedValues = errors.flatMap(({ keyword, params }) =>
    keyword === "const" ? [params.allowedValue] : keyword === "enum" ? params.allowedValues : [],
  );
  const candidates = [coerceEnum(value, allowedValues), coerceScalar(value, types)];
  if (types.length > 0) candidates.push(coerceStructure(value, types));
  const index = candidates.findIndex((candidate) => candidate !== value);
  return index < 0 ? value : candidates[index];
}

/** Renames the undeclared keys of `object` that misspell a missing one. Returns whether it changed `object`. */
function repairKeys(object: Container, errors: ErrorObject[]): boolean {
  const keyErrors = errors.filter(({ keyword }) => keyword === "required" || keyword === "additionalProperties");
  const declaredKeys = [
    ...new Set(keyErrors.map(({ parentSchema }) => parentSchema?.properties))
      .values()
      .flatMap((properties) => Object.keys(properties ?? {})),
    ...keyErrors.flatMap(({ params }) => params.missingProperty ?? []),
  ];
  if (declaredKeys.length === 0) return false;
  const unknownKeys = Object.keys(object).filter((key) => !declaredKeys.includes(key));
  let changed = false;
  for (const [key, sources] of Map.groupBy(unknownKeys, (unknownKey) => findBySpelling(declaredKeys, unknownKey))) {
    const [source = ""] = sources;
    if (key === undefined || sources.length > 1 || Object.hasOwn(object, key)) continue;
    object[key] = object[source];
    delete object[source];
    changed = true;
  }
  return changed || unwrapArguments(object, unknownKeys);
}

/** Replaces `{ arguments: { … } }`, optionally with the tool's `name`, by the inner object. */
function unwrapArguments(object: Container, unknownKeys: string[]): boolean {
  const [key = "", ...otherKeys] = Object.keys(object).filter((name) => name !== "name" || !unknownKeys.includes(name));
  if (otherKeys.length > 0 || !WRAPPER_KEYS.includes(key) || !unknownKeys.includes(key)) return false;
  const inner = typeof object[key] === "string" ? parseLenientJson(object[key]) : object[key];
  if (!isRecord(inner) || Object.hasOwn(inner, "__proto__")) return false;
  for (const name of Object.keys(object)) delete object[name];
  Object.assign(object, inner);
  return true;
}

/**
 * Repairs, in `root` itself, the values that failed validation and have one reading. Returns whether it changed any.
 * Ajv's coercion also changes valid values: under `anyOf: [number, string]` it turns `"007"` into 7.
 */
export function coerceInvalid(root: unknown, errors: readonly ErrorObject[]): boolean {
  let changed = false;
  for (const [pointer, group] of Map.groupBy(errors, ({ instancePath }) => instancePath)) {
    const [, ...path] = pointer.split("/").map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
    const key = path.pop();
    const parent: Container = Object(path.reduce((container, part) => Object(container)[part], root));
    const value = key === undefined ? root : parent[key];
    // An earlier repair has moved the value.
    if (value !== group[0]?.data) continue;
    if (isRecord(value) && repairKeys(value, group)) {
      changed = true;
      continue;
    }
    if (key === undefined) continue;
    // Models write null for an argument that they omit.
    if (value === null && !Array.isArray(parent)) delete parent[key];
    else parent[key] = coerceValue(value, group);
    changed ||= parent[key] !== value;
  }
  return changed;
}
