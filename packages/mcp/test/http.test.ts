import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createMcp } from "@oc/mcp";
import { expect, onTestFinished, test } from "vitest";

const EVENT_STREAM = { "content-type": "text/event-stream" };

/** Starts a server with the transport `kind`, and a client for it. Its tool returns the session id and a header. */
async function setUp(kind, transport) {
  const state = { sessionId: 0, callCount: 0, stream: undefined };
  const server = createServer(async (request, response) => {
    if (kind === "sse" && request.method === "GET") {
      state.stream = response.writeHead(200, EVENT_STREAM);
      return response.write("event: endpoint\ndata: /messages\n\n");
    }
    if (request.method !== "POST" || (kind === "sse" && request.url !== "/messages"))
      return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    if (method === "initialize") state.sessionId++;
    else if (kind !== "sse" && request.headers["mcp-session-id"] !== `${state.sessionId}`)
      return response.writeHead(404).end();
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call") state.callCount++;
    const serverInfo = { name: "test", version: "1" };
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools: [{ name: "who", inputSchema: { type: "object" } }] },
      "tools/call": { content: [{ type: "text", text: `${state.sessionId} ${request.headers.authorization}` }] },
    }[method];
    if (kind === "sse") response.writeHead(202).end();
    else response.writeHead(200, { ...EVENT_STREAM, "mcp-session-id": state.sessionId });
    const stream = kind === "sse" ? state.stream : response;
    if (params?.arguments?.crash) return stream.write(": working\n\n", () => stream.destroy());
    stream.write(`event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const mcp = createMcp({ servers: { s: { url, transport, headers: { Authorization: "Bearer t" } } } });
  onTestFinished(() => mcp.close().then(() => server.close().closeAllConnections()));
  const [tool] = await mcp.listTools();
  return { state, callTool: async (args = {}) => (await tool.execute("id", args)).content[0].text };
}

test.each([
  ["streamable-http", "streamable-http"],
  ["streamable-http", undefined],
  ["sse", "sse"],
  ["sse", undefined],
])("a %s server with transport %s receives headers, and is reconnected after a crash", async (kind, transport) => {
  const { state, callTool } = await setUp(kind, transport);
  expect(await callTool()).toBe("1 Bearer t");
  await expect(callTool({ crash: true })).rejects.toMatchObject({ code: "MCP_CALL_FAILED" });
  expect(await callTool()).toMatch(/Bearer t/);
  expect(state.callCount).toBe(3);
});

test("an expired session is replaced, and the tool runs once", async () => {
  const { state, callTool } = await setUp("streamable-http", undefined);
  state.sessionId++;
  expect(await callTool()).toBe("3 Bearer t");
  expect(state.callCount).toBe(1);
});
