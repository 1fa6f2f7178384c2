// Each vendor's stream, written from its documented wire format.

const formatFrames = (events, named = false) =>
  events.map((event) => `${named ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);

function createAnthropicStream(blocks, stop_reason) {
  const usage = { input_tokens: 6, cache_read_input_tokens: 4, cache_creation_input_tokens: 0, output_tokens: 1 };
  const events = blocks.flatMap(([content_block, ...deltas], index) => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ]);
  return formatFrames(
    [
      { type: "message_start", message: { id: "msg_1", role: "assistant", model: "m", content: [], usage } },
      { type: "ping" },
      ...events,
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 2 } },
      { type: "message_stop" },
    ],
    true,
  );
}

export const anthropic = {
  name: "anthropic",
  env: { ANTHROPIC_API_KEY: "secret-key" },
  url: "https://api.anthropic.com/v1/messages",
  keyHeader: { "x-api-key": "secret-key" },
  text: (text, reason = "end_turn") =>
    createAnthropicStream(
      [
        [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ],
      ],
      reason,
    ),
  filtered: () => anthropic.text("Half", "refusal"),
  toolCall: () =>
    createAnthropicStream(
      [
        [
          { type: "thinking", thinking: "" },
          { type: "thinking_delta", thinking: "Let me " },
          { type: "thinking_delta", thinking: "look" },
          { type: "signature_delta", signature: "SIGNATURE" },
        ],
        [{ type: "redacted_thinking", data: "REDACTED" }],
        [
          { type: "tool_use", id: "call_1", name: "photo", input: {} },
          { type: "input_json_delta", partial_json: '{"of":' },
          { type: "input_json_delta", partial_json: '"cat"}' },
        ],
      ],
      "tool_use",
    ),
  errorBody: (message) => ({ type: "error", error: { type: "api_error", message } }),
  errorFrame: formatFrames([{ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }], true),
  errorFrameReason: "overloaded",
};

function createResponsesStream(events) {
  const usage = { input_tokens: 10, input_tokens_details: { cached_tokens: 4 }, output_tokens: 2 };
  const [last, details] = events.incomplete ? ["incomplete", { reason: events.incomplete }] : ["completed", null];
  return formatFrames(
    [
      { type: "response.created", response: { id: "resp_1", created_at: 1, model: "m" } },
      ...events,
      { type: `response.${last}`, response: { incomplete_details: details, usage } },
    ],
    true,
  );
}

const createItemEvent = (stage, output_index, createItemEvent) => ({
  type: `response.output_item.${stage}`,
  output_index,
  item: createItemEvent,
});
const summary = { item_id: "rs_1", output_index: 0, summary_index: 0 };
const call = { type: "function_call", id: "fc_1", call_id: "call_1", name: "photo" };

export const responses = {
  name: "openai",
  env: { OPENAI_API_KEY: "secret-key" },
  url: "https://api.openai.com/v1/responses",
  keyHeader: { authorization: "Bearer secret-key" },
  text(delta, incomplete?) {
    const message = { type: "message", id: "msg_1" };
    const text = { type: "response.output_text.delta", item_id: "msg_1", output_index: 0, delta };
    return createResponsesStream(
      Object.assign([createItemEvent("added", 0, message), text, createItemEvent("done", 0, message)], { incomplete }),
    );
  },
  filtered: () => responses.text("Half", "content_filter"),
  toolCall: () =>
    createResponsesStream([
      createItemEvent("added", 0, { type: "reasoning", id: "rs_1" }),
      { type: "response.reasoning_summary_part.added", ...summary },
      { type: "response.reasoning_summary_text.delta", ...summary, delta: "Let me look" },
      { type: "response.reasoning_summary_part.done", ...summary },
      createItemEvent("done", 0, { type: "reasoning", id: "rs_1", encrypted_content: "SIGNATURE" }),
      createItemEvent("added", 1, { ...call, arguments: "" }),
      createItemEvent("done", 1, { ...call, arguments: '{"of":"cat"}', status: "completed" }),
    ]),
  errorBody: (message, code = null) => ({ error: { message, type: "invalid_request_error", param: null, code } }),
  errorFrame: formatFrames(
    [{ type: "response.failed", sequence_number: 3, response: { error: { code: "server_error", message: "Failed" } } }],
    true,
  ),
  errorFrameReason: "server_error",
};

const createCandidate = (parts, finishReason?) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
  usageMetadata: { promptTokenCount: 10, cachedContentTokenCount: 4, candidatesTokenCount: 1, thoughtsTokenCount: 1 },
});

export const google = {
  name: "google",
  env: { GEMINI_API_KEY: "secret-key" },
  url: /^https:\/\/generativelanguage\.googleapis\.com\/v1beta\/models\/gemini-[\w.-]+:streamGenerateContent/,
  keyHeader: { "x-goog-api-key": "secret-key" },
  text: (text, reason = "STOP") => formatFrames([createCandidate([{ text }]), createCandidate([{ text: "" }], reason)]),
  filtered: () => formatFrames([{ promptFeedback: { blockReason: "SAFETY" } }]),
  toolCall: () =>
    formatFrames([
      createCandidate([{ text: "Let me look", thought: true }]),
      createCandidate(
        [{ functionCall: { name: "photo", args: { of: "cat" } }, thoughtSignature: "SIGNATURE" }],
        "STOP",
      ),
    ]),
  errorBody: (message, details?) => ({ error: { code: 400, message, status: "INVALID_ARGUMENT", details } }),
  errorFrame: formatFrames([{ error: { code: 503, message: "Overloaded", status: "UNAVAILABLE" } }]),
  errorFrameReason: "overloaded",
};

const createChoice = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const chatUsage = { prompt_tokens: 10, prompt_tokens_details: { cached_tokens: 4 }, completion_tokens: 2 };
const createChatStream = (deltas, reason) => [
  ...formatFrames([
    ...deltas.map((delta) => createChoice(delta)),
    createChoice({}, reason),
    { choices: [], usage: chatUsage },
  ]),
  "data: [DONE]\n\n",
];

export const chat = {
  ...responses,
  name: "chat completions",
  config: { models: { providers: { openai: { api: "openai-completions" } } } },
  url: "https://api.openai.com/v1/chat/completions",
  text: (content, reason = "stop") => createChatStream([{ role: "assistant", content }], reason),
  filtered: () => chat.text("Half", "content_filter"),
  toolCall: () =>
    createChatStream(
      [
        { reasoning_content: "Let me look" },
        {
          tool_calls: [{ index: 0, id: "call_1", type: "function", function: { name: "photo", arguments: '{"of":' } }],
        },
        { tool_calls: [{ index: 0, function: { arguments: '"cat"}' } }] },
      ],
      "tool_calls",
    ),
  errorFrame: formatFrames([{ error: { code: 502, message: "Upstream failed" } }]),
};
