import { isRecord } from "@oc/core";
import type { TransportRequest } from "@oc/llm-host";

/** The keywords that OpenAI's strict mode accepts. `format` is omitted, because it accepts only some values. */
const STRICT_KEYWORDS = new Set([
  ...["$schema", "$ref", "$defs", "definitions", "title", "description", "type", "enum", "const", "anyOf", "pattern"],
  ...["properties", "required", "additionalProperties", "items", "minItems", "maxItems"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
]);

function isStrictSchema(schema: unknown): boolean {
  if (!isRecord(schema) || !Object.keys(schema).every((keyword) => STRICT_KEYWORDS.has(keyword))) return false;
  const { type, properties = {}, required, additionalProperties, items, anyOf, $ref, $defs, definitions } = schema;
  if ($ref ? Object.keys(schema).length > 1 : !type && !anyOf) return false;
  const types = [type].flat();
  const requiredNames = new Set([required].flat());
  const isClosed =
    additionalProperties === false && Object.keys(properties ?? {}).every((name) => requiredNames.has(name));
  if (types.includes("object") && !isClosed) return false;
  if (types.includes("array") && !isStrictSchema(items)) return false;
  return [properties, anyOf, $defs, definitions].every((group) => Object.values(group ?? {}).every(isStrictSchema));
}

/**
 * Returns the `strict` flag of the request's response format, if it has a schema. The SDKs default to `true`, with which
 * OpenAI responds with 400 to an optional property, an open object or an unsupported keyword.
 */
export function getStrictFlag({ streamParams }: TransportRequest): boolean | undefined {
  const format = streamParams?.responseFormat?.json_schema;
  return format && (format.strict ?? isStrictSchema(format.schema));
}
