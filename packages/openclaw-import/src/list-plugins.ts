import { globSync } from "node:fs";
import { basename, join } from "node:path";
import { type Config, createConfig } from "@oc/config";
import { type Env, getErrorMessage, getOwnProperty, isRecord, omitUndefined, trimToUndefined } from "@oc/core";
import { CONFIG_NAME } from "./files/config-files.ts";
import type { Reporter } from "./reporter.ts";
import { parseObject } from "./source/parse-json.ts";
import type { SourceDatabase } from "./source/source-database.ts";
import type { RequiredPlugin } from "./types.ts";

type InstallRecords = Record<string, { source?: string; spec?: string; installPath?: string } | undefined>;

/** Providers that oc has built in, and keys of `channels` that name no channel. */
const NOT_INSTALLABLE = new Set(["openai", "anthropic", "google", "elevenlabs", "defaults", "modelByChannel"]);
const OWNER_COLUMNS = {
  plugin_state_entries: "plugin_id",
  plugin_blob_entries: "plugin_id",
  channel_ingress_events: "channel_id",
  channel_pairing_allow_entries: "channel_key",
};

function readInstallRecords(shared: SourceDatabase | undefined): InstallRecords {
  const indexJson = shared?.readMachineState("plugins.installedIndex");
  if (indexJson)
    return parseObject<{ index?: { installRecords?: InstallRecords } }>(indexJson).index?.installRecords ?? {};
  const row = shared?.selectFirst<{ install_records_json: string }>("installed_plugin_index");
  return parseObject(row?.install_records_json ?? "{}");
}

async function readSourceConfig(directory: string, env: Env): Promise<Config> {
  const service = createConfig({ path: join(directory, CONFIG_NAME), env: { ...env } });
  const config = service.current();
  await service.close();
  return config;
}

/** Lists the plugins that the source configures or installs, or that own data in it, unless it disables them. */
export async function listPlugins(
  { directory, env }: { directory: string; env: Env },
  shared: SourceDatabase | undefined,
  reporter: Reporter,
): Promise<RequiredPlugin[]> {
  function warnOfError(error: unknown): undefined {
    reporter.warn(`The list of plugins may be incomplete. ${getErrorMessage(error)}`);
  }
  const config = await readSourceConfig(directory, env).catch(warnOfError);
  const installs = (await Promise.try(readInstallRecords, shared).catch(warnOfError)) ?? {};
  const sections: Record<string, unknown>[] = [config?.plugins?.entries ?? {}, config?.channels ?? {}];
  const extensionPaths = new Map(
    globSync("extensions/*/openclaw.plugin.json", { cwd: directory })
      .map((path) => join(directory, path, ".."))
      .map((path) => [basename(path), path]),
  );
  const ownerIds = Object.entries(OWNER_COLUMNS).flatMap(([table, column]) =>
    Array.from(shared?.select<{ id: string }>(table, "", [], `DISTINCT ${column} AS id`) ?? [], ({ id }) => id),
  );
  const isDisabled = (id: string): boolean =>
    sections.map((section) => getOwnProperty(section, id)).some((entry) => isRecord(entry) && entry.enabled === false);

  return [...new Set([...[...sections, installs].flatMap(Object.keys), ...extensionPaths.keys(), ...ownerIds])]
    .filter((id) => !NOT_INSTALLABLE.has(id) && !id.startsWith("core:") && !isDisabled(id))
    .sort()
    .map((id) => {
      const install = getOwnProperty(installs, id);
      const spec = install?.source === "npm" ? trimToUndefined(install.spec) : undefined;
      return omitUndefined({ id, spec, directory: extensionPaths.get(id) ?? trimToUndefined(install?.installPath) });
    });
}
