import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { resolveConfigPath } from "@oc/config";
import { resolveStateDir, resolveUserPath } from "@oc/core";
import { type Database, openSqlite } from "@oc/db";
import { openStorage, type Storage } from "@oc/host/storage";
import { ImportError } from "./errors.ts";
import { CONFIG_NAME, importConfigFiles, type Locations, listConfigFiles } from "./files/config-files.ts";
import { importDataFiles, listDataFiles, reportOtherFiles } from "./files/data-files.ts";
import { hasChatInMainSession } from "./files/dm-scope.ts";
import { isInside, resolveLinks } from "./files/paths.ts";
import { listPlugins } from "./list-plugins.ts";
import { RecordWriter } from "./record-writer.ts";
import { importCredentials } from "./records/credentials.ts";
import { importCronJobs } from "./records/cron-jobs.ts";
import { importFlows } from "./records/flows.ts";
import { importIngressEvents } from "./records/ingress.ts";
import { importPairing } from "./records/pairing.ts";
import { importBlobs, importPluginState } from "./records/plugin-state.ts";
import { importSessions } from "./records/sessions.ts";
import { Reporter } from "./reporter.ts";
import { openSource, SHARED_DATABASE_PATH, type Source } from "./source/open-source.ts";
import { countEventRows } from "./source/read-transcript.ts";
import type { ImportOptions, ImportReport } from "./types.ts";

/** Cron jobs are last, so that a running host starts none before its session and state exist. */
const SHARED_IMPORTERS = [
  importPluginState,
  importBlobs,
  importPairing,
  importFlows,
  importIngressEvents,
  importCronJobs,
];
const SHARED_TABLES = `plugin_state_entries plugin_blob_entries channel_pairing_allow_entries channel_pairing_requests
  flow_runs task_runs channel_ingress_events cron_jobs`.split(/\s+/);

function resolveLocations({ env = process.env, ...options }: ImportOptions): Locations {
  const directory = resolveUserPath(options.directory ?? join("~", ".openclaw"), env);
  const stateDir = options.stateDir ? resolveUserPath(options.stateDir, env) : resolveStateDir(env);
  const configPath = resolveConfigPath(stateDir, env);
  if (globSync([CONFIG_NAME, SHARED_DATABASE_PATH, "agents/*"], { cwd: directory }).length === 0) {
    const message = `${directory} is not an OpenClaw state directory: it has no ${CONFIG_NAME}, ${SHARED_DATABASE_PATH} or agents`;
    throw new ImportError("IMPORT_SOURCE_NOT_FOUND", message);
  }
  for (const [variable, path] of Object.entries({ OPENCLAW_STATE_DIR: stateDir, OPENCLAW_CONFIG_PATH: configPath })) {
    if (!isInside(resolveLinks(path), resolveLinks(directory))) continue;
    const message = `The target ${path} is in the source ${directory}. Unset ${variable}, or set it to a path outside`;
    throw new ImportError("IMPORT_TARGET_IN_SOURCE", message);
  }
  return { directory, stateDir, configPath, env };
}

function countRecords({ shared, agents }: Source): number {
  const counts = [
    ...SHARED_TABLES.map((table) => shared?.countRows(table) ?? 0),
    ...agents.map(({ database }) => database.countRows("session_nodes") + database.countRows("session_windows")),
    ...agents.map((agent) => countEventRows(agent)),
  ];
  return counts.reduce((sum, count) => sum + count, 0);
}

/** Opens the target's config and database. A dry run creates no SQLite file, and reads the config that it would copy. */
async function openTarget(
  { directory, stateDir, configPath, env }: Locations,
  { database, dryRun }: ImportOptions,
  stack: AsyncDisposableStack,
): Promise<Storage> {
  const effectivePath = dryRun && !existsSync(configPath) ? join(directory, CONFIG_NAME) : configPath;
  const storage = await openStorage({ stateDir, configPath: effectivePath, env, database });
  stack.defer(() => storage.config.close());
  if (!database) stack.use(storage.database);
  const isMissing = ({ file }: Database): boolean => file !== undefined && !existsSync(file);
  return dryRun && isMissing(storage.database) ? { ...storage, database: stack.use(openSqlite(":memory:")) } : storage;
}

/**
 * Imports an OpenClaw state directory. It never changes the source or overwrites anything in the target, and it can be
 * repeated. A source that cannot be imported rejects with an `ImportError` before the first write.
 */
export async function importOpenClaw(options: ImportOptions = {}): Promise<ImportReport> {
  const { dryRun = false } = options;
  const locations = resolveLocations(options);
  const { directory, stateDir } = locations;
  const reporter = new Reporter(options.onProgress);
  await using stack = new AsyncDisposableStack();
  const source = stack.use(await openSource(directory, reporter));
  const configFiles = listConfigFiles(locations, reporter);
  const dataFiles = listDataFiles(directory, configFiles.dataDirectories, reporter);
  reporter.total = countRecords(source) + configFiles.paths.length + dataFiles.length;

  // The config comes first, because it selects the database.
  const usesMainSession = hasChatInMainSession(source.agents);
  await importConfigFiles(locations, configFiles, reporter, { isDryRun: dryRun, usesMainSession });
  const { database, config } = await openTarget(locations, options, stack);
  const writer = new RecordWriter(database, reporter, dryRun);
  await importDataFiles(writer, locations, configFiles.dataDirectories, dataFiles);
  await importCredentials(writer, source, config.current());
  for (const agent of source.agents) await importSessions(writer, agent);
  if (source.shared) for (const importRecords of SHARED_IMPORTERS) await importRecords(writer, source.shared);
  reportOtherFiles(directory, configFiles, reporter);
  const plugins = await listPlugins(locations, source.shared, reporter);
  await database.flush?.();
  return { directory, stateDir, dryRun, ...reporter.findings, plugins };
}
