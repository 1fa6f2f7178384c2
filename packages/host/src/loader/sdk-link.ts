import type { Sdk } from "@oc/openclaw-compat";
import { PluginError } from "../errors.ts";

/** The SDK exports as one plugin load links to them. */
export interface SdkLink {
  /** Lists the implemented exports, as `Sdk.listNames` does. */
  listNames(source?: string): string[];
  isMissing(name: string): boolean;
  /** A missing export is a function that throws, so that a plugin which never calls it still loads. */
  get(specifier: string, name: string): unknown;
}

/** The result also throws when coerced to a number or string, so that a missing limit is not treated as no limit. */
function createThrowingExport(message: string): () => never {
  function throwUnsupported(): never {
    throw new PluginError("PLUGIN_SDK_UNSUPPORTED", message);
  }
  return Object.assign(throwUnsupported, { [Symbol.toPrimitive]: throwUnsupported });
}

export function linkSdk(pluginId: string, sdk: Sdk): SdkLink {
  const isMissing = (name: string): boolean => sdk.getSupport(name) === "missing";
  return {
    listNames: sdk.listNames,
    isMissing,
    get: (specifier, name) =>
      isMissing(name)
        ? createThrowingExport(
            `The plugin ${pluginId} uses ${name} from ${specifier}, which this host does not implement`,
          )
        : sdk.get(name),
  };
}
