import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { onTestFinished } from "vitest";

/** Returns an SDK subpath as a loaded plugin imports it. */
export async function openSdk(subpath) {
  const host = await createHost({ stateDir: createTempDirectory(), env: {} });
  onTestFinished(host.close);
  const source = `import * as sdk from "openclaw/plugin-sdk/${subpath}";
    export default (api) => api.registerMemoryCapability({ sdk });`;
  await host.load(writePlugin("sdk", source));
  return host.memory.get("sdk").sdk;
}
