import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { errorCode } from "@oc/core";
import { type Modules, openNativeModules } from "./native-modules.ts";
import type { PluginPackage } from "./package.ts";
import { isTypeScript, type SdkImport, scanSdkImports } from "./sdk-imports.ts";
import type { SdkLink } from "./sdk-link.ts";
import { openTranspiledModules } from "./transpiled-modules.ts";

/** Errors that Node throws before it runs any plugin code, for source that the transpiler accepts. */
const TRANSPILABLE_ERROR_CODES = new Set([
  "ERR_MODULE_NOT_FOUND",
  "ERR_UNSUPPORTED_DIR_IMPORT",
  "ERR_IMPORT_ATTRIBUTE_MISSING",
  "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING",
  "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX",
]);

/** Separate instances of a plugin's modules for one load, with `openclaw/plugin-sdk` resolving to one host's SDK. */
export interface ModuleGraph extends Modules {
  sdkImports: SdkImport[];
  /** Removes this load's resolve hooks. Node never unloads the modules themselves. */
  close(): void;
}

export function openModuleGraph({ rootDir, entries }: PluginPackage, link: SdkLink, stateDir: string): ModuleGraph {
  const isPluginFile = (file: string): boolean =>
    file.startsWith(rootDir + sep) && !file.includes(`${sep}node_modules${sep}`, rootDir.length);
  const sdkImports = scanSdkImports(entries, isPluginFile);
  const native = openNativeModules(isPluginFile, link);
  const settings = {
    rootDir,
    cacheDir: join(stateDir, "cache", "plugins"),
    imported: sdkImports.filter(({ isOptional }) => !isOptional).map(({ name }) => name),
  };
  let transpiled: Modules | undefined;

  function getTranspiledModules(): Modules {
    transpiled ??= openTranspiledModules(settings, link);
    return transpiled;
  }

  const selectLoader = (file: string): Modules =>
    transpiled ?? (isTypeScript(file) || !existsSync(file) ? getTranspiledModules() : native);

  return {
    sdkImports,
    import: (file) =>
      selectLoader(file)
        .import(file)
        .catch((error: unknown) => {
          const isMissingExport = error instanceof SyntaxError && error.message.includes("requested module");
          if (transpiled || !(isMissingExport || TRANSPILABLE_ERROR_CODES.has(errorCode(error) ?? ""))) throw error;
          return getTranspiledModules().import(file);
        }),
    require: (file) => selectLoader(file).require(file),
    close: native.close,
  };
}
