import { createServer } from "node:http";
import { join } from "node:path";
import { createTempDirectory, formatChatChunk, runNode } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

test("8 chats of 40 photos stay under 600 MiB of resident memory, and 20 MB a request", async () => {
  const requestSizes = [];
  const server = createServer((request, response) => {
    requestSizes.push(Number(request.headers["content-length"]));
    const stream = `${formatChatChunk({ content: "ok" }, "stop")}data: [DONE]\n\n`;
    request.resume().on("end", () => response.writeHead(200, { "content-type": "text/event-stream" }).end(stream));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const mock = { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, api: "openai-completions", apiKey: "key" };
  const config = { models: { providers: { mock } }, agents: { defaults: { model: "mock/model" } } };
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const script = join(import.meta.dirname, "../scripts/photo-chats.ts");

  expect(await runNode([script, "seed", stateDir])).toMatchObject({ code: 0 });
  const { code, stdout } = await runNode([script, "chat", stateDir]);
  console.log(`${stdout.trim()} MiB, ${Math.max(...requestSizes)} bytes a request at most`);
  expect(code).toBe(0);
  expect(requestSizes).toHaveLength(24);
  expect(Math.min(...requestSizes)).toBeGreaterThan(1_000_000);
  expect(Math.max(...requestSizes)).toBeLessThan(20_000_000);
  expect(Number(stdout)).toBeLessThan(600);
});
