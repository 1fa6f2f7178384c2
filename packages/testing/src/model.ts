import type { SourceConfig } from "@oc/config";
import {
  createUsage,
  extractText,
  extractTextWithoutTime,
  type MaybePromise,
  type Message,
  type Usage,
} from "@oc/core";
import type { ModelReply, StreamParams, ToolDeclaration, Transport } from "@oc/llm-host";

/** A request that the model received. */
export interface RecordedRequest {
  provider: string;
  model: string;
  system?: string;
  messages: Message[];
  /** The text of the last message: the user's, without its time prefix, or a tool's result. */
  text: string;
  tools: ToolDeclaration[];
  streamParams?: StreamParams;
}

type StaticReply =
  | string
  | Error
  | {
      text?: string;
      toolCalls?: { name: string; arguments?: unknown }[];
      /** Default 0 for each count. An `input` above the threshold makes the next turn start with a summary request. */
      usage?: Partial<Omit<Usage, "total">>;
    };

/** Text, tool calls, an error to throw, or a function of the request that returns one of these. */
export type ScriptedReply = StaticReply | ((request: RecordedRequest) => MaybePromise<StaticReply>);

export interface ScriptedModel {
  /** Queues replies. Each request consumes one, so a tool call must be followed by another reply. */
  reply(...replies: ScriptedReply[]): void;
  /** Every request so far, oldest first. */
  readonly requests: readonly RecordedRequest[];
}

/** Adds the provider `scripted`, and makes its model the default unless the config has one. */
export function withScriptedModel(config: SourceConfig): SourceConfig {
  const { agents, models }: { agents?: { defaults?: object }; models?: { providers?: object } } = config;
  const scripted = {
    api: "openai-completions",
    baseUrl: "http://scripted.invalid",
    apiKey: "scripted-key",
    models: [{ id: "model", input: ["text", "image"] }],
  };
  return {
    ...config,
    agents: { ...agents, defaults: { model: "scripted/model", ...agents?.defaults } },
    models: { ...models, providers: { scripted, ...models?.providers } },
  };
}

function toModelReply(reply: StaticReply, requestNumber: number): ModelReply {
  // A retry would wait on the manual clock, and consume the next reply.
  if (reply instanceof Error) throw Object.assign(reply, { isFinal: true });
  const { text, toolCalls = [], usage } = typeof reply === "string" ? { text: reply } : reply;
  const calls = toolCalls.map(({ name, arguments: args = {} }, index) => ({
    type: "toolCall" as const,
    id: `call_${requestNumber}_${index}`,
    name,
    arguments: args,
  }));
  return {
    content: text ? [{ type: "text", text }, ...calls] : calls,
    usage: createUsage(usage),
    stopReason: calls.length > 0 ? "toolUse" : "stop",
  };
}

export function createScriptedModel(): { model: ScriptedModel; transport: Transport } {
  const script: ScriptedReply[] = [];
  const requests: RecordedRequest[] = [];

  const transport: Transport = async ({ provider, model }, { system, messages, tools = [], streamParams, onText }) => {
    const request = {
      provider,
      model,
      system,
      messages: structuredClone([...messages]),
      text: extractTextWithoutTime(messages.at(-1)),
      tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
      streamParams,
    };
    const requestNumber = requests.push(request);
    const next = script.shift();
    if (next === undefined)
      throw new Error(`No reply is scripted for request ${requestNumber}: add one with model.reply()`);
    const reply = toModelReply(typeof next === "function" ? await next(request) : next, requestNumber);
    const text = extractText(reply.content);
    if (text) onText?.(text);
    return reply;
  };

  const model: ScriptedModel = {
    reply(...replies) {
      script.push(...replies);
    },
    requests,
  };
  return { model, transport };
}
