import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const PLUGIN = `
import { writeQrPngTempFile } from "openclaw/plugin-sdk/media-runtime";
import { resolvePreferredOpenClawTmpDir } from "openclaw/plugin-sdk/temp-path";
export default function register(api) {
  const { media, imageGeneration, mediaUnderstanding } = api.runtime;
  api.registerSpeechProvider({ id: "voice", isConfigured: () => true, synthesize() {} });
  api.registerMediaUnderstandingProvider({ id: "eye", describeImage: async ({ mime }) => ({ text: mime }) });
  api.registerVideoGenerationProvider({ id: "film", generateVideo() {} });
  api.registerMusicGenerationProvider({ id: "song", generateMusic() {} });
  api.registerWebSearchProvider({ id: "half-made" });
  api.registerImageGenerationProvider({
    id: "openai",
    async generateImage({ prompt }) {
      const { filePath } = await writeQrPngTempFile(prompt, { tmpRoot: resolvePreferredOpenClawTmpDir(), dirPrefix: "qr-" });
      const { text } = await mediaUnderstanding.describeImageFileWithModel({ filePath, provider: "eye", model: "m", prompt });
      return { images: [{ buffer: (await media.loadWebMedia(filePath)).buffer, mimeType: text }] };
    },
  });
}`;

test("a plugin's providers serve every plugin, and replace built-in ones of the same id", async () => {
  const host = await createHost({ stateDir: createTempDirectory(), env: {} });
  onTestFinished(host.close);
  const { registered, warnings } = await host.load(writePlugin("vendor", PLUGIN));
  expect(registered).toMatchObject({
    speechProviders: ["voice"],
    videoGenerationProviders: ["film"],
    musicGenerationProviders: ["song"],
    webSearchProviders: [],
  });
  expect(warnings).toEqual([expect.stringContaining("half-made needs a createTool")]);
  const { imageGeneration } = host.runtime.forPlugin({ id: "other" });
  expect((await imageGeneration.generate({ prompt: "p", modelOverride: "openai/m" })).images[0].mimeType).toBe(
    "image/png",
  );
});
