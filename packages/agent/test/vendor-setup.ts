import { createManualClock, silentLogger } from "@oc/core";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, startStrictVendors } from "@oc/test-kit";
import { expect, onTestFinished } from "vitest";
import { createTextResult, plugin } from "./setup.ts";

/**
 * Creates a runtime on the strict vendors, whose default model is `<vendor>/model`. `respond` is a function or a list of
 * actions, after which every reply is "ok". With `skipsBackoff`, the clock advances whenever a turn waits for a retry.
 */
export async function setUpVendors(vendor, respond, { provider = {}, defaults = {}, skipsBackoff = true } = {}) {
  const server = await startStrictVendors(Array.isArray(respond) ? () => respond.shift() ?? { text: "ok" } : respond);
  onTestFinished(() => expect(server.violations).toEqual([]));
  const providers = { ...server.providers, [vendor]: { ...server.providers[vendor], ...provider } };
  const config = { models: { providers }, agents: { defaults: { model: `${vendor}/model`, ...defaults } } };
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const clock = createManualClock();
  const delaysMs = [];
  function warn(message) {
    const delayMs = Number(/^Retrying \S+ in (\d+) ms/.exec(message)?.[1]);
    if (Number.isNaN(delayMs)) return;
    delaysMs.push(delayMs);
    if (skipsBackoff) setImmediate(() => clock.advance(delayMs));
  }
  const runtime = createRuntime({ stateDir, env: {}, clock, logger: { ...silentLogger, warn } });
  onTestFinished(runtime.close);
  const { agent, llm } = runtime.forPlugin(plugin);
  const base = { sessionId: "s", runId: "r", workspaceDir: stateDir, prompt: "hi", timeoutMs: 0 };
  const runAgent = (overrides?) => agent.runEmbeddedAgent({ ...base, ...overrides });

  return {
    ...{ runtime, llm, clock, delaysMs, runAgent, requests: server.requests },
    getReply: async (overrides?) => (await runAgent(overrides)).payloads[0]?.text,
    getSentTexts: () => server.requests.at(-1).messages.map(({ text }) => text),
    /** Registers a tool that returns `getText(args)`, and returns the arguments of its calls. */
    addTool(name, getText = (_args) => "done", overrides = {}) {
      const calls = [];
      const execute = (_id, args) => {
        calls.push(args);
        return createTextResult(getText(args));
      };
      runtime.agent.tools.register(plugin, {
        name,
        description: name,
        parameters: { type: "object" },
        execute,
        ...overrides,
      });
      return calls;
    },
  };
}

export const createCall = (name, args = {}, id = "call_0") => ({ toolCalls: [{ id, name, arguments: args }] });
