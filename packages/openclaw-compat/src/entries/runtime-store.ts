import { OcError } from "@oc/core";

/** Returns `createPluginRuntimeStore` for one plugin load. Stores with the same `pluginId` or `key` share a value. */
export function createRuntimeStoreFactory() {
  const runtimes = new Map<unknown, unknown>();
  return <Value>(options: string | { pluginId?: string; key?: string; errorMessage: string }) => {
    const { pluginId, key, errorMessage } = typeof options === "string" ? { errorMessage: options } : options;
    const storeKey = pluginId ?? key ?? Symbol();
    const tryGetRuntime = (): Value | null => (runtimes.get(storeKey) as Value | undefined) ?? null;
    return {
      setRuntime(runtime: Value): void {
        runtimes.set(storeKey, runtime);
      },
      clearRuntime(): void {
        runtimes.delete(storeKey);
      },
      tryGetRuntime,
      getRuntime(): Value {
        const runtime = tryGetRuntime();
        if (runtime === null) throw new OcError("PLUGIN_RUNTIME_UNSET", errorMessage);
        return runtime;
      },
    };
  };
}
