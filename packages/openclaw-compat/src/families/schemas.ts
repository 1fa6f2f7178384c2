// The zod schemas that channels nest in their config schemas.
import { createRequire, findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { createZodSchemas } from "../config/zod-schemas.ts";
import type { SdkContext } from "../sdk-context.ts";

const require = createRequire(import.meta.url);

/** Returns the ES module of the plugin's zod, if that is version 4.1 or a later 4.x. */
function findPluginZod(rootDir: string): string | undefined {
  try {
    const manifestPath = findPackageJSON("zod", join(rootDir, "package.json")) ?? "";
    return /^4\.[1-9]/.test(require(manifestPath).version) ? join(dirname(manifestPath), "index.js") : undefined;
  } catch {
    return undefined;
  }
}

/** Uses the zod that the plugin loads anyway. A second copy would add about a hundred modules. */
export function bindExports({ rootDir }: SdkContext): ReturnType<typeof createZodSchemas> {
  return createZodSchemas(require((rootDir && findPluginZod(rootDir)) ?? "zod").z);
}
