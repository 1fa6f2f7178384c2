import { createSpeechProviders } from "@oc/providers/speech";
import { expect, test, vi } from "vitest";

function setUp(id) {
  const fetch = vi.fn(async () => Response.json({ voices: [] }));
  const runCommand = vi.fn();
  const auth = { resolve: async () => ({ apiKey: "host-key" }) };
  const provider = createSpeechProviders({ auth, fetch, runCommand }).find((candidate) => candidate.id === id);
  return { provider, fetch, runCommand };
}

test("listVoices does not send the configured key to the caller's baseUrl", async () => {
  const { provider, fetch } = setUp("elevenlabs");
  await provider.listVoices({ cfg: {}, providerConfig: { apiKey: "configured-key" }, baseUrl: "https://other.test" });
  expect(fetch.mock.calls[0][1].headers).toEqual({});
});

test("a request with an API key does not follow redirects", async () => {
  const { provider, fetch } = setUp("elevenlabs");
  await provider.listVoices({ cfg: {}, providerConfig: {} });
  expect(fetch.mock.calls[0][1]).toMatchObject({ headers: { "xi-api-key": "host-key" }, redirect: "error" });
});

test.each(["elevenlabs", "espeak-ng"])("%s rejects a voice that is a path", async (id) => {
  const { provider, fetch, runCommand } = setUp(id);
  const call = { cfg: {}, text: "Hi", providerConfig: { voice: "../voice" } };
  await expect(provider.synthesize(call)).rejects.toThrow("must be an id");
  expect(fetch).not.toHaveBeenCalled();
  expect(runCommand).not.toHaveBeenCalled();
});

test.each([
  ["voice", "allowVoice", "1"],
  ["model", "allowModelId", "1"],
  ["speed", "allowVoiceSettings", 1],
])("the %s directive requires %s", (key, permission, expected) => {
  const { parseDirectiveToken } = setUp("openai").provider;
  const policy = { allowVoice: true, allowModelId: true, allowVoiceSettings: true };
  expect(parseDirectiveToken({ key, value: "1", policy }).overrides).toEqual({ [key]: expected });
  expect(parseDirectiveToken({ key, value: "1", policy: { ...policy, [permission]: false } })).toEqual({
    handled: true,
  });
});
