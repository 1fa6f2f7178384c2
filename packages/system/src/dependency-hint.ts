import { trimToUndefined } from "@oc/core";
import { SystemError } from "./errors.ts";

export interface NativeDependency {
  packageName: string;
  /** Default `pnpm`. */
  manager?: "pnpm" | "npm" | "yarn";
  rebuildCommand?: string;
  approveBuildsCommand?: string;
  downloadCommand?: string;
}

/** Returns a sentence with the commands that build a package's native addon. Throws `SYSTEM_INVALID_INPUT` for a blank name. */
export function formatNativeDependencyHint(dependency: NativeDependency | string): string {
  const options: NativeDependency = typeof dependency === "string" ? { packageName: dependency } : { ...dependency };
  const { manager = "pnpm" } = options;
  const name = trimToUndefined(options.packageName);
  if (!name) throw new SystemError("SYSTEM_INVALID_INPUT", "formatNativeDependencyHint needs a packageName");
  const steps = [
    options.approveBuildsCommand ?? (manager === "pnpm" ? "pnpm approve-builds" : undefined),
    options.rebuildCommand ?? `${manager} rebuild ${name}`,
    options.downloadCommand,
  ].filter(trimToUndefined);
  return `To build the native part of ${name}, run ${steps.map((step) => `\`${step}\``).join(", then ")}.`;
}
