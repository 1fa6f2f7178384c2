import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { promisify } from "node:util";
import { createTransports } from "@oc/providers";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, formatChatChunk, startModelServer } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

test("model calls reuse their connections, which end with the runtime", async () => {
  const sockets = new Set();
  const reply = (response) => {
    sockets.add(response.socket);
    // Without the hint, an idle connection would soon end by itself.
    response.writeHead(200, { "keep-alive": "timeout=600", connection: "keep-alive" });
    response.socket.server.keepAliveTimeout = 0;
    response.end(formatChatChunk({ content: "Hello" }, "stop"));
  };
  const server = await startModelServer(...Array(10).fill(reply));
  const runtime = createRuntime({ stateDir: createTempDirectory({ "openclaw.json": server.config }), env: {} });
  const { llm } = runtime.forPlugin({ id: "plugin" });
  for (let call = 0; call < 10; call++) await llm.complete({ messages: [{ role: "user", content: "hi" }] });
  expect(sockets.size).toBeLessThanOrEqual(2);

  const ended = Promise.all([...sockets].map((socket) => once(socket, "close")));
  await runtime.close();
  await ended;
});

/** Calls a model whose server answers with `replies`, and returns the reply's text. */
async function callModel(replies, request = {}) {
  const { baseUrl } = await startModelServer(...replies);
  const transport = createTransports({ env: {} })["openai-completions"];
  onTestFinished(transport.close);
  const { signal } = new AbortController();
  const messages = [{ role: "user", content: "hi" }];
  return (await transport({ baseUrl, model: "m" }, { messages, signal, onChunk() {}, ...request })).content[0].text;
}

test("a reply of many chunks arrives whole, after early hints and a redirect", async () => {
  const words = Array.from({ length: 2000 }, (_, index) => `${index} `);
  const redirect = (response) => response.writeHead(307, { location: "/v1/chat/completions?moved" }).end();
  function reply(response) {
    response.writeEarlyHints({ link: "</a>; rel=preload" });
    for (const content of words) response.write(formatChatChunk({ content }));
    response.end(formatChatChunk({}, "stop"));
  }
  expect(await callModel([redirect, reply])).toBe(words.join(""));
});

test("an error whose reason phrase is not ASCII has its status and message", async () => {
  const body = JSON.stringify({ error: { message: "Wrong key" } });
  const reply = (response) => response.writeHead(401, "Non autorisé").end(Buffer.from(body));
  await expect(callModel([reply])).rejects.toMatchObject({
    status: 401,
    message: expect.stringContaining("Wrong key"),
  });
});

test.each(["before", "after"])("an abort %s the response's headers closes the connection", async (moment) => {
  const controller = new AbortController();
  const abort = () => controller.abort(new Error("cancelled by the caller"));
  let closed: Promise<unknown>;
  function reply(response) {
    closed = once(response, "close");
    if (moment === "before") abort();
    else response.write(formatChatChunk({ content: "Hel" }));
  }
  await expect(callModel([reply], { signal: controller.signal, onText: abort })).rejects.toThrow("cancelled by the");
  await closed;
});

test.each([
  [["--use-env-proxy"], {}],
  [[], { NODE_OPTIONS: "--use-env-proxy" }],
])("model calls use the proxy that Node uses: %j %j", async (flags, env) => {
  const server = await startModelServer("Hello");
  const targets = [];
  const { port } = new URL(server.baseUrl);
  const proxy = createServer((request, response) => {
    targets.push(new URL(request.url).host);
    response.end(formatChatChunk({ content: "Hello" }, "stop"));
  }).on("connect", (request, socket) => {
    targets.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket
      .pipe(connect(port, "127.0.0.1"))
      .pipe(socket)
      .on("error", () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  const script = `
    const transport = (await import("@oc/providers")).createTransports()["openai-completions"];
    const request = { messages: [{ role: "user", content: "hi" }], signal: AbortSignal.timeout(20000), onChunk() {} };
    await transport({ baseUrl: "${server.baseUrl}", model: "m" }, request);
    await transport.close();`;
  await promisify(execFile)(
    process.execPath,
    [...flags, "--conditions=@oc/source", "--input-type=module", "-e", script],
    {
      cwd: import.meta.dirname,
      env: { ...env, HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` },
    },
  );
  expect(targets).toEqual([`127.0.0.1:${port}`]);
});
