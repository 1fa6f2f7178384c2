import { getOwnProperty, isRecord } from "@oc/core";

type Schema = Record<string, unknown>;

/** Bounds the recursion through a cyclic `$ref`. */
const MAX_DEPTH = 4;

const toSchemas = (list: unknown): Schema[] => (Array.isArray(list) ? list.filter(isRecord) : []);
const getRequiredNames = ({ required }: Schema): string[] => (Array.isArray(required) ? required : []);

function resolveReference(root: Schema, reference: unknown): unknown {
  if (typeof reference !== "string" || !reference.startsWith("#/")) return undefined;
  const keys = reference.split("/").slice(1);
  return keys.reduce<unknown>((node, key) => (isRecord(node) ? getOwnProperty(node, key) : undefined), root);
}

/** A property that several `schemas` define differently accepts any of the definitions. */
function mergeProperties(schemas: Schema[]): Schema {
  const entries = schemas.flatMap(({ properties }) => (isRecord(properties) ? Object.entries(properties) : []));
  return Object.fromEntries(
    Map.groupBy(entries, ([name]) => name)
      .entries()
      .map(([name, group]) => {
        const definitions = [...new Map(group.map(([, value]) => [JSON.stringify(value), value])).values()];
        return [name, definitions.length === 1 ? definitions[0] : { anyOf: definitions }];
      }),
  );
}

function flattenSchema(schema: Schema, root: Schema, depth: number): Schema {
  const { anyOf, oneOf, allOf, $ref, enum: _enum, const: _const, not: _not, ...keywords } = schema;
  const flattenAll = (list: unknown): Schema[] =>
    depth < MAX_DEPTH ? toSchemas(list).map((item) => flattenSchema(item, root, depth + 1)) : [];
  const alternatives = flattenAll([anyOf, oneOf].flat());
  const conjuncts = flattenAll([allOf, resolveReference(root, $ref)].flat());
  if (alternatives.length + conjuncts.length === 0)
    return { ...keywords, type: "object", properties: isRecord(keywords.properties) ? keywords.properties : {} };

  const requiredByAll = getRequiredNames(alternatives[0] ?? {}).filter((name) =>
    alternatives.every((alternative) => getRequiredNames(alternative).includes(name)),
  );
  const required = [...new Set([...[schema, ...conjuncts].flatMap(getRequiredNames), ...requiredByAll])];
  const properties = mergeProperties([schema, ...conjuncts, ...alternatives]);
  return { ...keywords, type: "object", properties, ...(required.length > 0 && { required }) };
}

/**
 * Converts a tool's `parameters` to the root that vendors require: `type: "object"` with `properties`, and no `anyOf`,
 * `oneOf`, `allOf` or `$ref`. The result may accept more than `parameters`, against which the arguments are validated.
 */
export function toObjectSchema(parameters: unknown): Schema {
  const root = isRecord(parameters) ? parameters : {};
  return flattenSchema(root, root, 0);
}

/** The keywords whose keys are names, and those whose values are data. */
const NAME_MAPS = new Set(["properties", "patternProperties", "$defs", "definitions"]);
const DATA_KEYWORDS = new Set(["const", "enum", "default", "examples"]);

/** Returns `schema` without `keywords` at any depth. A property that has the name of a keyword is retained. */
export function omitKeywords(schema: Schema, keywords: readonly string[] = []): Schema {
  if (keywords.length === 0) return schema;
  const visitValue = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(visitValue) : isRecord(value) ? omitKeywords(value, keywords) : value;
  const entries = Object.entries(schema).filter(([key]) => !keywords.includes(key));
  return Object.fromEntries(
    entries.map(([key, value]) => {
      if (!NAME_MAPS.has(key) || !isRecord(value)) return [key, DATA_KEYWORDS.has(key) ? value : visitValue(value)];
      return [key, Object.fromEntries(Object.entries(value).map(([name, item]) => [name, visitValue(item)]))];
    }),
  );
}
