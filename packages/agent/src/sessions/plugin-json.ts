import { stringifyStrict } from "@oc/core";

const LIMITS = { maxBytes: 256 * 1024, maxDepth: 32 };

/** Serializes a plugin's `Json` value. Throws `INVALID_INPUT`, or `LIMIT_EXCEEDED` beyond 256 KiB or 32 levels. */
export function stringifyPluginJson(name: string, value: unknown): string {
  return stringifyStrict(name, value, LIMITS);
}
