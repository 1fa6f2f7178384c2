import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Group, Probe } from "../group.ts";
import { type Job, PROBE_ID } from "./job.ts";

declare global {
  var onBenchProbe: (probe: Probe) => void;
}

interface PeerLoader {
  loadOpenClawPlugins(options: { config: object; onlyPluginIds: string[] }): { diagnostics: { message: string }[] };
}

/** Starts the job's host, ours or the peer, with the probe as its one plugin. */
export async function loadProbe(
  { side, stateDir, probeDirectory, discordDirectory }: Job,
  group: Group,
): Promise<Probe> {
  const isOurs = side === "ours" || side === "postgres";
  // The peer's durability. A group's config may override it.
  const storage = isOurs ? { synchronous: "normal" } : undefined;
  const pluginIds = discordDirectory ? [PROBE_ID, "discord"] : [PROBE_ID];
  const entries = Object.fromEntries(pluginIds.map((id) => [id, { enabled: true }]));
  const config = { storage, plugins: { entries }, ...(await group.config?.()) };
  const configPath = join(stateDir, "openclaw.json");
  writeFileSync(configPath, JSON.stringify(config));

  let loaded: Probe | undefined;
  globalThis.onBenchProbe = (probe) => {
    group.register?.(probe);
    loaded ??= probe;
  };

  let warnings: string[];
  if (isOurs) {
    const { createHost } = await import("@oc/host");
    const host = await createHost({ stateDir, configPath });
    if (discordDirectory) await host.load(discordDirectory);
    warnings = (await host.load(probeDirectory, { trusted: true })).warnings;
    if ("gateway" in config) await host.start();
  } else {
    const loader: PeerLoader = await import(pathToFileURL(join(probeDirectory, "../../plugins/loader.js")).href);
    const { diagnostics } = loader.loadOpenClawPlugins({ config, onlyPluginIds: pluginIds });
    warnings = diagnostics.map(({ message }) => message);
  }
  if (!loaded) throw new Error(`The host did not register the probe: ${warnings.join("; ")}`);
  return loaded;
}
