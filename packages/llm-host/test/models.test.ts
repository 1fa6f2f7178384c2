import { join } from "node:path";
import { createHost } from "@oc/host";
import { normalizeThinkingLevel } from "@oc/llm-host";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { openRuntime } from "./setup.ts";

const models = [
  { id: "small", contextWindow: 4096 },
  { id: "deep", reasoning: true, input: ["text", "image"], compat: { supportedReasoningEfforts: ["xhigh"] } },
  { id: "odd@name" },
];
const config = {
  models: { providers: { home: { baseUrl: "http://127.0.0.1:1/v1", agentRuntime: { id: "wide" }, models } } },
  agents: {
    defaults: {
      model: { primary: "home/small", fallbacks: ["sage", "small", "cli/x"] },
      models: { "home/deep": { alias: "sage", agentRuntime: { id: "narrow" } } },
    },
    entries: { main: {}, solo: { model: "sage", thinkingDefault: "low" } },
  },
};

test("returns an agent's models in order, without duplicates, with their metadata", async () => {
  const { runtime, choice } = openRuntime(config);
  expect(await runtime.llm.resolveModels({ ...choice, authProfileId: "home:a" })).toMatchObject([
    { model: "small", contextWindow: 4096, input: ["text"], agentRuntime: "wide", profileId: "home:a" },
    { model: "deep", contextWindow: 128_000, input: ["text", "image"], agentRuntime: "narrow", profileId: "home:a" },
    { provider: "cli", baseUrl: undefined, profileId: undefined },
  ]);
  expect(await runtime.llm.resolveModels({ ...choice, fallbacks: [] })).toHaveLength(1);
  const solo = await runtime.llm.resolveModels({ ...choice, agentId: "solo" });
  expect(solo.map(runtime.llm.getDefaultThinkingLevel)).toEqual(["low"]);
});

test.each([
  [" Other/org/m ", "other", "org/m", undefined],
  ["bare", "home", "bare", undefined],
  ["sage@home:me@example.com", "home", "deep", "home:me@example.com"],
  ["x/@cf/m@q4_k_m", "x", "@cf/m@q4_k_m", undefined],
  ["x/m@20250101@work", "x", "m@20250101", "work"],
  ["home/odd@name", "home", "odd@name", undefined],
])("reads the reference %s", async (reference, provider, model, profileId) => {
  const { runtime, choice } = openRuntime(config);
  const [first] = await runtime.llm.resolveModels({ ...choice, model: reference });
  expect(first).toMatchObject({ provider, model, profileId });
});

test("normalizes thinking levels", () => {
  const expectedText = [" ULTRA ", "think", "think_hard", "think-harder", "ultrathink", "Extra high", "x_high", "auto"];
  expect(expectedText.map(normalizeThinkingLevel).join()).toBe("ultra,minimal,low,medium,high,xhigh,xhigh,adaptive");
  for (const word of ["", null, "none", "constructor"]) expect(normalizeThinkingLevel(word)).toBeUndefined();
});

test("finds a model's thinking policy and default", () => {
  const { agent, runtime, choice } = openRuntime(config);
  const getLevelIds = (model, overrides?) =>
    agent
      .resolveThinkingPolicy({ provider: "home", model, ...overrides })
      .levels.map(({ id }) => id)
      .join();
  const getDefaultLevel = (model, cfg = choice.config) =>
    agent.resolveThinkingDefault({ cfg, provider: "home", model });
  expect(getLevelIds("small")).toBe("off");
  expect(getLevelIds("unlisted")).toBe("off,minimal,low,medium,high");
  expect(getLevelIds("deep")).toBe("off,minimal,low,medium,high,xhigh");
  expect(getLevelIds("deep", { catalog: [{ provider: "home", id: "deep" }] })).toBe("off");
  expect(getDefaultLevel("small")).toBe("off");
  expect(getDefaultLevel("unlisted")).toBe("off");
  expect(getDefaultLevel("deep")).toBe("medium");
  const defaults = { thinkingDefault: "high", models: { "home/deep": { params: { thinking: false } } } };
  expect(getDefaultLevel("deep", { agents: { defaults } })).toBe("off");
  expect(getDefaultLevel("small", { agents: { defaults } })).toBe("high");

  const profile = {
    levels: [{ id: "max" }, { id: "on", label: "On" }, { id: "low" }, { id: "?" }],
    defaultLevel: "high",
  };
  runtime.modelAuth.providers.register({ id: "home", resolveThinkingProfile: () => profile });
  expect(agent.resolveThinkingPolicy({ provider: "home", model: "deep" })).toEqual({
    levels: [
      { id: "low", label: "On" },
      { id: "max", label: "max" },
    ],
  });
  expect(getDefaultLevel("deep")).toBe("low");
  expect(getLevelIds("small")).toBe("off");
  profile.preserveWhenCatalogReasoningFalse = true;
  expect(getLevelIds("small")).toBe("low,max");
});

test("a plugin registers a provider once, with its manifest's environment names", async () => {
  const setup = { providers: [{ id: "acme", envVars: ["ACME_KEY"] }] };
  const pluginDirectory = createTempDirectory({
    "openclaw.plugin.json": { id: "acme", configSchema: {}, providers: ["acme"], setup },
    "index.mjs": `export default (api) => { for (const _ of [1, 2]) api.registerProvider({ id: "acme", auth: [] }); };`,
  });
  const logger = { debug() {}, info() {}, warn() {}, error() {} };
  const host = await createHost({ stateDir: join(pluginDirectory, "state"), env: { ACME_KEY: "k" }, logger });
  onTestFinished(host.close);
  expect(await host.load(pluginDirectory)).toMatchObject({
    registered: { providers: ["acme"] },
    warnings: [expect.stringContaining("already registered")],
  });
  const { modelAuth } = host.runtime.forPlugin({ id: "other" });
  expect(await modelAuth.getApiKeyForModel({ model: "acme/m" })).toEqual({
    apiKey: "k",
    mode: "api-key",
    source: "env: ACME_KEY",
  });
});
