// An MCP server on stdio. The response to a call of its tool `read` is a line of the argument `length` in characters.
import { createInterface } from "node:readline";

function formatResponse({ id, method, params }) {
  const formatResult = (result) => JSON.stringify({ jsonrpc: "2.0", id, result });
  const formatText = (text) => formatResult({ content: [{ type: "text", text }] });
  if (method === "tools/list") return formatResult({ tools: [{ name: "read", inputSchema: { type: "object" } }] });
  if (method === "tools/call") return formatText("x".repeat(params.arguments.length - formatText("").length));
  const serverInfo = { name: "large", version: "1" };
  return formatResult({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
}

for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line);
  if (request.id !== undefined) console.log(formatResponse(request));
}
