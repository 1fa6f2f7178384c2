import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { lazy } from "@oc/core";
import { isSdkSpecifier } from "@oc/openclaw-compat";
import type * as Lexer from "es-module-lexer";
import { findNamespaceUses, isProbed } from "./sdk-namespace-uses.ts";

/** Any quoted relative path, because plugins also name their files in `require` calls and in bundled entry options. */
const RELATIVE_PATH = /["'](\.\.?\/[^"'\n]+)["']/g;
/** A fast pre-check. A file that does not match has no static SDK import, and is not lexed. */
const SDK_IMPORT_HINT = /from\s*["'][\w@]+\/plugin-sdk/;
const COMMENT = /\/\*.*?\*\/|\/\/[^\n]*/gs;
const SOURCE_FILE = /\.[cm]?[jt]sx?$/;

/** One value that a plugin imports from the SDK. */
export interface SdkImport {
  specifier: string;
  name: string;
  /** Whether the plugin tests for the name before it uses it. */
  isOptional?: boolean;
}

/** One `import { … } from` or `export { … } from` statement. */
interface NamedImport {
  specifier: string;
  names: string[];
}

// Loaded on first use, because compiling its WebAssembly takes about 5 ms.
const loadLexer = lazy((): typeof Lexer => createRequire(import.meta.url)("es-module-lexer"));

export const isTypeScript = (file: string): boolean => /\.[cm]?tsx?$/.test(file);

function lexImports(source: string): ReturnType<typeof Lexer.parse>[0] {
  const { parse } = loadLexer();
  try {
    return parse(source)[0];
  } catch {
    // Importing the file reports the syntax error with its location, if the plugin ever imports it.
    return [];
  }
}

/** Returns the value names between the braces of `clause`. The lexer locates statements but does not list their bindings. */
function parseBindingNames(clause: string): string[] | undefined {
  const bindings = /\{([^}]*)\}/.exec(clause.replace(COMMENT, ""))?.[1];
  return bindings?.split(",").flatMap((binding) => /^\s*(?!type\s+[\w$])([\w$]+)/.exec(binding)?.[1] ?? []);
}

/** Returns the statements in `source` that import named values from the SDK. */
export function findNamedSdkImports(source: string): NamedImport[] {
  if (!SDK_IMPORT_HINT.test(source)) return [];
  return lexImports(source).flatMap((statement) => {
    if (statement.type !== "static" || statement.typeOnly || !isSdkSpecifier(statement.specifier)) return [];
    const names = parseBindingNames(source.slice(statement.importStart, statement.start));
    return names ? { specifier: statement.specifier, names } : [];
  });
}

function resolveSourceFile(path: string): string | undefined {
  const candidates = [
    path,
    path.replace(/js$/, "ts"),
    ...[".ts", ".js", "/index.ts", "/index.js"].map((suffix) => path + suffix),
  ];
  return candidates.find((file) => SOURCE_FILE.test(file) && statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** Returns the SDK imports of every plugin file that is reachable from `entries`, including lazily loaded files. */
export function scanSdkImports(entries: string[], isPluginFile: (file: string) => boolean): SdkImport[] {
  const files = new Set(entries);
  const sdkImports: SdkImport[] = [];
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    // TypeScript can import a type without the `type` modifier, so a PascalCase name is assumed to be one.
    const isValue = (name: string): boolean => !isTypeScript(file) || !/^[A-Z][a-z]/.test(name);
    for (const { specifier, names } of findNamedSdkImports(source))
      sdkImports.push(...names.filter(isValue).map((name) => ({ specifier, name })));
    for (const use of findNamespaceUses(source)) sdkImports.push({ ...use, isOptional: isProbed(source, use.name) });
    for (const [, path = ""] of source.matchAll(RELATIVE_PATH)) {
      if (path.includes("\0") || path.length > 255) continue;
      const referencedFile = resolveSourceFile(resolve(dirname(file), path));
      if (referencedFile && isPluginFile(referencedFile)) files.add(referencedFile);
    }
  }
  return sdkImports;
}
