import { createHost } from "@oc/host";
import { createTempDirectory, startModelServer, writePlugin } from "@oc/test-kit";
import { onTestFinished } from "vitest";

const MANIFEST = { id: "demo", configSchema: { type: "object" }, contracts: { tools: ["demo_progress"] } };

/** Loads one trusted plugin that calls `register`, and returns its `api.runtime` with the host. */
export async function startPlugin(config = {}, register = (_api) => {}) {
  const model = await startModelServer();
  const stateDir = createTempDirectory({
    "openclaw.json": { ...model.config, logging: { consoleLevel: "silent" }, ...config },
  });
  const host = await createHost({ stateDir, env: {} });
  onTestFinished(host.close);

  const loaded = Promise.withResolvers();
  process.once("demo:register", (api) => {
    register(api);
    loaded.resolve(api);
  });
  const source = 'export default (api) => void process.emit("demo:register", api);';
  await host.load(writePlugin("demo", source, { "openclaw.plugin.json": MANIFEST }), { trusted: true });
  const api = await loaded.promise;
  return { host, runtime: api.runtime, cfg: api.config, model, stateDir };
}
