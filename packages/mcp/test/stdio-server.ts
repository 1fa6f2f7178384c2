// An MCP server on stdio. Its argument selects a fault.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [mode] = process.argv.slice(2);
const toolNames = ["echo", "fs.stat", "fs-stat", "inspect", "fail", "exit", "hang", "add", "image", "x".repeat(80)];
const sendMessage = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const toTextResult = (text) => ({ content: [{ type: "text", text }] });

if (process.env.START_LOG) appendFileSync(process.env.START_LOG, `${process.pid}\n`);
if (mode === "crash") throw "missing API key";
if (mode === "junk") console.log('Starting up...\n{"level":"info"}');
const descendant = mode === "launcher" ? spawn("sleep", ["60"], { stdio: "ignore" }) : undefined;

function callTool({ name, arguments: args }) {
  if (name === "exit") process.exit(3);
  if (name === "hang") return undefined;
  if (name === "fail") return { ...toTextResult("no such row"), isError: true };
  if (name === "image") return { content: [{ type: "image", data: "AAAA", mimeType: "image/png" }] };
  if (name === "inspect")
    return toTextResult(JSON.stringify({ pid: process.pid, descendantPid: descendant?.pid, env: process.env }));
  if (name === "add") {
    toolNames.push("added");
    sendMessage({ method: "notifications/tools/list_changed" });
  }
  return toTextResult(`${name}: ${args?.text}`);
}

function handleRequest({ method, params }) {
  const capabilities = { tools: { listChanged: true } };
  if (method === "initialize")
    return { protocolVersion: params.protocolVersion, capabilities, serverInfo: { name: "test", version: "1" } };
  if (method === "tools/call") return callTool(params);
  const tools = toolNames.map((name) => ({ name, inputSchema: { type: "object" } }));
  return params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: "2" };
}

for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line);
  const result = request.id !== undefined && mode !== "hang" && handleRequest(request);
  if (result) sendMessage({ id: request.id, result });
}
