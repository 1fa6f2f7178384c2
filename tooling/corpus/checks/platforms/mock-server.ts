import { once } from "node:events";
import { createServer } from "node:http";
import { buffer as readBuffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";

/** A 1×1 PNG. */
export const IMAGE = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

/** The files that a user can attach, by name. */
export const FILES = {
  "a.png": { type: "image/png", bytes: IMAGE },
  "notes.txt": { type: "text/plain", bytes: Buffer.from("The door code is 4711") },
};

export const createFileResponse = ({ type, bytes }) => new Response(bytes, { headers: { "content-type": type } });

/** Returns the response for the `status` that a test has chosen, if any. `rateLimitBody` is the platform's for 429. */
export function createFailure(status, rateLimitBody) {
  if (status === 429) return Response.json(rateLimitBody, { status, headers: { "retry-after": "1" } });
  return status && new Response("Service Unavailable", { status });
}

/** The current WebSocket connection of each bot. */
export class BotSockets {
  #sockets = new Map();

  add(bot, socket) {
    this.#sockets.set(bot, socket);
  }

  async send(bot, frame) {
    await expect.poll(() => this.#sockets.get(bot)?.readyState).toBe(WebSocket.OPEN);
    this.#sockets.get(bot).send(JSON.stringify(frame));
  }

  /** Drops each connection without a closing handshake. */
  disconnect = () => {
    for (const socket of this.#sockets.values()) socket.terminate();
  };
}

async function parseBody(bytes, contentType = "") {
  if (contentType.includes("json")) return JSON.parse(bytes.toString() || "{}");
  if (!contentType.includes("form")) return {};
  return Object.fromEntries(await new Response(bytes, { headers: { "content-type": contentType } }).formData());
}

/**
 * Starts an HTTP and WebSocket server. `routes` maps `METHOD /path/:parameter` to a handler, which returns JSON, a
 * `Response`, or `undefined` for 404. `onSocket` receives each WebSocket connection.
 */
export async function startMockServer(routes, onSocket) {
  const patterns = Object.entries(routes).map(([route, handle]) => {
    const [method, pathname] = route.split(" ");
    return { method, pattern: new URLPattern({ pathname }), handle };
  });
  const server = createServer(async (request, response) => {
    const bytes = await readBuffer(request);
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const route = patterns.find(({ method, pattern }) => method === request.method && pattern.test({ pathname }));
    const groups = Object.entries(route?.pattern.exec({ pathname }).pathname.groups ?? {});
    const result = await route?.handle({
      ...Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value ?? "")])),
      query: Object.fromEntries(searchParams),
      headers: request.headers,
      body: await parseBody(bytes, request.headers["content-type"]),
      bytes,
    });
    if (result instanceof Response)
      return response.writeHead(result.status, Object.fromEntries(result.headers)).end(await result.bytes());
    if (!result) console.log(`404 for ${request.method} ${pathname}`);
    response.writeHead(result ? 200 : 404, { "content-type": "application/json" });
    return response.end(JSON.stringify(result ?? { errcode: "M_NOT_FOUND", message: "Not found" }));
  });
  const sockets = new WebSocketServer({ server }).on("connection", (socket, request) => onSocket?.(socket, request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
