import { createManualClock } from "@oc/core";
import { createWebSearch } from "@oc/web-search";
import { expect, test } from "vitest";

const args = { query: "q" };
const createProvider = (id, execute, overrides = {}) => ({
  id,
  envVars: ["KEY"],
  createTool: () => execute && { execute },
  ...overrides,
});
const echoInput = async (input) => input;
const rejectSearch = () => Promise.reject(new Error("broken"));
const reportMissingKey = async () => ({ error: "missing_x_api_key" });

function createFixture(...providers) {
  const clock = createManualClock();
  const webSearch = createWebSearch({ env: { KEY: "k" }, clock, hasKey: async (_, provider) => provider === "llm" });
  providers.forEach(webSearch.register);
  return { ...webSearch.forPlugin(), clock };
}

test("detects the providers that have a credential, and falls back between them", async () => {
  const { search, listProviders } = createFixture(
    createProvider("z", echoInput, { envVars: [], authProviderId: "llm" }),
    createProvider("free", echoInput, { requiresCredential: false }),
    createProvider("own", echoInput, {
      envVars: [],
      getConfiguredCredentialValue: (config) => config.own,
      autoDetectOrder: 1,
    }),
    createProvider("a", rejectSearch),
    createProvider("b", null),
    createProvider("c", reportMissingKey),
  );
  expect(listProviders().map(({ id }) => id)).toEqual(["a", "b", "c", "free", "own", "z"]);
  expect(await search({ args })).toEqual({ provider: "z", result: args });
  expect((await search({ args, cfg: { own: "k" } })).provider).toBe("own");
  await expect(
    createFixture(createProvider("a", reportMissingKey), createProvider("b", rejectSearch)).search({ args }),
  ).rejects.toThrow("broken");
  await expect(createFixture().search({ args })).rejects.toMatchObject({ code: "SEARCH_UNAVAILABLE" });
});

test("a named provider runs alone", async () => {
  const { search } = createFixture(
    createProvider("a", echoInput),
    createProvider("b", rejectSearch),
    createProvider("c", reportMissingKey, { envVars: [] }),
  );
  const createConfig = (settings) => ({ tools: { web: { search: settings } } });
  await expect(search({ args, config: createConfig({ provider: "B" }) })).rejects.toThrow("broken");
  expect((await search({ args, providerId: "c", config: createConfig({ provider: "b" }) })).result).toEqual(
    await reportMissingKey(),
  );
  await expect(search({ args, providerId: "d" })).rejects.toMatchObject({ code: "SEARCH_UNKNOWN_PROVIDER" });
  await expect(search({ args, config: createConfig({ enabled: false }) })).rejects.toMatchObject({
    code: "SEARCH_DISABLED",
  });
});

test("a timeout falls back, and an abort does not", async () => {
  const stop = new AbortController();
  let onSearch = () => void clock.advance(60_000);
  const { search, clock } = createFixture(
    createProvider("a", () => new Promise(onSearch)),
    createProvider("b", echoInput),
  );
  expect((await search({ args })).provider).toBe("b");
  onSearch = () => stop.abort(new Error("stopped"));
  await expect(search({ args, signal: stop.signal })).rejects.toThrow("stopped");
});
