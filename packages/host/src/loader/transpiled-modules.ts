import { createRequire } from "node:module";
import { join } from "node:path";
import { isSdkSpecifier } from "@oc/openclaw-compat";
import type { Modules } from "./native-modules.ts";
import type { SdkLink } from "./sdk-link.ts";

export interface TranspileSettings {
  rootDir: string;
  cacheDir: string;
  /** The names that the plugin imports statically. They are linked even if they are missing. */
  imported: readonly string[];
}

/** Loads TypeScript, and JavaScript that Node rejects, through jiti, as OpenClaw does. */
export function openTranspiledModules({ rootDir, cacheDir, imported }: TranspileSettings, link: SdkLink): Modules {
  const { createJiti }: typeof import("jiti") = createRequire(import.meta.url)("jiti");
  const sdkModules = new Map<string, object>();

  function getSdkModule(specifier: string): object {
    // Getters, because transpiled code reads an import only where it uses it.
    const getters = [...link.listNames(), ...imported].map((name) => [
      name,
      { enumerable: true, get: () => link.get(specifier, name) },
    ]);
    const module = sdkModules.get(specifier) ?? Object.defineProperties({}, Object.fromEntries(getters));
    sdkModules.set(specifier, module);
    return module;
  }

  const filename = join(rootDir, "oc-loader.js");
  const jiti = createJiti(filename, {
    fsCache: cacheDir,
    moduleCache: false,
    virtualModules: new Proxy(
      {},
      { has: (_, id) => isSdkSpecifier(String(id)), get: (_, id) => getSdkModule(String(id)) },
    ),
  });
  // Loading from within one module creates one instance of each file, in a cache that is private to this load.
  const source = "module.exports = { import: (file) => import(file), require: (file) => require(file) };";
  return jiti.evalModule(source, { filename, cache: {}, async: false, forceTranspile: true }) as Modules;
}
