import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { onTestFinished } from "vitest";

const fetchLoopbackOnly = (url, init) =>
  new URL(url).hostname === "127.0.0.1" ? fetch(url, init) : Promise.reject(new Error(`Unexpected ${url}`));

export const messages = [{ role: "user", content: "hi" }];

/** Creates a runtime, and returns it with the API of the plugin `p`. */
export function openRuntime(config, options = {}) {
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const runtime = createRuntime({ stateDir, env: {}, fetch: fetchLoopbackOnly, ...options });
  onTestFinished(runtime.close);
  const { llm, agent } = runtime.forPlugin({ id: "p" });
  return { runtime, llm, agent, choice: { config: runtime.config.current(), agentId: "main" } };
}
