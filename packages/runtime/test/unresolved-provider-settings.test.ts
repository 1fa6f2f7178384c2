import { join } from "node:path";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const UNSET = "${UNSET}";

function openRuntime(config) {
  const stateDir = createTempDirectory({ "openclaw.json": config, "a.wav": Buffer.alloc(2000) });
  const runtime = createRuntime({ stateDir, env: {}, fetch: () => Promise.reject(new Error("No network")) });
  onTestFinished(runtime.close);
  return { api: runtime.forPlugin({ id: "a" }), audioPath: join(stateDir, "a.wav") };
}

test.each([
  [
    "tools.web.search.provider",
    { tools: { web: { search: { provider: UNSET } } } },
    ({ api }) => api.webSearch.search({ args: { query: "q" } }),
  ],
  [
    "agents.defaults.mediaModels.image",
    { agents: { defaults: { mediaModels: { image: UNSET } } } },
    ({ api }) => api.imageGeneration.generate({ prompt: "p" }),
  ],
  [
    "tools.media.models.0.provider",
    { tools: { media: { models: [{ provider: UNSET }] } } },
    ({ api, audioPath }) => api.mediaUnderstanding.transcribeAudioFile({ filePath: audioPath }),
  ],
  [
    "tools.web.fetch.ssrfPolicy",
    { tools: { web: { fetch: { ssrfPolicy: { hostnameAllowlist: UNSET } } } } },
    ({ api }) => api.mediaUnderstanding.runFile({ filePath: "http://localhost/a.png" }),
  ],
])("an unresolved %s fails the call instead of selecting a default", async (path, config, call) => {
  await expect(call(openRuntime(config))).rejects.toMatchObject({
    code: "CONFIG_UNRESOLVED",
    message: expect.stringContaining(path),
  });
});

test("an unresolved tts.provider fails speech without trying another provider", async () => {
  const { api } = openRuntime({ tts: { provider: UNSET } });
  expect(await api.tts.textToSpeech({ text: "x" })).toEqual({
    success: false,
    error: expect.stringContaining("UNSET is not set"),
  });
});
