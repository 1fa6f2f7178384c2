import { readFileSync } from "node:fs";
import { createRequire, type ResolveHookSync, registerHooks } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { lazy } from "@oc/core";
import { isSdkSpecifier } from "@oc/openclaw-compat";
import { findNamedSdkImports } from "./sdk-imports.ts";
import type { SdkLink } from "./sdk-link.ts";
import { findNamespaceUses, isProbed } from "./sdk-namespace-uses.ts";

/** Loads a plugin's files. Both methods return the same instance of a module. */
export interface Modules {
  import(file: string): Promise<unknown>;
  require(file: string): unknown;
}

/** This directory does not exist. Only a `file:` URL identifies the same module to both `import` and `require`. */
const VIRTUAL_DIRECTORY = resolve("/oc-virtual");
const LOAD_QUERY = "?oc-load=";

/** Bundlers leave these undeclared in ES modules, and OpenClaw's transpiler defines them. */
const COMMONJS_GLOBALS = {
  require: 'process.getBuiltinModule("node:module").createRequire(import.meta.url)',
  __filename: "import.meta.filename",
  __dirname: "import.meta.dirname",
};

function withCommonJsGlobals(source: string): string {
  const undeclared = Object.entries(COMMONJS_GLOBALS).filter(
    ([name]) =>
      source.includes(name) &&
      !new RegExp(`(?:\\b(?:const|let|var|function|as)\\s+${name}\\b|,\\s*${name}\\s*=)`).test(source),
  );
  // Prepended to the first line, so that line numbers in stack traces are unchanged.
  return undeclared.map(([name, value]) => `var ${name} = ${value};`).join("") + source.replace(/^#!/, "//");
}

function readSdkUses(url: string) {
  const source = readFileSync(new URL(url), "utf8");
  const getRequiredUses = lazy(() => findNamespaceUses(source).filter(({ name }) => !isProbed(source, name)));
  return { source, imports: findNamedSdkImports(source), getRequiredUses };
}

/** Loads JavaScript with Node's loader, as instances private to this load, with the SDK resolving to `link`. */
export function openNativeModules(isPluginFile: (file: string) => boolean, link: SdkLink): Modules & { close(): void } {
  // Node caches modules by URL, so a unique query string creates separate instances.
  const loadId = `${process.hrtime.bigint()}-${Math.random().toString(36).slice(2)}`;
  const require = createRequire(import.meta.url);
  const virtualSources = new Map<string, string>();
  const dependencies = new Set<string>();
  const dependencyFiles = new Map<string, ReturnType<ResolveHookSync>>();
  const linkedImports = new Set<string>();
  const filesByUrl = new Map<string, ReturnType<typeof readSdkUses>>();
  const wholeNamesByUrl = new Map<string, string>();
  const wholeModuleUrls = new Map<string, string>();

  function defineVirtualModule(source: string): string {
    const url = pathToFileURL(join(VIRTUAL_DIRECTORY, loadId, `${virtualSources.size}.mjs`)).href;
    virtualSources.set(url, source);
    return url;
  }

  const linkUrl = defineVirtualModule("export const sdk = {};");
  const toTaggedUrl = (file: string): string => pathToFileURL(file).href + LOAD_QUERY + loadId;
  const isUntaggedPluginUrl = (url: string): boolean =>
    url.startsWith("file:") && !url.includes("?") && isPluginFile(fileURLToPath(url));
  /** A CommonJS file has no query string. The latest load's hooks run first, so that load resolves its imports. */
  const isPartOfLoad = (url: string): boolean =>
    url.endsWith(loadId) || dependencies.has(url) || isUntaggedPluginUrl(url);

  /** Returns the SDK names that the file at `parentUrl` reads from `specifier`, and whether it needs the whole module. */
  function resolveSdkRequest(specifier: string, parentUrl: string): { names: string[]; source?: string } {
    const { source, imports, getRequiredUses } = filesByUrl.getOrInsertComputed(parentUrl, readSdkUses);
    const statements = imports.filter((statement) => statement.specifier === specifier);
    // Static imports resolve first. A later request is an `import()`.
    const names = linkedImports.has(parentUrl + specifier) ? [] : statements.flatMap((statement) => statement.names);
    linkedImports.add(parentUrl + specifier);
    const mentionCount = source.split(new RegExp(`["'\`]${RegExp.escape(specifier)}["'\`]`)).length - 1;
    if (names.length > 0 && statements.length === mentionCount) return { names };
    const uses = getRequiredUses().filter((use) => use.specifier === specifier);
    return { names: [...names, ...uses.map(({ name }) => name)], source };
  }

  function defineSdkModule(specifier: string, parentUrl: string): string {
    const { names, source } = resolveSdkRequest(specifier, parentUrl);
    const declareExports = (declared: Iterable<string>, from: string): string =>
      [
        `import { sdk } from "${linkUrl}"; const from = ${JSON.stringify(from)};`,
        ...[...new Set(declared)].map(
          (name, index) => `const _${index} = sdk.link.get(from, "${name}"); export { _${index} as ${name} };`,
        ),
      ].join("\n");
    if (source === undefined) return defineVirtualModule(declareExports(names, specifier));
    // Whole modules have a thousand exports, so the files that need the same ones share one module.
    const allNames = wholeNamesByUrl.getOrInsertComputed(parentUrl, () => link.listNames(source).join());
    const missing = names.filter(link.isMissing);
    return wholeModuleUrls.getOrInsertComputed(
      missing.length > 0 ? `${specifier} ${missing} ${allNames}` : allNames,
      () => defineVirtualModule(declareExports([...allNames.split(","), ...missing], specifier)),
    );
  }

  /** Node does not cache what it resolves through a hook, and a library's files import each other thousands of times. */
  const resolveDependencyFile: ResolveHookSync = (specifier, context, next) => {
    const key = `${[...context.conditions].includes("import")} ${new URL(specifier, context.parentURL)}`;
    const { url, format } = dependencyFiles.getOrInsertComputed(key, () => next(specifier, context));
    dependencies.add(url);
    return { url, format, shortCircuit: true };
  };

  const hooks = registerHooks({
    resolve(specifier, context, next) {
      if (virtualSources.has(specifier)) return { url: specifier, shortCircuit: true };
      const { parentURL = "", conditions } = context;
      if (isSdkSpecifier(specifier) && isPartOfLoad(parentURL))
        return { url: defineSdkModule(specifier, parentURL), format: "module", shortCircuit: true };
      if (dependencies.has(parentURL) && specifier.startsWith("."))
        return resolveDependencyFile(specifier, context, next);
      const resolved = next(specifier, context);
      if (!isPartOfLoad(parentURL)) return resolved;
      if (!isUntaggedPluginUrl(resolved.url)) {
        if (resolved.url.includes("/node_modules/")) dependencies.add(resolved.url);
        return resolved;
      }
      return [...conditions].includes("import") ? { ...resolved, url: resolved.url + LOAD_QUERY + loadId } : resolved;
    },
    load(url, context, next) {
      const source = virtualSources.get(url);
      if (source !== undefined) return { format: "module", source, shortCircuit: true };
      const loaded = next(url, context);
      if (!url.endsWith(loadId) || loaded.format !== "module") return loaded;
      return {
        ...loaded,
        source: withCommonJsGlobals(
          typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source),
        ),
      };
    },
  });

  // CommonJS modules are cached by path, and may reference an earlier load's SDK. A native addon cannot load twice.
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(VIRTUAL_DIRECTORY) || (isPluginFile(path) && !path.endsWith(".node")))
      delete require.cache[path];
  }
  require(linkUrl).sdk.link = link;

  return {
    import: (file) => import(toTaggedUrl(file)),
    // `require` drops the query string, so it loads the file through a virtual module that imports it.
    require: (file) => require(defineVirtualModule(`export * as file from ${JSON.stringify(toTaggedUrl(file))};`)).file,
    close: () => hooks.deregister(),
  };
}
