import type { ConfigService } from "@oc/config";
import { extractText, isRecord, type Message, type PluginScope, type Registration } from "@oc/core";
import type { LlmHost } from "@oc/llm-host";
import { AgentError, createRegistrationError } from "../errors.ts";
import { isConversationAccessDenied } from "../settings/conversation-access.ts";
import { isPromptInjectionDenied } from "./permissions.ts";

/** A string `from` is replaced everywhere, literally. A `RegExp` follows its flags, and `to` may contain `$1`. */
export interface TextReplacement {
  from: string | RegExp;
  to: string;
}

/** The argument of `api.registerTextTransforms`. The replacements apply in order, to text and tool call arguments. */
export interface TextTransforms {
  /** For the system prompt and the messages of each request. The transcript is unchanged. */
  input?: readonly TextReplacement[];
  /** For each reply, before it is streamed or stored. The reply is then streamed in one piece. */
  output?: readonly TextReplacement[];
}

type Replacements = readonly TextReplacement[];

function replaceText(text: string, replacements: Replacements): string {
  return replacements.reduce(
    (result, { from, to }) => (typeof from === "string" ? result.replaceAll(from, () => to) : result.replace(from, to)),
    text,
  );
}

function replaceStrings(value: unknown, replacements: Replacements): unknown {
  if (typeof value === "string") return replaceText(value, replacements);
  if (Array.isArray(value)) return value.map((item) => replaceStrings(item, replacements));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, replaceStrings(item, replacements)]));
}

/** Thinking blocks are unchanged, because vendors verify their signatures. */
function replaceInMessage<Input extends Message>(message: Input, replacements: Replacements): Input {
  if (typeof message.content === "string") return { ...message, content: replaceText(message.content, replacements) };
  const content = message.content.map((block) => {
    if (block.type === "text") return { ...block, text: replaceText(block.text, replacements) };
    return block.type === "toolCall" ? { ...block, arguments: replaceStrings(block.arguments, replacements) } : block;
  });
  return { ...message, content };
}

function isReplacement(value: unknown): boolean {
  if (!isRecord(value) || typeof value.to !== "string") return false;
  return value.from instanceof RegExp || (typeof value.from === "string" && value.from !== "");
}

/** The text replacements that plugins apply to the agent's model requests and replies. */
export class TextTransformRegistry {
  readonly #config: Pick<ConfigService, "current">;
  readonly #entries = new Set<Required<TextTransforms> & { pluginId: string }>();

  constructor(config: Pick<ConfigService, "current">) {
    this.#config = config;
  }

  /** Throws `AGENT_REGISTRATION_INVALID`, or `HOOK_DENIED` if the config forbids the plugin to change prompts. */
  register({ id: pluginId }: PluginScope, { input = [], output = [] }: TextTransforms): Registration {
    if (![input, output].every((list) => Array.isArray(list) && list.every(isReplacement))) {
      const message = "input and output must be arrays of { from: a non-empty string or a RegExp, to: a string }";
      throw createRegistrationError(message);
    }
    if (!this.#isAllowed(pluginId))
      throw new AgentError("HOOK_DENIED", `Text transforms are disabled by plugins.entries.${pluginId}.hooks`);
    const entry = { pluginId, input: [...input], output: [...output] };
    this.#entries.add(entry);
    return { names: [pluginId], remove: () => void this.#entries.delete(entry) };
  }

  listPluginIds(): string[] {
    return [...new Set(this.#entries.values().map(({ pluginId }) => pluginId))];
  }

  /** Returns an object that inherits from `llm`, and whose `generate` applies the replacements. */
  applyTo(llm: LlmHost): LlmHost {
    const generateTransformed: LlmHost["generate"] = async (candidate, request) => {
      const entries = [...this.#entries].filter(({ pluginId }) => this.#isAllowed(pluginId));
      const input = entries.flatMap((entry) => entry.input);
      const output = entries.flatMap((entry) => entry.output);
      const reply = await llm.generate(candidate, {
        ...request,
        system: request.system && replaceText(request.system, input),
        messages: request.messages.map((message) => replaceInMessage(message, input)),
        // A match can span chunks, so no chunk is forwarded.
        ...(output.length > 0 && { onText: () => {} }),
      });
      if (output.length === 0) return reply;
      const transformed = replaceInMessage(reply, output);
      request.onText?.(extractText(transformed.content));
      return transformed;
    };
    const generate: LlmHost["generate"] = (candidate, request) =>
      this.#entries.size > 0 ? generateTransformed(candidate, request) : llm.generate(candidate, request);
    return Object.create(llm, { generate: { value: generate } });
  }

  #isAllowed(pluginId: string): boolean {
    const config = this.#config.current();
    return !isPromptInjectionDenied(config, pluginId) && !isConversationAccessDenied(config, pluginId);
  }
}
