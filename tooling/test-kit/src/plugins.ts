import { createTempDirectory } from "./directories.ts";

/** A plugin on disk whose entry is `index.js` with this source, in a package that is ESM unless `files` says otherwise. */
export function writePlugin(id: string, source: string, files: Record<string, string | object> = {}): string {
  return createTempDirectory({
    "openclaw.plugin.json": { id, configSchema: { type: "object" } },
    "package.json": { type: "module", openclaw: { extensions: ["./index.js"] } },
    "index.js": source,
    ...files,
  });
}
