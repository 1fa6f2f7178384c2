// An MCP server on stdio. Its tool `record` appends the argument `text` to a file: node mcp-server.ts <file>
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [callsPath] = process.argv.slice(2);

function handleRequest({ method, params }) {
  if (method === "initialize") {
    const serverInfo = { name: "notes", version: "1" };
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
  }
  if (method === "tools/list") return { tools: [{ name: "record", inputSchema: { type: "object" } }] };
  appendFileSync(callsPath, `${params.arguments.text}\n`);
  return { content: [{ type: "text", text: "recorded" }] };
}

for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line);
  if (request.id !== undefined)
    console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, result: handleRequest(request) }));
}
