import type { LanguageModelV4CallOptions } from "@ai-sdk/provider";
import type { Endpoint, StreamParams, TransportRequest } from "@oc/llm-host";
import { toWellFormed } from "../well-formed.ts";
import type { Dialect } from "./dialect.ts";
import { toPrompt } from "./prompt.ts";
import { normalizeToolCalls, type ToolNames } from "./tool-identifiers.ts";
import { omitKeywords, toObjectSchema } from "./tool-schema.ts";

const toFinite = (value: number | undefined): number | undefined => (Number.isFinite(value) ? value : undefined);

function toFormat(format: StreamParams["responseFormat"]): LanguageModelV4CallOptions["responseFormat"] {
  if (format?.type !== "json_object" && format?.type !== "json_schema") return undefined;
  const { name, description, schema } = format.json_schema ?? {};
  return { type: "json", name, description, schema };
}

/** Returns the options that are common to all wire formats, in a form that every vendor accepts. */
export function toCallOptions(
  endpoint: Endpoint,
  request: TransportRequest,
  dialect: Dialect,
  toolNames: ToolNames,
): LanguageModelV4CallOptions {
  const { system, messages, tools = [], streamParams: params = {} } = request;
  const prompt = toPrompt(messages, endpoint, dialect);
  normalizeToolCalls(prompt, toolNames, endpoint, dialect);
  if (system) prompt.unshift({ role: "system", content: system });
  const options = toWellFormed<LanguageModelV4CallOptions>({
    prompt,
    tools: tools.map(({ name, description, parameters }) => ({
      type: "function",
      name: toolNames.encode(name),
      description,
      inputSchema: omitKeywords(toObjectSchema(parameters), endpoint.compat?.unsupportedToolSchemaKeywords),
    })),
    maxOutputTokens: toFinite(Math.min(toFinite(params.maxTokens) ?? Infinity, endpoint.maxTokens ?? Infinity)),
    temperature: toFinite(params.temperature),
    topP: toFinite(params.topP),
    topK: toFinite(params.topK),
    frequencyPenalty: toFinite(params.frequencyPenalty),
    presencePenalty: toFinite(params.presencePenalty),
    seed: toFinite(params.seed),
    stopSequences: params.stop?.length ? [params.stop].flat() : undefined,
    responseFormat: toFormat(params.responseFormat),
    reasoning: request.effort,
  });
  return { ...options, abortSignal: request.signal };
}
