import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createHost } from "@oc/host";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, test } from "vitest";

test("a config object replaces the file, is copied, resolves variables and rejects writes", async () => {
  const stateDir = createTempDirectory({ "openclaw.json": "invalid", ".env": "MODEL=local/small" });
  const config = { agents: { defaults: { model: `\${MODEL}` } } };
  await using runtime = createRuntime({ stateDir, config, env: {} });
  config.agents.defaults.model = "changed/later";
  await runtime.config.reload();
  const api = runtime.forPlugin({ id: "p" });
  expect(api.modelConfig.resolveDefaultModelForAgent({})).toEqual({ provider: "local", model: "small" });
  await expect(api.config.mutateConfigFile({ mutate() {} })).rejects.toMatchObject({ code: "CONFIG_WRITE_REJECTED" });
  expect(readFileSync(join(stateDir, "openclaw.json"), "utf8")).toBe("invalid");
});

test.for([
  [{ agents: { defaults: { model: 5 } } }, /^The config object is invalid: agents\.defaults\.model/],
  [{ limit: 1n }, /^The config object is not JSON/],
  ["openclaw.json", /the top level must be an object/],
])("an invalid config object throws: %#", ([config, message]) => {
  expect(() => createRuntime({ stateDir: createTempDirectory(), config, env: {} })).toThrow(message);
});

test("a host loads the plugins of a config object", async () => {
  const command = '{ name: "ping", description: "Ping", handler: () => ({ text: "pong" }) }';
  const plugin = writePlugin("ping", `export default (api) => api.registerCommand(${command});`);
  const config = { plugins: { load: { paths: [plugin] } } };
  await using host = await createHost({ stateDir: createTempDirectory(), config, env: {} });
  await host.start();
  expect(host.commands.list()).toContainEqual(expect.objectContaining({ name: "ping" }));
});
