import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";

const IMPORT = /\b(?:from|import)\s*\(?"((?:@oc\/|\.\.?\/)[^"]+)"/g;
/** A string constant with the source of a scaffolded file. Its imports belong to the user's project. */
const EMBEDDED_SOURCE = /^const \w+ = `import .*?^`;$/gms;

export interface Import {
  file: string;
  specifier: string;
}

/** Lists the relative and `@oc/*` imports in a package's source: static, dynamic and type-only. */
export function listImports(packageDirectory: string): Import[] {
  return globSync(join(packageDirectory, "src/**/*.ts")).flatMap((file) => {
    const source = readFileSync(file, "utf8").replace(EMBEDDED_SOURCE, "");
    return Array.from(source.matchAll(IMPORT), ([, specifier = ""]) => ({ file, specifier }));
  });
}
