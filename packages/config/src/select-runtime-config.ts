import type { Config } from "./schema/root.ts";
import { isEqual } from "./tree.ts";
import type { SourceConfig } from "./types.ts";

/** Returns `runtimeConfig`, unless `inputConfig` is a different config than it or `runtimeSourceConfig`. */
export function selectApplicableRuntimeConfig(params: {
  inputConfig?: Config;
  runtimeConfig?: Config | null;
  runtimeSourceConfig?: SourceConfig | null;
}): Config | undefined {
  const { inputConfig: input, runtimeConfig: runtime, runtimeSourceConfig: source } = params;
  return runtime && (!input || input === runtime || !source || isEqual(input, source)) ? runtime : input;
}
