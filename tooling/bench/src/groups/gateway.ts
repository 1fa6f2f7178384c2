import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Group, Probe } from "../group.ts";
import { assertEqual, timeEach } from "../measure.ts";

const TOKEN = "bench-token";
const CLIENTS = 200;

interface Frame {
  id?: string;
  ok?: boolean;
  seq?: number;
  event?: string;
  payload?: { runId?: string; status?: string; stream?: string; data?: { delta: string }; messages?: unknown[] };
}

const replyTo = (name: string): string[] => ["Hello", " there,", ` ${name}`, "."];

/** A model on loopback that greets, at once, the last client named in its request. */
async function startGreeter(): Promise<string> {
  const [{ createServer }, { text }] = await Promise.all([import("node:http"), import("node:stream/consumers")]);
  const server = createServer(async (request, response) => {
    const name = (await text(request)).match(/client-[\w-]+/g)?.at(-1) ?? "";
    const choices = [...replyTo(name).map((content) => ({ delta: { content } })), { delta: {}, finish_reason: "stop" }];
    const events = choices.map((choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`${events.join("")}data: [DONE]\n\n`);
  });
  await new Promise<void>((resolve) => server.unref().listen(0, "127.0.0.1", resolve));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

/** A client that checks that no broadcast is missing, and gathers the reply of the run named after it. */
async function connect({ api }: Probe) {
  const port = readFileSync(join(api.runtime.state.resolveStateDir(), "gateway", "port"), "utf8").trim();
  const ws = new WebSocket(`ws://127.0.0.1:${port}`);
  const name = `client-${crypto.randomUUID()}`;
  let reply = "";
  let seq = 0;
  let replied = Promise.withResolvers<Frame>();
  ws.onmessage = ({ data }) => {
    const frame: Frame = JSON.parse(data);
    const { runId, stream, status } = frame.payload ?? {};
    if (frame.seq) assertEqual(frame.seq, ++seq);
    else if (status !== "accepted") replied.resolve(frame);
    if (runId === name && stream === "assistant") reply += frame.payload?.data?.delta;
  };

  async function request(method: string, params: object): Promise<Frame["payload"]> {
    replied = Promise.withResolvers();
    ws.send(JSON.stringify({ type: "req", id: "1", method, params }));
    const { ok, payload } = await replied.promise;
    assertEqual(ok, true);
    return payload;
  }

  async function sendChatMessage(): Promise<void> {
    await request("agent", { message: `I am ${name}`, idempotencyKey: name, sessionKey: name });
    assertEqual(reply, replyTo(name).join(""));
  }

  async function checkHistory(): Promise<void> {
    const messages = (await request("chat.history", { sessionKey: name }))?.messages;
    assertEqual(messages?.length, 2);
    assertEqual(
      JSON.stringify(messages)
        .match(/client-[\w-]+/g)
        ?.join(),
      `${name},${name}`,
    );
  }

  const close = (): Promise<unknown> =>
    new Promise((resolve) => {
      ws.onclose = resolve;
      ws.close();
    });

  await replied.promise;
  const client = { id: "gateway-client", version: "1", platform: "linux", mode: "backend" };
  await request("connect", {
    minProtocol: 4,
    maxProtocol: 4,
    client,
    scopes: ["operator.write"],
    auth: { token: TOKEN },
  });
  return { request, chat: sendChatMessage, checkHistory, close };
}

/** Milliseconds until the last client has its reply. Every client receives every run, and parses it in this process. */
async function measureConcurrentClients(probe: Probe, size: number): Promise<number> {
  const clients = await Promise.all(Array.from({ length: size }, () => connect(probe)));
  const startedAt = performance.now();
  await Promise.all(clients.map((client) => client.chat()));
  const elapsedMs = performance.now() - startedAt;
  await Promise.all(clients.map((client) => client.checkHistory()));
  await Promise.all(clients.map((client) => client.close()));
  return elapsedMs;
}

async function measureLiveMegabytes(): Promise<number> {
  process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
  const collect: () => void = process.getBuiltinModule("node:vm").runInNewContext("gc");
  // Sockets and streams are freed by finalizers, which run after a collection.
  for (let pass = 0; pass < 3; pass++) {
    collect();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

export default {
  async config() {
    const greeter = { baseUrl: await startGreeter(), api: "openai-completions", apiKey: "bench-key" };
    const agents = { defaults: { model: "greeter/model" } };
    return { gateway: { port: 0, auth: { token: TOKEN } }, models: { providers: { greeter } }, agents };
  },
  rows: [
    {
      name: "gateway-request",
      title: "Gateway request over a socket",
      async run(probe) {
        const { request, close } = await connect(probe);
        return timeEach(() => request("health", {})).finally(close);
      },
    },
    {
      name: "gateway-crowd",
      title: "200 gateway clients chat at once, until the last reply",
      unit: "ms",
      async run(probe) {
        await measureConcurrentClients(probe, 10);
        return measureConcurrentClients(probe, CLIENTS);
      },
    },
    {
      name: "gateway-crowd-memory",
      title: "Live memory that remains after 200 more gateway clients",
      unit: "MB",
      limit: 2,
      async run(probe) {
        await measureConcurrentClients(probe, CLIENTS);
        const before = await measureLiveMegabytes();
        await measureConcurrentClients(probe, CLIENTS);
        return Math.max(0, (await measureLiveMegabytes()) - before);
      },
    },
  ],
} satisfies Group;
