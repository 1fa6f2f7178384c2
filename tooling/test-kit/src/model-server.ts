import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A reply's text, its tool calls, or a function that writes the response. */
export type ScriptedReply =
  | string
  | { text?: string; toolCalls: { name: string; arguments: unknown }[] }
  | ((response: ServerResponse) => unknown);

export interface ModelServer {
  baseUrl: string;
  /** A config whose default model, `mock/model`, is this server. */
  config: object;
  /** The remaining replies, in order. When it is empty the server responds with 400, which is not retried. */
  script: ScriptedReply[];
  /** `body` is parsed, and omits the time prefixes of user messages, which differ between runs. `rawBody` is exact. */
  requests: { headers: IncomingHttpHeaders; body: unknown; rawBody: string }[];
}

const TIME_PREFIX = /(?<=")\[\w{3} \d{4}-\d\d-\d\d \d\d:\d\d [^\]"]+\] /g;

/** One server-sent event of a chat completion. */
export function formatChatChunk(delta: object, finishReason: string | null = null): string {
  return `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finishReason }] })}\n\n`;
}

function buildStreamEvents(
  reply: Exclude<ScriptedReply, (response: ServerResponse) => unknown>,
  requestNumber: number,
): string[] {
  const { text = "", toolCalls } = typeof reply === "string" ? { text: reply, toolCalls: [] } : reply;
  const calls = toolCalls.map(({ name, arguments: args }, index) => ({
    index,
    id: `call_${requestNumber}_${index}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));
  return [
    ...(text.match(/\s*\S+|\s+/g) ?? []).map((content) => formatChatChunk({ content })),
    ...calls.map((call) => formatChatChunk({ tool_calls: [call] })),
    formatChatChunk({}, calls.length > 0 ? "tool_calls" : "stop"),
    `data: ${JSON.stringify({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 2 } })}\n\n`,
    "data: [DONE]\n\n",
  ];
}

/** An OpenAI-compatible server on loopback that plays a script, a word at a time. It stops when the test ends. */
export async function startModelServer(...script: ScriptedReply[]): Promise<ModelServer> {
  const requests: ModelServer["requests"] = [];
  const server = createServer(async (request, response) => {
    const rawBody = await readText(request).catch(() => "");
    const body = await Promise.try(JSON.parse, rawBody.replace(TIME_PREFIX, "")).catch(() => undefined);
    requests.push({ headers: request.headers, body, rawBody });
    const reply = script.shift();
    if (reply === undefined) return response.writeHead(400).end('{"error":{"message":"unscripted request"}}');
    if (typeof reply === "function") return reply(response);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of buildStreamEvents(reply, requests.length)) response.write(event);
    return response.end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());

  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const config = {
    models: { providers: { mock: { baseUrl, api: "openai-completions", apiKey: "mock-secret-key" } } },
    agents: { defaults: { model: "mock/model" } },
  };
  return { baseUrl, config, script, requests };
}
