import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";

test.each([
  [undefined, undefined],
  [true, "from-file"],
])("with exportEnv %j, .env reaches providers, and the caller's env has %j", async (exportEnv, expected) => {
  const env = {};
  const stateDir = createTempDirectory({ ".env": "OPENAI_API_KEY=from-file" });
  await using runtime = createRuntime({ stateDir, env, exportEnv });
  const { modelAuth } = runtime.forPlugin({ id: "test" });
  expect(await modelAuth.resolveApiKeyForProvider({ provider: "openai" })).toMatchObject({ apiKey: "from-file" });
  expect(env.OPENAI_API_KEY).toBe(expected);
});
