import type { Tool, ToolResult } from "@oc/agent";
import { OcError } from "@oc/core";
import { createJsonSchemaGetter, describeIssues, isStandardSchema, type StandardSchemaV1 } from "@oc/standard-schema";

/** A tool whose `parameters` are a valibot or other Standard Schema. `execute` receives the schema's output. */
export interface SchemaTool<Schema extends StandardSchemaV1> extends Tool<StandardSchemaV1.InferOutput<Schema>> {
  parameters: Schema;
}

/** Returns `tool` unchanged, and infers the argument type of `execute`. Use it in a factory or a separate module. */
export function defineTool<Schema extends StandardSchemaV1>(tool: SchemaTool<Schema>): SchemaTool<Schema> {
  return tool;
}

/** Converts a Standard Schema tool to one with JSON Schema `parameters` and a validating `execute`. Other values are returned unchanged. */
export function withJsonSchema(tool: Tool): Tool {
  const schema = tool?.parameters;
  if (!isStandardSchema(schema) || typeof tool.execute !== "function") return tool;
  const getJsonSchema = createJsonSchemaGetter(schema);
  if (!getJsonSchema) {
    const { vendor } = schema["~standard"];
    throw new OcError("TOOL_INVALID", `This ${vendor} schema has no JSON Schema for the model: pass a JSON Schema`);
  }
  return {
    ...tool,
    checksArguments: true,
    acceptsArguments: async (args) => !(await schema["~standard"].validate(args)).issues,
    get parameters() {
      return getJsonSchema();
    },
    async execute(toolCallId, args, ...rest) {
      const result = await schema["~standard"].validate(args);
      if (result.issues) throw new Error(describeIssues(result.issues, "arguments"));
      return tool.execute(toolCallId, result.value, ...rest);
    },
  };
}

/** Creates a tool result whose text is `value` as indented JSON, and whose `details` is `value`. */
export function jsonResult(value: unknown): ToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value, null, 2) }], details: value };
}
