// Validates the parameters of `llm.complete`, and converts its messages to those of a model request.
import { createUsage, type Message, trimToUndefined } from "@oc/core";
import type { ModelCandidate } from "./candidates.ts";
import { LlmError } from "./errors.ts";
import type { CompleteMessage, CompleteParams, InputBlock } from "./types.ts";

const ROLES = ["system", "user", "assistant"];
const NON_BASE64_CHARACTER = /[^A-Za-z\d+/=]/;

function isValidBlock(block: InputBlock): boolean {
  if (block?.type === "text") return typeof block.text === "string";
  if (block?.type !== "image" || !/^image\/./.test(block.mimeType)) return false;
  const { data } = block;
  return (typeof data === "string" ? !NON_BASE64_CHARACTER.test(data) : data instanceof Uint8Array) && data.length > 0;
}

function findMessageError(message: CompleteMessage, index: number): string | undefined {
  if (ROLES.includes(message?.role) && typeof message.content === "string") return undefined;
  if (message?.role !== "user" || !Array.isArray(message.content))
    return `messages[${index}] needs a role (${ROLES.join(", ")}) and a string as its content, or blocks if it is the user's`;
  const blockIndex = message.content.findIndex((block) => !isValidBlock(block));
  if (blockIndex < 0) return undefined;
  const forms = '{ type: "text", text } or { type: "image", mimeType, data }, with bytes or base64 as data';
  return `messages[${index}].content[${blockIndex}] must be ${forms}`;
}

/** Describes the first invalid parameter. */
export function findValidationError(params: CompleteParams): string | undefined {
  if (!Array.isArray(params?.messages)) return "messages must be an array";
  if ("execution" in params && params.execution)
    return "execution is not supported: omit it for a direct request without tools";
  const messageError = params.messages.map(findMessageError).find(Boolean);
  if (messageError) return messageError;
  const { maxRetries = 0, onText, schema, responseFormat } = params;
  if (!Number.isInteger(maxRetries) || maxRetries < 0) return "maxRetries must be a non-negative integer";
  if (onText !== undefined && typeof onText !== "function") return "onText must be a function";
  if (schema !== undefined && responseFormat) return "pass either schema or responseFormat, not both";
  const name = (["systemPrompt", "model", "agentId"] as const).find((key) => typeof (params[key] ?? "") !== "string");
  return name && `${name} must be a string`;
}

/** An agent turn replaces an unsupported image with a note. Here the reply would look like one about the image. */
function toUserMessage(blocks: readonly InputBlock[], { provider, model, input }: ModelCandidate): Message {
  const content = blocks.map((block) => {
    if (block.type === "text") return block;
    if (!input.includes("image")) {
      const message = `llm.complete: ${provider}/${model} accepts no images, because its input in the config lacks "image"`;
      throw new LlmError("LLM_INVALID_INPUT", message);
    }
    return { ...block, data: typeof block.data === "string" ? block.data : block.data.toBase64() };
  });
  return { role: "user", content };
}

/** Returns the prompt for `candidate`. `instruction` ends the system prompt. */
export function toPrompt(
  { messages, systemPrompt }: CompleteParams,
  candidate: ModelCandidate,
  instruction?: string,
): { system: string; messages: Message[] } {
  const { api, provider, model } = candidate;
  const system = [systemPrompt, ...messages.map(({ role, content }) => role === "system" && content), instruction];
  return {
    system: system.flatMap((text) => trimToUndefined(text) ?? []).join("\n\n"),
    messages: messages.flatMap(({ role, content }): Message | [] => {
      if (typeof content !== "string") return toUserMessage(content, candidate);
      if (role !== "assistant") return role === "user" ? { role, content } : [];
      return {
        role,
        content: [{ type: "text", text: content }],
        api,
        provider,
        model,
        usage: createUsage(),
        stopReason: "stop",
      };
    }),
  };
}
