import { writeFileSync } from "node:fs";
import { createManualClock, silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

async function openHost(config, clock) {
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const host = await createHost({ stateDir, env: {}, clock, logger: silentLogger });
  onTestFinished(host.close);
  return host;
}

test("a plugin writes through the legacy aliases, and a started host reloads edits and requests a restart", async () => {
  const clock = createManualClock();
  const reasons = [];
  const host = await openHost({ n: 1 }, clock);
  host.onRestartNeeded((reason) => reasons.push(reason));
  const source = `export default ({ runtime: { config }, registerService }) =>
    registerService({ id: "s", start: () => config.writeConfigFile({ n: config.loadConfig().n + 1 }) })`;
  await host.load(writePlugin("p", source));
  await host.start();
  expect(host.runtime.config.current()).toEqual({ n: 2 });

  writeFileSync(host.runtime.config.path, "{ n: 3, plugins: { load: { paths: [] } } }");
  await clock.advance(900);
  expect(host.runtime.config.current().n).toBe(3);
  expect(reasons).toEqual(["plugins.load.paths changed"]);
});

test("an unset variable neither falls back to SQLite nor enables a plugin", async () => {
  await expect(openHost({ storage: { url: "${DB}" } })).rejects.toMatchObject({ code: "CONFIG_UNRESOLVED" });
  for (const plugins of [{ allow: ["${P}"] }, { deny: ["${P}"] }, { entries: { p: { enabled: "${ON}" } } }]) {
    const host = await openHost({ plugins });
    await expect(host.load(writePlugin("p", "export default () => {}"))).rejects.toThrow("is not set");
  }
});

test.each([{ baseUrl: "${URL}" }, { apiKey: { source: "env", provider: "default", id: "KEY" } }])(
  "a provider with an unresolved %j falls back to neither its vendor nor the environment",
  async (openai) => {
    const stateDir = createTempDirectory({ "openclaw.json": { models: { providers: { openai } } } });
    const host = await createHost({ stateDir, env: { OPENAI_API_KEY: "other" }, logger: silentLogger });
    onTestFinished(host.close);
    const { modelAuth } = host.runtime.forPlugin({ id: "p", trusted: true });
    await expect(modelAuth.resolveApiKeyForProvider({ provider: "openai" })).rejects.toMatchObject({
      code: "CONFIG_UNRESOLVED",
    });
  },
);
