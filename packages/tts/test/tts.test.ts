import { existsSync, readFileSync, statSync } from "node:fs";
import { createManualClock } from "@oc/core";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { createTts } from "@oc/tts";
import { expect, onTestFinished, test } from "vitest";

const createAudio = (text) => ({
  audioBuffer: Buffer.from(text),
  outputFormat: "ogg",
  fileExtension: ".ogg",
  voiceCompatible: true,
});
const createProvider = (id, overrides = {}) => ({
  id,
  isConfigured: () => true,
  synthesize: async ({ text }) => createAudio(text),
  ...overrides,
});
const createFailingProvider = (id, message, overrides = {}) =>
  createProvider(id, { synthesize: () => Promise.reject(new Error(message)), ...overrides });

function createFixture(...providers) {
  const clock = createManualClock();
  const directory = createTempDirectory();
  const tts = createTts({
    clock,
    tempDir: () => directory,
    capabilitiesOf: () => ({ tts: { voice: { synthesisTarget: "voice-note" } } }),
  });
  providers.forEach(tts.register);
  onTestFinished(tts.close);
  return { ...tts.forPlugin(), clock, tts };
}

test("writes speech without Markdown to a private file that lasts 5 minutes", async () => {
  const { textToSpeech, clock } = createFixture(createProvider("a"));
  const result = await textToSpeech({ text: "# **Hi** [you](https://a.test)", channel: "chat" });
  expect(result).toMatchObject({ success: true, provider: "a", target: "voice-note", audioAsVoice: true });
  expect(readFileSync(result.audioPath, "utf8")).toBe("Hi you");
  expect(statSync(result.audioPath).mode & 0o777).toEqual(0o600);
  expect(await textToSpeech({ text: "x" })).toMatchObject({ target: "audio-file", audioAsVoice: false });
  await clock.advance(300_000);
  await expect.poll(() => existsSync(result.audioPath)).toBe(false);
});

test("tries the named provider, then the others by order and id", async () => {
  const { textToSpeech } = createFixture(
    createProvider("z"),
    createProvider("y", { autoSelectOrder: 2 }),
    createProvider("off", { autoSelectOrder: 1, isConfigured: () => false }),
    createFailingProvider("bad", "key hunter2 or sk-abcdefghij refused", { aliases: ["Worse"] }),
  );
  const cfg = { tts: { provider: " WORSE ", providers: { bad: { apiKey: "hunter2" } } } };
  const result = await textToSpeech({ text: "x", cfg });
  expect(result).toMatchObject({ provider: "y", fallbackFrom: "bad", attemptedProviders: ["bad", "off", "y"] });
  expect(result.attempts.map((row) => row.reasonCode)).toEqual(["provider_error", "not_configured", "success"]);
  expect(await textToSpeech({ text: "x", cfg, disableFallback: true })).toMatchObject({
    success: false,
    error: "Text to speech failed: bad: key *** or sk-*** refused",
  });
  expect((await textToSpeech({ text: "x" })).attemptedProviders).toEqual(["y"]);
  expect((await textToSpeech({ text: "x", cfg: { agents: { defaults: { voiceModel: "z/m" } } } })).provider).toBe("z");
  expect((await textToSpeech({ text: "x", cfg, overrides: { provider: "none" } })).attempts[0].reasonCode).toBe(
    "no_provider_registered",
  );
});

test("a slow provider is aborted, and the next one is used", async () => {
  const started = Promise.withResolvers();
  const { textToSpeech, clock } = createFixture(
    createProvider("a", { synthesize: (call) => new Promise(() => started.resolve(call)) }),
    createProvider("b"),
  );
  const result = textToSpeech({ text: "x", timeoutMs: 100 });
  const { signal } = await started.promise;
  await clock.advance(100);
  expect(await result).toMatchObject({ provider: "b", attempts: [{ reasonCode: "timeout", latencyMs: 100 }, {}] });
  expect(signal.aborted).toBe(true);
});

test("text that is empty or too long reaches no provider, and an invalid provider is rejected", async () => {
  const { textToSpeech, tts } = createFixture(createProvider("a"));
  for (const text of ["", " \n", "x".repeat(4097), undefined])
    expect(await textToSpeech({ text })).toEqual({ success: false, error: expect.any(String) });
  for (const bad of [createProvider(" A "), createProvider(""), { id: "b" }])
    expect(() => tts.register(bad)).toThrow(/provider/);
});

test("merges the agent's, channel's and account's settings, and what prepareSynthesis returns", async () => {
  const { textToSpeechTelephony } = createFixture(
    createProvider("a"),
    createProvider("b", {
      prepareSynthesis: () => ({ providerConfig: { e: 5 } }),
      synthesizeTelephony: async (call) => ({ ...createAudio("pcm"), call }),
    }),
  );
  const createLayer = (b) => ({ tts: { providers: { b } } });
  const cfg = {
    messages: createLayer({ voice: "v", a: 1, b: 1 }),
    agents: { list: [{ id: "ann", ...createLayer({ b: 2, c: 2 }) }] },
    channels: { chat: { ...createLayer({ c: 3, d: 3 }), accounts: { work: createLayer({ d: 4 }) } } },
  };
  const { call, attempts } = await textToSpeechTelephony({
    text: "*x*",
    cfg,
    agentId: "ann",
    channel: "chat",
    accountId: "work",
  });
  expect(attempts[0].reasonCode).toBe("unsupported_for_telephony");
  expect(call).toMatchObject({
    text: "*x*",
    timeoutMs: 30_000,
    providerConfig: { a: 1, b: 2, c: 3, d: 4, e: 5, speakerVoice: "v", voiceName: "v" },
  });
});

test("streams and voices come only from a provider that has them", async () => {
  const streamSynthesize = async () => ({ audioStream: new Blob(["s"]).stream() });
  const { textToSpeechStream, listVoices } = createFixture(
    createProvider("a"),
    createProvider("b", { streamSynthesize, listVoices: async ({ apiKey }) => [{ id: apiKey }] }),
  );
  const { audioStream, attempts, release } = await textToSpeechStream({ text: "x" });
  expect(await new Response(audioStream).text()).toBe("s");
  expect(attempts[0].reasonCode).toBe("unsupported_for_streaming");
  expect(await release()).toBeUndefined();
  expect(await listVoices({ provider: "B", apiKey: "k" })).toEqual([{ id: "k" }]);
  await expect(listVoices({ provider: "a" })).rejects.toMatchObject({ code: "TTS_UNSUPPORTED" });
  await expect(listVoices({ provider: "c" })).rejects.toMatchObject({ code: "TTS_UNKNOWN_PROVIDER" });
});

test("removes directives from the text, outside code", async () => {
  const parseDirectiveToken = ({ key, value }) => ({ handled: key === "voice", overrides: { voice: value } });
  const { prepareTtsRequest } = createFixture(
    createProvider("a", { parseDirectiveToken }),
    createProvider("b", { parseDirectiveToken }),
  );
  const parseDirectives = async (text, override?) => (await prepareTtsRequest({ text, override })).directives;
  expect(await parseDirectives("A[[tts:text]] said [[/tts:text]]B")).toMatchObject({
    cleanedText: "AB",
    ttsText: "said",
    hasDirective: true,
  });
  expect(await parseDirectives("[[tts]]both[[/tts]]")).toMatchObject({ cleanedText: "both", ttsText: "both" });
  expect((await parseDirectives("A [[tts:text]]open")).cleanedText).toBe("A open");
  const code = "`[[tts]]`\n```\n[[tts:voice=x]]\n```";
  expect(await parseDirectives(code)).toMatchObject({ cleanedText: code, hasDirective: false });
  const tag = "[[tts:provider=b voice=x]]";
  expect((await parseDirectives(tag)).overrides).toEqual({ providerOverrides: { a: { voice: "x" } } });
  expect((await parseDirectives(tag, { modelOverrides: { allowProvider: true } })).overrides).toEqual({
    provider: "b",
    providerOverrides: { b: { voice: "x" } },
  });
  const { cfg } = await prepareTtsRequest({ text: "", cfg: { tts: { provider: "a" } }, override: { timeoutMs: 5 } });
  expect(cfg.tts).toEqual({ provider: "a", timeoutMs: 5 });
});

test("the source config is replaced by the resolved one, and a setting that did not resolve fails its provider", async () => {
  const providers = { a: { baseUrl: "$".concat("{UNSET}") }, b: { apiKey: "$KEY" } };
  const runtime = createRuntime({
    stateDir: createTempDirectory({ "openclaw.json": { tts: { provider: "a", providers } } }),
    env: { KEY: "k" },
  });
  onTestFinished(runtime.close);
  runtime.tts.register(createProvider("a"));
  runtime.tts.register(
    createProvider("b", {
      autoSelectOrder: 1,
      synthesize: async ({ providerConfig }) => createAudio(providerConfig.apiKey),
    }),
  );
  const { audioPath, attempts } = await runtime.tts
    .forPlugin()
    .textToSpeech({ text: "x", cfg: runtime.config.source() });
  expect(readFileSync(audioPath, "utf8")).toBe("k");
  expect(attempts[0].error).toEqual(expect.stringContaining("UNSET"));
});

test("a product is not spoken as one number", async () => {
  const { audioPath } = await createFixture(createProvider("a")).textToSpeech({ text: "2*3*4 is *24*" });
  expect(readFileSync(audioPath, "utf8")).toBe("2×3×4 is 24");
});

test("the marks of a table, a rule and a list are not spoken", async () => {
  const text = "| Fruit | Price |\n|---|---|\n| fig | 2 |\n\n---\n- ripe\n* sweet";
  const { audioPath } = await createFixture(createProvider("a")).textToSpeech({ text });
  expect(readFileSync(audioPath, "utf8")).toBe("fig\nPrice: 2\n\n\nripe\nsweet");
});

test.each([{ enabled: false }, { allowText: false }])(
  "modelOverrides %j keeps a directive from setting the speech",
  async (modelOverrides) => {
    const { prepareTtsRequest } = createFixture(createProvider("a"));
    const { directives } = await prepareTtsRequest({
      text: "[[tts:text]]other[[/tts:text]]",
      override: { modelOverrides },
    });
    expect(directives.ttsText).toBeUndefined();
  },
);
