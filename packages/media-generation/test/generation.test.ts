import { createManualClock } from "@oc/core";
import { createMediaGeneration } from "@oc/media-generation";
import { expect, test } from "vitest";

const asset = { buffer: Buffer.from("x"), mimeType: "x/y" };

/** Each provider returns its call as `metadata`, unless it has a `respond` function. */
function createGenerator(kind, ...providers) {
  const clock = createManualClock();
  const generation = createMediaGeneration({ clock, hasKey: async (_, id) => id !== "keyless" });
  for (const {
    respond = async (call) => ({ images: [asset], videos: [asset], tracks: [asset], metadata: call }),
    ...provider
  } of providers)
    generation.register[kind]({
      defaultModel: "m",
      capabilities: {},
      generateImage: respond,
      generateVideo: respond,
      generateMusic: respond,
      ...provider,
    });
  const { generate } = generation.forPlugin()[`${kind}Generation`];
  return Object.assign((request = {}) => generate({ prompt: "p", ...request }), { clock });
}
const createConfig = (image, model?) => ({ agents: { defaults: { model, mediaModels: { image } } } });

test("tries the configured models, then each provider that has a key", async () => {
  const providerError = new Error("own");
  const generate = createGenerator(
    "image",
    { id: "z", models: ["org/z1"] },
    { id: "y" },
    { id: "keyless" },
    { id: "a", respond: () => Promise.reject(providerError) },
    { id: "b", respond: async () => ({ images: [] }) },
  );
  const { provider, attempts } = await generate({ cfg: createConfig({ primary: "gone/m", fallbacks: ["B/m"] }) });
  expect(provider).toBe("y");
  expect(attempts.map((row) => row.provider)).toEqual(["gone", "b", "a"]);
  expect((await generate({ cfg: createConfig(undefined, "z/chat") })).provider).toBe("z");
  expect((await generate({ cfg: createConfig("keyless/m") })).provider).toBe("keyless");
  expect(await generate({ modelOverride: "org/z1" })).toMatchObject({ provider: "z", model: "org/z1" });
  await expect(generate({ modelOverride: "a/m" })).rejects.toBe(providerError);
  await expect(
    generate({ cfg: createConfig({ primary: "b/m", fallbacks: ["a/m"] }), autoProviderFallback: false }),
  ).rejects.toMatchObject({ message: expect.stringMatching(/b\/m: .*a\/m: own/), cause: providerError });
  await expect(generate({ autoProviderFallback: false })).rejects.toThrow("agents.defaults.mediaModels.image");
});

test("a timeout falls back to the next candidate", async () => {
  const generate = createGenerator(
    "music",
    { id: "a", respond: () => new Promise(() => generate.clock.advance(50)) },
    { id: "b" },
  );
  expect(await generate({ timeoutMs: 50 })).toMatchObject({
    provider: "b",
    attempts: [{ error: "a/m timed out after 50 ms" }],
  });
});

test("normalizes image options for each candidate", async () => {
  const geometry = {
    sizes: ["100x100", "300x200", "3000x2000"],
    aspectRatios: ["1:1", "16:9"],
    resolutions: ["2K"],
    resolutionsByModel: { m: ["1K", "3K"] },
  };
  const generate = createGenerator(
    "image",
    { id: "a", capabilities: { edit: { enabled: false }, generate: { supportsSize: true }, geometry } },
    {
      id: "b",
      capabilities: {
        edit: { enabled: true, maxInputImages: 1, supportsAspectRatio: true, supportsResolution: true },
        geometry,
        output: { qualities: ["low"] },
      },
    },
  );
  const options = { size: "1920x1080", resolution: "2K", quality: "low", background: "opaque" };
  const first = await generate(options);
  expect(first.normalization).toEqual({ size: { requested: "1920x1080", applied: "3000x2000" } });
  expect(first.ignoredOverrides.map(({ key }) => key)).toEqual(["resolution", "quality", "background"]);
  const second = await generate({ ...options, inputImages: [asset] });
  expect(second).toMatchObject({
    provider: "b",
    metadata: { aspectRatio: "16:9", resolution: "3K", quality: "low" },
    normalization: { aspectRatio: { derivedFrom: "size" } },
  });
  expect(second.metadata.size).toBeUndefined();
  expect(second.ignoredOverrides).toEqual([{ key: "background", value: "opaque" }]);
  expect((await generate({ aspectRatio: "1:1" })).normalization).toEqual({
    size: { applied: "100x100", derivedFrom: "aspectRatio" },
  });
  await expect(generate({ inputImages: [asset, asset] })).rejects.toThrow(/at most 1/);
});

test("a video's duration snaps or fails, and its inputs are never dropped", async () => {
  const generate = createGenerator(
    "video",
    {
      id: "a",
      capabilities: { generate: { maxDurationSeconds: 4, providerOptions: { seed: "number" } } },
      resolveModelCapabilities: () => Promise.reject(),
    },
    {
      id: "b",
      capabilities: { generate: { supportedDurationSeconds: [4, 6] } },
      resolveModelCapabilities: () => ({ imageToVideo: { enabled: true, maxInputImages: 1 } }),
    },
  );
  expect(await generate({ durationSeconds: 0.2, audio: false })).toMatchObject({
    provider: "a",
    metadata: { durationSeconds: 1 },
    ignoredOverrides: [{ key: "audio", value: false }],
  });
  expect(await generate({ durationSeconds: 5 })).toMatchObject({
    provider: "b",
    normalization: { durationSeconds: { requested: 5, applied: 6 } },
  });
  for (const request of [{ inputImages: [asset] }, { providerOptions: { seed: "1" } }])
    expect((await generate(request)).provider).toBe("b");
  for (const request of [{ inputVideos: [asset] }, { inputAudios: [asset] }])
    await expect(generate(request)).rejects.toThrow(/does not support/);
  await expect(createGenerator("video", { id: "a", respond: async () => ({ videos: [{}] }) })()).rejects.toMatchObject({
    code: "GENERATION_EMPTY",
  });
});

test("music's duration is clamped", async () => {
  const generate = createGenerator("music", {
    id: "a",
    capabilities: {
      generate: { supportsDuration: true, maxDurationSeconds: 30, supportsFormat: true, supportedFormats: ["mp3"] },
    },
  });
  expect(await generate({ durationSeconds: 99, lyrics: "la", format: "wav" })).toMatchObject({
    metadata: { durationSeconds: 30 },
    ignoredOverrides: [{ key: "lyrics" }, { key: "format" }],
  });
});
