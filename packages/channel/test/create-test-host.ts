import { createManualClock, silentLogger } from "@oc/core";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { onTestFinished } from "vitest";

export const waitForNextTick = () => new Promise(setImmediate);

export function createTestHost({ config = {}, ...options } = {}) {
  const clock = createManualClock();
  const logged = [];
  const logger = { ...silentLogger, warn: (line) => logged.push(line), error: (line) => logged.push(line) };
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const runtime = createRuntime({ stateDir, env: {}, clock, logger, ...options });
  onTestFinished(runtime.close);
  const registerChannel = (plugin) =>
    runtime.channels.registry.register({ config: { listAccountIds: () => [], resolveAccount: () => ({}) }, ...plugin });
  return {
    ...runtime.forPlugin({ id: "test" }).channel,
    runtime,
    cfg: runtime.config.current(),
    clock,
    logged,
    stateDir,
    registerChannel,
  };
}
