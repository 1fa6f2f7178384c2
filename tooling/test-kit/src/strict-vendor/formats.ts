// Each vendor's request, stream and rules, written from its SDK's type declarations.
import { hash } from "node:crypto";
import { formatChatChunk } from "../model-server.ts";
import type { Body, VendorMessage, VendorRequest, WireFormat } from "./types.ts";

const formatEvent = (event: Body): string =>
  `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
const toText = (content: Body): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
const stringifyArguments = (value: unknown = {}): string => (typeof value === "string" ? value : JSON.stringify(value));

function findInvalidId({ messages }: VendorRequest, pattern: RegExp): string | undefined {
  const call = messages.flatMap(({ toolCalls = [] }) => toolCalls).find(({ id = "" }) => !pattern.test(id));
  return call && `the call id ${call.id} must match ${pattern}`;
}

const chat: WireFormat = {
  api: "openai-completions",
  parse: ({ messages, tools = [] }) => ({
    messages: messages.map(({ role, content, tool_calls, tool_call_id }: Body) => ({
      role,
      text: toText(content),
      toolCalls: tool_calls?.map((call: Body) => ({ id: call.id, ...call.function })),
      callId: tool_call_id,
    })),
    tools: tools.map((tool: Body) => ({ name: tool.function.name, schema: tool.function.parameters })),
  }),
  findViolation: (_body, request) => findInvalidId(request, /^.{1,40}$/),
  formatReply: ({ text, toolCalls = [] }) => [
    formatChatChunk({ role: "assistant", content: text ?? "" }),
    ...toolCalls.map(({ id, name, arguments: args }, index) =>
      formatChatChunk({
        tool_calls: [{ index, id, type: "function", function: { name, arguments: stringifyArguments(args) } }],
      }),
    ),
    `${formatChatChunk({}, toolCalls.length > 0 ? "tool_calls" : "stop")}data: [DONE]\n\n`,
  ],
  formatError: (_status, message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
  keepalive: ": PROCESSING\n\n",
};

const mistral: WireFormat = {
  ...chat,
  findViolation(body, request) {
    const field = ["max_completion_tokens", "stream_options", "seed"].find((name) => name in body);
    if (field || body.messages.some((message: Body) => "reasoning_content" in message))
      return "Extra inputs are not permitted";
    return findInvalidId(request, /^[a-z\d]{9}$/i);
  },
  keepalive: formatEvent({ type: "keepalive" }),
};

const ollama: WireFormat = {
  api: "ollama",
  parse: chat.parse,
  findViolation: ({ truncate }) => (truncate === false ? undefined : "a long prompt would be truncated silently"),
  formatReply: ({ text = "", toolCalls = [] }) =>
    [
      { message: { role: "assistant", content: text }, done: false },
      ...toolCalls.map(({ id, ...call }) => ({ message: { tool_calls: [{ id, function: call }] }, done: false })),
      {
        message: { role: "assistant", content: "" },
        done: true,
        done_reason: "stop",
        prompt_eval_count: 9,
        eval_count: 2,
      },
    ].map((chunk) => `${JSON.stringify(chunk)}\n`),
  formatError: (_status, error) => ({ error }),
  keepalive: "\n",
};

function parseResponsesItem({ type, role, content, call_id, name, output }: Body): VendorMessage | [] {
  if (type === "function_call") return { role: "assistant", text: "", toolCalls: [{ id: call_id, name }] };
  if (type === "function_call_output") return { role: "tool", text: toText(output), callId: call_id };
  return role ? { role: role === "developer" ? "system" : role, text: toText(content) } : [];
}

const responses: WireFormat = {
  api: "openai-responses",
  parse: ({ input, tools = [] }) => ({
    messages: input.flatMap(parseResponsesItem),
    tools: tools.map(({ name, parameters }: Body) => ({ name, schema: parameters })),
  }),
  findViolation: (_body, request) => findInvalidId(request, /^.{1,64}$/),
  formatReply({ text = "", toolCalls = [] }) {
    const message = { output_index: 0, item: { type: "message", id: "msg_1" } };
    const textEvents = [
      { type: "response.output_item.added", ...message },
      { type: "response.output_text.delta", item_id: "msg_1", output_index: 0, delta: text },
      { type: "response.output_item.done", ...message },
    ];
    const callEvents = toolCalls.flatMap(({ id, name, arguments: args }, index) => {
      const item = { type: "function_call", id: `fc_${index}`, call_id: id, name, arguments: stringifyArguments(args) };
      return [
        { type: "response.output_item.added", output_index: index + 1, item: { ...item, arguments: "" } },
        { type: "response.output_item.done", output_index: index + 1, item: { ...item, status: "completed" } },
      ];
    });
    return [
      { type: "response.created", response: { id: "resp_1", created_at: 1, model: "m" } },
      ...(text ? textEvents : []),
      ...callEvents,
      { type: "response.completed", response: { usage: { input_tokens: 9, output_tokens: 2 } } },
    ].map(formatEvent);
  },
  formatError: chat.formatError,
  keepalive: formatEvent({ type: "keepalive", sequence_number: 1 }),
};

/** Signs a thinking block with everything that precedes the message at `index`. */
function signPrefix({ tools, system, messages }: Body, index: number): string {
  const omitCacheControl = (key: string, value: unknown): unknown => (key === "cache_control" ? undefined : value);
  return hash("sha256", JSON.stringify([tools, system, messages.slice(0, index)], omitCacheControl));
}

function parseAnthropicMessage({ role, content }: Body): VendorMessage[] {
  const selectBlocks = (type: string): Body[] => content.filter((block: Body) => block.type === type);
  const results = selectBlocks("tool_result").map(
    (block): VendorMessage => ({ role: "tool", text: toText(block.content), callId: block.tool_use_id }),
  );
  if (results.length > 0 && results.length === content.length) return results;
  return [...results, { role, text: toText(content), toolCalls: selectBlocks("tool_use") }];
}

const anthropic: WireFormat = {
  api: "anthropic-messages",
  parse: ({ system, messages, tools = [] }) => ({
    messages: [
      ...(system ? [{ role: "system", text: toText(system) }] : []),
      ...messages.flatMap(parseAnthropicMessage),
    ],
    tools: tools.map(({ name, input_schema }: Body) => ({ name, schema: input_schema })),
  }),
  findViolation(body, request) {
    const hasUnboundThinking = body.messages.some(({ content }: Body, index: number) =>
      content.some((block: Body) => block.type === "thinking" && block.signature !== signPrefix(body, index)),
    );
    if (hasUnboundThinking) return "The block is bound to a different conversation";
    if (JSON.stringify(body).split('"cache_control"').length > 5) return "at most 4 blocks may have cache_control";
    const budget = body.thinking?.budget_tokens;
    if (budget < 1024 || budget >= body.max_tokens) return "budget_tokens must be from 1024 to below max_tokens";
    return findInvalidId(request, /^[\w-]+$/);
  },
  formatReply({ text = "", toolCalls = [] }, body) {
    const signature = signPrefix(body, body.messages.length);
    const blocks = [
      [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: "Hm" },
        { type: "signature_delta", signature },
      ],
      [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ],
      ...toolCalls.map(({ id, name, arguments: args }) => [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: stringifyArguments(args) },
      ]),
    ];
    const usage = { input_tokens: 9, output_tokens: 2 };
    const frames = [
      { type: "message_start", message: { id: "msg_1", role: "assistant", model: "m", content: [], usage } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
    ].map(formatEvent);
    const delta = { stop_reason: toolCalls.length > 0 ? "tool_use" : "end_turn" };
    return [...frames, formatEvent({ type: "message_delta", delta, usage }) + formatEvent({ type: "message_stop" })];
  },
  formatError: (_status, message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  keepalive: formatEvent({ type: "ping" }),
};

function parseGoogleContent({ role, parts }: Body): VendorMessage[] {
  const results: Body[] = parts.flatMap((part: Body) => part.functionResponse ?? []);
  if (results.length > 0)
    return results.map(({ id, response }) => ({ role: "tool", text: response.content ?? response.error, callId: id }));
  const toolCalls = parts.flatMap((part: Body) => part.functionCall ?? []);
  return [{ role: role === "model" ? "assistant" : "user", text: toText(parts), toolCalls }];
}

const google: WireFormat = {
  api: "google-generative-ai",
  parse: ({ systemInstruction, contents, tools = [] }) => ({
    messages: [
      ...(systemInstruction ? [{ role: "system", text: toText(systemInstruction.parts) }] : []),
      ...contents.flatMap(parseGoogleContent),
    ],
    tools: tools
      .flatMap((tool: Body) => tool.functionDeclarations)
      .map(({ name, parametersJsonSchema }: Body) => ({ name, schema: parametersJsonSchema })),
  }),
  findViolation: (_body, { tools }) =>
    tools.some(({ name }) => /^[\d-]/.test(name)) ? "a name must start with a letter or an underscore" : undefined,
  formatReply({ text = "", toolCalls = [] }) {
    const calls = toolCalls.map(({ id, name, arguments: args = {} }) => ({ functionCall: { id, name, args } }));
    return [
      { candidates: [{ content: { role: "model", parts: [{ text }, ...calls] } }] },
      { candidates: [{ content: { role: "model", parts: [{ text: "" }] }, finishReason: "STOP" }] },
    ].map(formatEvent);
  },
  formatError: (code, message) => ({ error: { code, message, status: "INVALID_ARGUMENT" } }),
  keepalive: ":\n\n",
};

/** By provider id. */
export const WIRE_FORMATS = { chat, mistral, ollama, responses, anthropic, google };
