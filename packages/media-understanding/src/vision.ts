import { createJsonSchemaCheck } from "@oc/config";
import { extractText, type ImageBlock, OcError, type TextBlock } from "@oc/core";
import type { LlmHost, ModelRequest } from "@oc/llm-host";
import { detectMime, resizeToJpeg } from "@oc/media";
import type { AgentContext, ExtractionCall, MediaUnderstandingProvider } from "./types.ts";

/** 5 MiB as base64: Anthropic's limit, which is the lowest among the built-in vendors. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;

type Llm = Pick<LlmHost, "resolveModels" | "generate">;
type ModelTarget = AgentContext & { provider: string; model?: string; signal: AbortSignal };

async function toContentBlock(part: ExtractionCall["input"][number]): Promise<TextBlock | ImageBlock> {
  if (part.type === "text") return { type: "text", text: part.text };
  const { buffer } = part;
  const mimeType = (await detectMime({ buffer, filePath: part.fileName, headerMime: part.mime })) ?? "image/jpeg";
  const isAccepted = buffer.length <= MAX_IMAGE_BYTES && /^image\/(png|jpeg|webp|gif)$/.test(mimeType);
  // An image that cannot be converted is sent unchanged, for the vendor to accept or reject.
  const jpeg = isAccepted ? undefined : await resizeToJpeg(buffer, { maxSide: 2048 }).catch(() => undefined);
  return {
    type: "image",
    data: Buffer.from(jpeg ?? buffer).toString("base64"),
    mimeType: jpeg ? "image/jpeg" : mimeType,
  };
}

async function requestCompletion(
  llm: Llm,
  target: ModelTarget,
  input: ExtractionCall["input"],
  options: Omit<ModelRequest, "messages">,
): Promise<{ text: string; model: string }> {
  const { cfg: config, agentId, pluginId, provider, model, signal } = target;
  if (!model) throw new OcError("UNDERSTANDING_UNSUPPORTED", `A model is required to read images with ${provider}`);
  const [candidate] = await llm.resolveModels({ config, agentId, provider, model, fallbacks: [] });
  if (!candidate.input.includes("image"))
    throw new OcError(
      "UNDERSTANDING_UNSUPPORTED",
      `${provider}/${model} does not accept images. If it does, add "image" to its input in models.providers`,
    );
  const content = await Promise.all(input.map(toContentBlock));
  const reply = await llm.generate(candidate, { ...options, messages: [{ role: "user", content }], pluginId, signal });
  return { text: extractText(reply.content), model: candidate.model };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim().replace(/^```(?:json)?|```$/gi, ""));
  } catch (cause) {
    throw new OcError("UNDERSTANDING_BAD_ANSWER", "The model's response is not JSON", { cause });
  }
}

/** Returns the image methods of a provider whose models the host can call directly. */
export function createVisionMethods(
  llm: Llm,
): Required<Pick<MediaUnderstandingProvider, "describeImage" | "extractStructured">> {
  return {
    describeImage(call) {
      const { buffer, mime, prompt = "Describe the image.", maxTokens } = call;
      return requestCompletion(
        llm,
        call,
        [
          { type: "text", text: prompt },
          { type: "image", buffer, mime },
        ],
        { streamParams: { maxTokens } },
      );
    },

    async extractStructured(call) {
      const { provider, instructions, input, jsonSchema, schemaName, jsonMode = true } = call;
      if (!jsonMode && !jsonSchema)
        return {
          ...(await requestCompletion(llm, call, input, { system: instructions })),
          provider,
          contentType: "text",
        };
      // The schema is in the prompt: each vendor's strict mode rejects a different part of JSON Schema.
      const shape = jsonSchema
        ? ` It must match this JSON Schema${schemaName ? `, ${schemaName}` : ""}: ${JSON.stringify(jsonSchema)}`
        : "";
      const response = await requestCompletion(llm, call, input, {
        system: `${instructions}\n\nAnswer with JSON and nothing else.${shape}`,
      });
      const parsed = parseJson(response.text);
      const validationError = jsonSchema && createJsonSchemaCheck({ coerce: false })(jsonSchema, parsed, "response");
      if (validationError)
        throw new OcError(
          "UNDERSTANDING_BAD_ANSWER",
          `The model's response does not match the schema: ${validationError}`,
        );
      return { ...response, parsed, provider, contentType: "json" };
    },
  };
}
