import { createRequire } from "node:module";
import { lazy } from "@oc/core";
import { withLegacyAliases } from "./legacy/runtime-aliases.ts";
import { loadFamily } from "./load-family.ts";
import type { SdkContext } from "./sdk-context.ts";

/** `real` is implemented, `inert` is a listed no-op for a feature that oc lacks, and `missing` is neither. */
export type ExportSupport = "real" | "inert" | "missing";

/** The exports of `openclaw/plugin-sdk`. Names are unique across its subpaths, so one table serves them all. */
export interface Sdk {
  /** Lists the exports. With a file's `source`, it omits those that need a large library and that it never mentions. */
  listNames(source?: string): string[];
  /** Imports no family. */
  getSupport(name: string): ExportSupport;
  /** Returns the implementation or no-op of `name`, or `undefined` if it is missing. It imports the name's family. */
  get(name: string): unknown;
}

/** The families that import a large library. */
const LARGE_FAMILIES = new Set(["schemas", "websocket"]);

/** Maps each export to its family. `npm run sdk:table` generates the file. */
const getExportTable = lazy((): Map<string, string> => {
  const namesByFamily: Record<string, string[]> = createRequire(import.meta.url)("#export-table");
  return new Map(Object.entries(namesByFamily).flatMap(([family, names]) => names.map((name) => [name, family])));
});

/** Creates the SDK for one load of one plugin. */
export function createSdk(context: SdkContext): Sdk {
  const families = new Map<string, Record<string, unknown>>();
  const getContext = lazy(() => ({ ...context, pluginRuntime: withLegacyAliases(context.pluginRuntime) }));

  return {
    listNames(source) {
      const identifiers = source === undefined ? undefined : new Set(source.match(/[\w$]+/g));
      return [...getExportTable()].flatMap(([name, family]) =>
        !identifiers || !LARGE_FAMILIES.has(family) || identifiers.has(name) ? name : [],
      );
    },
    getSupport(name) {
      const family = getExportTable().get(name);
      return family === undefined ? "missing" : family.startsWith("no-op") ? "inert" : "real";
    },
    get(name) {
      const family = getExportTable().get(name);
      return family && families.getOrInsertComputed(family, () => loadFamily(family, getContext()))[name];
    },
  };
}
