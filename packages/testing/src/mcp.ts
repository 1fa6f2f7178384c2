import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { SourceConfig } from "@oc/config";
import { getErrorMessage, type MaybePromise } from "@oc/core";

/** Returns the text of the result. A throw becomes an error result. */
export type ScriptedMcpTool = (args: Record<string, unknown>) => MaybePromise<string>;

/** Tools by server name and tool name. */
export type ScriptedMcpServers = Record<string, Record<string, ScriptedMcpTool>>;

interface McpRequest {
  id?: string | number;
  method: string;
  params: { protocolVersion: string; name: string; arguments?: Record<string, unknown> };
}

interface RunningMcpServers extends AsyncDisposable {
  /** Returns `config` with the `url` of each server. The server's other settings are retained. */
  addToConfig(config: SourceConfig): SourceConfig;
}

async function handleRequest(tools: ScriptedMcpServers[string], { method, params }: McpRequest): Promise<object> {
  if (method === "initialize") {
    const serverInfo = { name: "scripted", version: "0" };
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
  }
  if (method === "tools/list")
    return { tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })) };
  try {
    return { content: [{ type: "text", text: await tools[params.name]?.(params.arguments ?? {}) }] };
  } catch (error) {
    return { content: [{ type: "text", text: getErrorMessage(error) }], isError: true };
  }
}

/** Serves `servers` over streamable HTTP on a loopback port, so that the host uses its real MCP client. */
export async function startMcpServers(servers: ScriptedMcpServers): Promise<RunningMcpServers> {
  const { createServer } = await import("node:http");
  const server = createServer(async (request, response) => {
    const tools = Object.values(servers)[Number(request.url?.slice(1))];
    const message = (await json(request).catch(() => undefined)) as McpRequest | undefined;
    if (!tools || !message) return void response.writeHead(405).end();
    if (message.id === undefined) return void response.writeHead(202).end();
    const body = JSON.stringify({ jsonrpc: "2.0", id: message.id, result: await handleRequest(tools, message) });
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  return {
    addToConfig(config) {
      const { mcp }: { mcp?: { servers?: Record<string, object> } } = config;
      const entries = Object.keys(servers).map((name, index) => [
        name,
        { ...mcp?.servers?.[name], url: `http://127.0.0.1:${port}/${index}` },
      ]);
      return { ...config, mcp: { ...mcp, servers: { ...mcp?.servers, ...Object.fromEntries(entries) } } };
    },
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
