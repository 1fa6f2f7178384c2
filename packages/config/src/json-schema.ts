import { createRequire } from "node:module";
import type { Ajv, ValidateFunction } from "ajv";
import { coerceInvalid } from "./coerce.ts";

const MAX_COMPILED = 2000;
/** A repair can reveal further errors inside the value, one level in each pass. */
const MAX_COERCION_PASSES = 8;

/** Validates `value` against a JSON Schema and fills its defaults into it. Returns the first error, which starts with `name`. */
export type JsonSchemaCheck = (schema: object, value: unknown, name: string) => string | undefined;

/** Creates a validator for plugins' schemas. With `coerce`, it repairs `value`, for example from `"1"` to 1. */
export function createJsonSchemaCheck({ coerce }: { coerce: boolean }): JsonSchemaCheck {
  const createAjv = (): Ajv => {
    const library: typeof import("ajv") = createRequire(import.meta.url)("ajv");
    return new library.Ajv({
      useDefaults: true,
      allErrors: coerce,
      verbose: coerce,
      // Plugins' schemas come from many generators and drafts, so unknown keywords and formats are ignored.
      strict: false,
      validateSchema: false,
      validateFormats: false,
      meta: false,
      addUsedSchema: false,
      code: { optimize: false },
    });
  };
  let ajv: Ajv | undefined;
  // Keyed by JSON text, because a tool factory creates a new but equal schema for each run.
  const compiled = new Map<string, ValidateFunction>();

  function compileSchema(text: string): ValidateFunction {
    const cached = compiled.get(text);
    if (cached) return cached;
    // A factory may put run-specific values in its schema, and Ajv retains every schema that it compiles.
    if (!ajv || compiled.size >= MAX_COMPILED) {
      ajv = createAjv();
      compiled.clear();
    }
    // Without an `$id`, Ajv cannot resolve `$ref: "#"` in a schema that it does not register.
    const validate = ajv.compile({ $id: "root", ...JSON.parse(text) });
    compiled.set(text, validate);
    return validate;
  }

  return (schema, value, name) => {
    const validate = compileSchema(JSON.stringify(schema));
    let isValid = validate(value);
    for (let pass = 0; coerce && !isValid && pass < MAX_COERCION_PASSES; pass++) {
      if (!coerceInvalid(value, validate.errors ?? [])) break;
      isValid = validate(value);
    }
    const [error] = validate.errors ?? [];
    if (!error) return undefined;
    const detail = error.params.additionalProperty ?? error.params.allowedValues?.join(", ");
    return `${name}${error.instancePath.replaceAll("/", ".")} ${error.message}${detail ? `: ${detail}` : ""}`;
  };
}
