// The plugin's stored state, and duplicate detection on top of it.
import { join } from "node:path";
import type { SdkContext } from "../sdk-context.ts";
import { createClaimableDedupe, type DedupeOptions } from "../util/dedupe.ts";
import { createReplayGuard, type ReplayGuardParams } from "../util/replay-guard.ts";

export {
  createDedupeCache,
  createPersistentDedupeCache,
  resolvePersistentDedupePluginStateNamespace,
} from "../util/dedupe.ts";
export { runClaimableDedupeClaimLoop } from "../util/replay-guard.ts";

type State = SdkContext["pluginRuntime"]["state"];
type StoreOptions = Parameters<State["openSyncKeyedStore"]>[0];

export function bindExports({ pluginRuntime: { state } }: SdkContext) {
  // OpenClaw shares these within the process. Here they belong to one load, so that two hosts share nothing.
  const singletons = new Map<symbol, unknown>();
  return {
    CONFIG_DIR: state.resolveStateDir(),
    resolveStateDir: state.resolveStateDir,
    resolveOAuthDir: (_env?: unknown, stateDir = state.resolveStateDir()): string => join(stateDir, "credentials"),
    resolveGlobalSingleton: (key: symbol, create: () => unknown) => singletons.getOrInsertComputed(key, () => create()),
    resolveGlobalMap: (key: symbol) => singletons.getOrInsert(key, new Map()),
    /** Always opens a store of the calling plugin, whatever `pluginId` is. */
    createPluginStateSyncKeyedStore: (
      _pluginId: string,
      options: StoreOptions,
    ): ReturnType<State["openSyncKeyedStore"]> => state.openSyncKeyedStore(options),
    createPluginStateKeyedStore: (_pluginId: string, options: Parameters<State["openKeyedStore"]>[0]) =>
      state.openKeyedStore(options),
    createClaimableDedupe: (options: DedupeOptions) => createClaimableDedupe(state, options),
    createChannelReplayGuard: (params: ReplayGuardParams<unknown>) =>
      createReplayGuard(createClaimableDedupe(state, params.dedupe), params),
  };
}
