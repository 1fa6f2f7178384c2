import { mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Trace } from "@oc/db";
import { registerChannel } from "./chats.ts";
import type { Probe } from "./group.ts";
import { createInstantModelConfig } from "./instant-model.ts";

/** Starts another host in this process, with the probe plugin and its own pool of connections to `url`. */
export async function startRemoteHost(url: string, trace?: Trace): Promise<Probe & AsyncDisposable> {
  const [{ createHost }, { openPostgres }] = await Promise.all([import("@oc/host"), import("@oc/db-postgres")]);
  const stateDir = resolve(mkdtempSync("host-"));
  const config = { ...(await createInstantModelConfig()), session: { dmScope: "per-channel-peer" } };
  writeFileSync(join(stateDir, "openclaw.json"), JSON.stringify(config));
  const database = openPostgres(url, { trace });
  const host = await createHost({ stateDir, database });
  const { promise: loaded, resolve: onLoaded } = Promise.withResolvers<Probe>();
  globalThis.onBenchProbe = (probe) => {
    registerChannel(probe);
    onLoaded(probe);
  };
  await host.load(JSON.parse(process.argv[2] as string).probeDirectory, { trusted: true });
  return { ...(await loaded), [Symbol.asyncDispose]: () => host.close().then(() => database.close()) };
}
