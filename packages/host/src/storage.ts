import { assertResolved } from "@oc/config";
import { type Logger, trimToUndefined } from "@oc/core";
import type { Database } from "@oc/db";
import type { RuntimeOptions } from "@oc/runtime";
import { openDefaultDatabase, openSettings, type Settings } from "@oc/runtime/settings";

export interface Storage extends Settings {
  database: Database;
}

async function openDatabase(settings: Settings, logger: Logger | undefined): Promise<Database> {
  const { env } = settings.config;
  const config = settings.config.current();
  if (!trimToUndefined(env.OC_DATABASE_URL)) assertResolved(config, "storage.url");
  const url = trimToUndefined(env.OC_DATABASE_URL) ?? trimToUndefined(config.storage?.url);
  return url ? (await import("@oc/db-postgres")).openPostgres(url) : openDefaultDatabase(settings, logger);
}

/** Opens the config and the database that a host with these `options` would use. The caller closes both. */
export async function openStorage(options: RuntimeOptions = {}): Promise<Storage> {
  const settings = openSettings(options);
  return { ...settings, database: options.database ?? (await openDatabase(settings, options.logger)) };
}
