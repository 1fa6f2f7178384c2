import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { formatChatChunk } from "@oc/test-kit";
import { onTestFinished } from "vitest";

interface Request {
  messages: { role: string; content: unknown; tool_calls?: unknown }[];
}

export interface Model {
  config: object;
  /** The prompt size that each response reports. */
  promptTokens?: number;
  /** Whether to reject the current request with HTTP 429. */
  isRateLimited?(): boolean;
  /** Returns the tool to call for the message `id`. Default: `probe`. */
  selectTool?(id: string): string;
  /** Awaited before each response, with the id of the user's message, or `summary` for a compaction's request. */
  onRequest(id: string): unknown;
}

/** Replies to `<id>` with `re <id>`. For `<id> with tool` it first calls the probe tool, unless the history has that call. */
export async function startModel(): Promise<Model> {
  async function buildResponse({ messages }: Request): Promise<string> {
    if (String(messages[0]?.content).startsWith("Summarize")) {
      await model.onRequest("summary");
      return formatChatChunk({ content: "The user sent ids." }, "stop");
    }
    const userMessage = JSON.stringify(messages.findLast(({ role }) => role === "user")?.content);
    const [, id = "", withTool] = /<([\w.-]+)>( with tool)?/.exec(userMessage) ?? [];
    await model.onRequest(id);
    const called = messages.some(({ tool_calls = [] }) => JSON.stringify(tool_calls).includes(`<${id}>`));
    if (!withTool || called) return formatChatChunk({ content: `re <${id}>` }, "stop");
    const call = { name: model.selectTool?.(id) ?? "probe", arguments: JSON.stringify({ text: `<${id}>` }) };
    return formatChatChunk(
      { tool_calls: [{ index: 0, id: randomUUID(), type: "function", function: call }] },
      "tool_calls",
    );
  }

  const server = createServer((request, response) => {
    if (model.isRateLimited?.())
      return void response.writeHead(429).end(JSON.stringify({ error: { message: "Rate limit reached" } }));
    json(request)
      .then((body) => buildResponse(body as Request))
      .then((chunk) => {
        const usage = JSON.stringify({ choices: [], usage: { prompt_tokens: model.promptTokens ?? 0 } });
        response
          .writeHead(200, { "content-type": "text/event-stream" })
          .end(`${chunk}data: ${usage}\n\ndata: [DONE]\n\n`);
      })
      .catch(() => response.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());

  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const models = [{ id: "model", contextWindow: 4000, maxTokens: 500 }];
  const model: Model = {
    onRequest() {},
    config: {
      models: { providers: { mock: { baseUrl, api: "openai-completions", apiKey: "mock-secret-key", models } } },
      agents: { defaults: { model: "mock/model" } },
    },
  };
  return model;
}
