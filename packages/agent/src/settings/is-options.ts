import type { Config } from "@oc/config";

/** Distinguishes an options object from a `Config`, which has none of the option `names`. */
export function isOptions<Options extends object>(
  input: Options | Config,
  ...names: (keyof Options)[]
): input is Options {
  return names.some((name) => name in input);
}
