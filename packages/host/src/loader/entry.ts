import { isThenable } from "@oc/core";
import type { PluginApi, PluginEntry } from "@oc/plugin-sdk";

/** Bundlers wrap CommonJS exports in `default` once or twice. The limit terminates a circular `default`. */
const MAX_DEFAULT_DEPTH = 4;

export function findEntry(module: unknown): PluginEntry {
  let candidate = module as { default?: unknown; register?: unknown } | undefined;
  for (let depth = 0; candidate && depth <= MAX_DEFAULT_DEPTH; depth++) {
    if (typeof candidate.register === "function") return candidate as PluginEntry;
    if (typeof candidate === "function") return { register: candidate };
    candidate = candidate.default as typeof candidate;
  }
  throw new Error("its entry exports neither a function nor an object with register()");
}

export function registerEntry(entry: PluginEntry, api: PluginApi): void {
  if (entry.id !== undefined && entry.id !== api.id)
    throw new Error(`its entry has the id "${entry.id}", but its manifest has "${api.id}"`);
  const result: unknown = entry.register(api);
  if (!isThenable(result)) return;
  result.then(undefined, () => {});
  throw new Error("register() must be synchronous; start async work in a service");
}
