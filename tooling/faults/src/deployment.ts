import { createTempDirectory } from "@oc/test-kit";
import { HostProcess, type JournalEntry, type LaunchOptions, probePluginPath } from "./host-process.ts";
import type { Model } from "./model.ts";

export interface DeploymentOptions {
  model: Model;
  /** A PostgreSQL URL. Anything else selects SQLite in the state directory. */
  location?: string;
  journal?: JournalEntry[];
  /** Directories of plugins to load before the probe plugin. */
  plugins?: string[];
  /** The config's `plugins.entries`. */
  entries?: object;
  /** Additional top-level keys of the config. */
  config?: object;
}

/** One state directory, whose config loads the probe plugin. */
export interface Deployment {
  stateDir: string;
  journal: JournalEntry[];
  launch(options?: Partial<LaunchOptions>): HostProcess;
}

export function createDeployment({
  model,
  location,
  journal = [],
  plugins = [],
  entries,
  config,
}: DeploymentOptions): Deployment {
  const storage = location?.startsWith("postgres://") ? { url: location } : {};
  const load = { paths: [...plugins, probePluginPath] };
  const stateDir = createTempDirectory({
    "openclaw.json": { ...model.config, ...config, storage, plugins: { load, entries } },
  });
  let launches = 0;
  return {
    stateDir,
    journal,
    launch: (options) => new HostProcess({ name: `h${launches++}`, stateDir, journal, ...options }),
  };
}
