import { createSdk } from "@oc/openclaw-compat";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { onTestFinished } from "vitest";

/** Returns the SDK exports as a host provides them to the plugin `p`. */
export function openSdk(stateDir = createTempDirectory()) {
  const runtime = createRuntime({ stateDir, env: {} });
  onTestFinished(runtime.close);
  const core = runtime.forPlugin({ id: "p" });
  const warnings = [];
  const sdk = createSdk({ runtime, pluginRuntime: core, warn: (message) => warnings.push(message) });
  return { core, runtime, warnings, sdk: new Proxy({}, { get: (_, name) => sdk.get(name) }) };
}
