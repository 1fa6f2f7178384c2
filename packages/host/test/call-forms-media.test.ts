// The argument shapes that OpenClaw documents for `api.runtime`, through a real host. Each package tests its own rules.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import { startPlugin } from "./call-forms.ts";

test("media and channel.media", async () => {
  const { runtime, stateDir, model } = await startPlugin();
  const { media, channel } = runtime;
  const { filePath } = await media.writeQrPngTempFile("a", { tmpRoot: stateDir, dirPrefix: "qr-", fileName: "a.png" });
  const buffer = readFileSync(filePath);
  expect(await media.detectMime(buffer)).toBe("image/png");
  expect(media.mediaKindFromMime("image/jpeg")).toBe("image");
  expect([filePath, "a.ogg"].map((path) => media.isVoiceCompatibleAudio(path))).toEqual([false, true]);
  expect((await media.getImageMetadata(filePath)).width).toBeGreaterThan(50);
  expect(await media.getImageMetadata(await media.resizeToJpeg(buffer, { maxWidth: 50 }))).toMatchObject({ width: 50 });
  expect(await media.renderQrTerminal("a")).toContain("\n");
  expect(await media.renderQrPngBase64("a", { scale: 6, marginModules: 4 })).toBe(buffer.toString("base64"));
  expect(await media.renderQrPngDataUrl("a")).toBe(`data:image/png;base64,${buffer.toString("base64")}`);

  // The test's own server is on loopback, which the default SSRF policy blocks.
  const url = model.baseUrl;
  await expect(media.loadWebMedia(url)).rejects.toThrow(/blocked/i);
  const download = { url, subdir: "inbound", maxBytes: 1000, filePathHint: "a.png" };
  await expect(channel.media.saveRemoteMedia(download)).rejects.toThrow(/blocked/i);
});

test("tts", async () => {
  const synthesizeSpeech = async ({ text }) => ({
    audioBuffer: Buffer.from(text),
    outputFormat: "pcm",
    fileExtension: ".pcm",
  });
  const register = (api) =>
    api.registerSpeechProvider({
      id: "voice",
      isConfigured: () => true,
      synthesize: synthesizeSpeech,
      synthesizeTelephony: async (call) => ({ ...(await synthesizeSpeech(call)), sampleRate: 8000 }),
      listVoices: async () => [{ id: "low" }],
    });
  const { runtime, cfg } = await startPlugin({ tts: { provider: "voice" } }, register);
  expect(readFileSync((await runtime.tts.textToSpeech({ text: "Hi", cfg })).audioPath, "utf8")).toBe("Hi");
  expect(await runtime.tts.textToSpeechTelephony({ text: "Hi", cfg })).toMatchObject({ sampleRate: 8000 });
  expect(await runtime.tts.listVoices({ provider: "voice", cfg })).toEqual([{ id: "low" }]);
});

test("mediaUnderstanding", async () => {
  const createTextMethod = (text) => async () => ({ text });
  const register = (api) =>
    api.registerMediaUnderstandingProvider({
      id: "eye",
      capabilities: ["image", "audio", "video"],
      resolveAuth: () => ({ kind: "none", source: "test" }),
      describeImage: createTextMethod("seen"),
      transcribeAudio: createTextMethod("heard"),
      describeVideo: createTextMethod("watched"),
      extractStructured: async ({ input }) => ({ text: "", parsed: { parts: input.length } }),
    });
  const { runtime, cfg } = await startPlugin(
    { tools: { media: { models: [{ provider: "eye", model: "m" }] } } },
    register,
  );
  const directory = createTempDirectory({ "a.jpg": "x", "a.ogg": "x".repeat(2000), "a.mp4": "x", "a.pdf": "%PDF-1.4" });
  const toFileParams = (name) => ({ filePath: join(directory, name), cfg });
  const understanding = runtime.mediaUnderstanding;
  const results = await Promise.all([
    understanding.describeImageFile({ ...toFileParams("a.jpg"), agentDir: directory }),
    understanding.transcribeAudioFile({ ...toFileParams("a.ogg"), mime: "audio/ogg" }),
    understanding.describeVideoFile(toFileParams("a.mp4")),
    understanding.runFile(toFileParams("a.jpg")),
    understanding.runFile(toFileParams("a.pdf")),
  ]);
  expect(results.map(({ text }) => text)).toEqual(["seen", "heard", "watched", "seen", undefined]);

  const image = { type: "image", buffer: Buffer.from("x"), fileName: "a.png", mime: "image/png" };
  const extracted = await understanding.extractStructuredWithModel({
    provider: "eye",
    model: "m",
    input: [image, { type: "text", text: "A hint" }],
    instructions: "Count the parts",
    schemaName: "parts",
    jsonSchema: { type: "object", properties: { parts: { type: "number" } }, required: ["parts"] },
    cfg,
  });
  expect(extracted.parsed).toEqual({ parts: 2 });
});

test.for([
  ["Image", "images"],
  ["Video", "videos"],
  ["Music", "tracks"],
])("%s generation", async ([kind, field]) => {
  const register = (api) =>
    api[`register${kind}GenerationProvider`]({
      id: "maker",
      defaultModel: "m",
      isConfigured: () => true,
      [`generate${kind}`]: async ({ prompt }) => ({ [field]: [{ buffer: Buffer.from(prompt), mimeType: "a/b" }] }),
    });
  const { runtime, cfg } = await startPlugin({}, register);
  const generation = runtime[`${kind.toLowerCase()}Generation`];
  expect(String((await generation.generate({ prompt: "Rain", cfg }))[field][0].buffer)).toBe("Rain");
  expect(generation.listProviders({ cfg }).map(({ id }) => id)).toContain("maker");
});

test("webSearch", async () => {
  const register = (api) =>
    api.registerWebSearchProvider({ id: "echo", createTool: () => ({ execute: async (args) => args }) });
  const { runtime, cfg: config } = await startPlugin({ tools: { web: { search: { provider: "echo" } } } }, register);
  expect(runtime.webSearch.listProviders({ config }).map(({ id }) => id)).toContain("echo");
  const args = { query: "tea", count: 5 };
  expect(await runtime.webSearch.search({ config, args })).toEqual({ provider: "echo", result: args });
});
