import type { AddressInfo } from "node:net";

export const REPLY = "Hello there.";

const STREAM = [
  { choices: [{ index: 0, delta: { role: "assistant", content: REPLY }, finish_reason: null }] },
  { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
  { choices: [], usage: { prompt_tokens: 10, completion_tokens: 3, total_tokens: 13 } },
]
  .map((chunk) => `data: ${JSON.stringify({ id: "reply", object: "chat.completion.chunk", ...chunk })}\n\n`)
  .join("")
  .concat("data: [DONE]\n\n");

/** Starts a loopback model that responds immediately. It runs in the measured process, so its time counts on every side. */
export async function startInstantModel(): Promise<string> {
  const { createServer } = await import("node:http");
  const server = createServer((request, response) => {
    request.resume().on("end", () => response.writeHead(200, { "content-type": "text/event-stream" }).end(STREAM));
  });
  await new Promise<void>((resolve) => server.unref().listen(0, "127.0.0.1", resolve));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

/** Starts the model, and returns a config whose agents use it. */
export async function createInstantModelConfig(): Promise<Record<string, unknown>> {
  const baseUrl = await startInstantModel();
  const instant = {
    baseUrl,
    api: "openai-completions",
    apiKey: "bench-key",
    models: [{ id: "model", name: "Model" }],
  };
  return { models: { providers: { instant } }, agents: { defaults: { model: { primary: "instant/model" } } } };
}
