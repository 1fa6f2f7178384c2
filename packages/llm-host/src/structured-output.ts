import { createJsonSchemaCheck, type JsonSchemaCheck } from "@oc/config";
import { getErrorMessage, isRecord } from "@oc/core";
import { createJsonSchemaGetter, describeIssues, isStandardSchema, type StandardSchemaV1 } from "@oc/standard-schema";
import { LlmError, OutputError } from "./errors.ts";
import type { StreamParams } from "./port.ts";
import type { CompleteResult } from "./types.ts";

type JsonSchema = Record<string, unknown>;
type Validation = { value: unknown; error?: undefined } | { error: string };

const CODE_FENCE = /^```(?:json)?\n(.*)```$/is;
/** A reference to the root schema or into it, other than to one of its definitions. */
const ROOT_REFERENCE = /^#(?=$|\/(?!definitions\/|\$defs\/))/;

/** What `schema` adds to a request, and the parser of its reply. */
export interface OutputFormat {
  responseFormat: StreamParams["responseFormat"];
  /** For the system prompt. Some servers ignore `responseFormat`, and others never show it to the model. */
  instruction: string;
  /** Returns the validated value. Rejects with an `OutputError`. */
  parse(result: CompleteResult): Promise<unknown>;
}

/** Vendors enforce a schema only if its objects are closed. The members of an `allOf` must stay open. */
function closeObjects(schema: object): JsonSchema {
  const json = JSON.stringify(schema);
  if (json.includes('"allOf":')) return JSON.parse(json);
  return JSON.parse(json, (_key, node) =>
    node?.type === "object" && isRecord(node.properties) ? { additionalProperties: false, ...node } : node,
  );
}

/** Vendors require an object at the root, so any other schema becomes its property `value`. */
function wrapInObject(schema: JsonSchema): JsonSchema {
  const { $schema, $defs, definitions, ...value } = JSON.parse(JSON.stringify(schema), (key, node) =>
    key === "$ref" && typeof node === "string" ? node.replace(ROOT_REFERENCE, "#/properties/value") : node,
  );
  const root = { type: "object", properties: { value }, required: ["value"], additionalProperties: false };
  return { ...root, ...($defs && { $defs }), ...(definitions && { definitions }) };
}

function convertSchema(schema: StandardSchemaV1): JsonSchema {
  const getJsonSchema = createJsonSchemaGetter(schema);
  if (!getJsonSchema) throw new Error(`${schema["~standard"].vendor} has no conversion to JSON Schema`);
  return closeObjects(getJsonSchema());
}

function toJsonSchema(schema: object, checkJson: JsonSchemaCheck): JsonSchema {
  try {
    if (isStandardSchema(schema)) return convertSchema(schema);
    if (!isRecord(schema)) throw new Error("it must be a Standard Schema or a JSON Schema");
    // Compiles the schema, so that an invalid one costs no request.
    checkJson(schema, null, "output");
    return schema;
  } catch (cause) {
    throw new LlmError("LLM_INVALID_INPUT", `llm.complete: schema is invalid: ${getErrorMessage(cause)}`, { cause });
  }
}

async function validateValue(schema: object, value: unknown, checkJson: JsonSchemaCheck): Promise<Validation> {
  if (!isStandardSchema(schema)) {
    const error = checkJson(schema, value, "output");
    return error ? { error } : { value };
  }
  const result = await schema["~standard"].validate(value);
  return result.issues ? { error: describeIssues(result.issues, "output") } : { value: result.value };
}

/** The error omits the parser's message, which quotes the reply. */
function parseJson(result: CompleteResult): unknown {
  if (result.stopReason === "length") throw new OutputError(result, "it reached the token limit. Raise maxTokens");
  const text = result.text.trim();
  try {
    return JSON.parse(CODE_FENCE.exec(text)?.[1] ?? text);
  } catch {
    throw new OutputError(result, "it is not JSON");
  }
}

/** Returns the function that creates the format for a Standard Schema or a JSON Schema, or throws `LLM_INVALID_INPUT`. */
export function createOutputFormatFactory(): (schema: object) => OutputFormat {
  const checkJson = createJsonSchemaCheck({ coerce: false });
  return (schema) => {
    const converted = toJsonSchema(schema, checkJson);
    const isWrapped = converted.type !== "object" || ["anyOf", "oneOf", "allOf"].some((key) => key in converted);
    const { $schema, ...jsonSchema } = isWrapped ? wrapInObject(converted) : converted;
    return {
      responseFormat: { type: "json_schema", json_schema: { name: "output", schema: jsonSchema } },
      instruction: `Reply with only a JSON object that conforms to this JSON Schema:\n${JSON.stringify(jsonSchema)}`,
      async parse(result) {
        const json = parseJson(result);
        const validation = await validateValue(schema, isWrapped && isRecord(json) ? json.value : json, checkJson);
        if (validation.error !== undefined) throw new OutputError(result, validation.error);
        return validation.value;
      },
    };
  };
}
