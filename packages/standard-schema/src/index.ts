import { createRequire } from "node:module";
import { lazy } from "@oc/core";
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { GenericSchema } from "valibot";

export type { StandardSchemaV1 };

/** Whether `value` is a Standard Schema. A JSON Schema that zod generated also has `~standard`, and is excluded by `$schema`. */
export function isStandardSchema(value: unknown): value is StandardSchemaV1 {
  const candidate: Partial<StandardSchemaV1> = Object(value);
  return typeof candidate["~standard"]?.validate === "function" && !("$schema" in candidate);
}

/** Formats `issues` as one line, prefixing each message with its path below `name`. */
export function describeIssues(issues: readonly StandardSchemaV1.Issue[], name: string): string {
  return issues
    .map(({ path = [], message }) => {
      const keys = path.map((segment) => String(typeof segment === "object" ? segment.key : segment));
      return `${[name, ...keys].join(".")}: ${message}`;
    })
    .join("; ");
}

/** Returns a memoized converter to JSON Schema, or `undefined` for an unsupported library. */
export function createJsonSchemaGetter(schema: StandardSchemaV1): (() => object) | undefined {
  const { vendor, jsonSchema }: StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props> = schema["~standard"];
  // Rules that JSON Schema cannot express are omitted. `schema` still enforces them.
  if (jsonSchema)
    return lazy(() => jsonSchema.input({ target: "draft-07", libraryOptions: { unrepresentable: "any" } }));
  if (vendor !== "valibot") return undefined;
  return lazy(() => {
    const converter: typeof import("@valibot/to-json-schema") = createRequire(import.meta.url)(
      "@valibot/to-json-schema",
    );
    return converter.toJsonSchema(schema as GenericSchema, { typeMode: "input", errorMode: "ignore" });
  });
}
