import { createRequire } from "node:module";
import type { SdkContext } from "./sdk-context.ts";

/** A module in `families/`. Its exports are SDK exports, and `bindExports` returns those that depend on a plugin. */
type FamilyModule = { bindExports?(context: SdkContext): object };

/** Imports `families/<family>.ts`, and returns its SDK exports for the plugin of `context`. */
export function loadFamily(family: string, context: SdkContext): Record<string, unknown> {
  const { bindExports, ...staticExports }: FamilyModule = createRequire(import.meta.url)(`#families/${family}`);
  return { ...staticExports, ...bindExports?.(context) };
}
