// The image methods that an understanding provider assigns in order to use the host's model call.
import type { LlmHost } from "@oc/llm-host";
import { createVisionMethods, type ImageCall, type TextResult } from "@oc/media-understanding";
import { findModelConfig } from "@oc/model-auth";

type Llm = Pick<LlmHost, "resolveModels" | "generate">;
type ImagesCall = Omit<ImageCall, "buffer"> & { images: Pick<ImageCall, "buffer" | "mime">[] };
type OnPayload = (payload: Record<string, unknown>) => unknown;

/** A model that neither the catalog nor the config lists is assumed to accept images, since its provider declares them. */
function createMethods(llm: Llm, onPayload: OnPayload | undefined): ReturnType<typeof createVisionMethods> {
  return createVisionMethods({
    generate: (candidate, request) => llm.generate(candidate, { ...request, onPayload }),
    async resolveModels(choice) {
      const [candidate] = await llm.resolveModels(choice);
      const isListed = candidate.pluginModel ?? findModelConfig(choice.config, candidate);
      return [isListed ? candidate : { ...candidate, input: ["text", "image"] }];
    },
  });
}

export function createImageCalls(llm: Llm) {
  const describeImage = (call: ImageCall, onPayload?: OnPayload): Promise<TextResult> =>
    createMethods(llm, onPayload).describeImage(call);

  function describeImages(
    { images, prompt = "Describe the images.", model = "", ...call }: ImagesCall,
    onPayload?: OnPayload,
  ): Promise<TextResult> {
    const input = images.map((image) => ({ ...image, type: "image" as const }));
    return createMethods(llm, onPayload).extractStructured({
      ...call,
      model,
      instructions: prompt,
      input,
      jsonMode: false,
    });
  }

  return {
    describeImageWithModel: describeImage,
    describeImageWithModelPayloadTransform: describeImage,
    describeImagesWithModel: describeImages,
    describeImagesWithModelPayloadTransform: describeImages,
  };
}
