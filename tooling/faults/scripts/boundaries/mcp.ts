import { join } from "node:path";
import { createText, MIB, startHost } from "../boundary-host.ts";

async function hasToolName(directory, serverName, toolName) {
  await using kit = await startHost(directory, { mcpServers: { [serverName]: { [toolName]: () => "" } } });
  return (await kit.runTurn()).tools.some(({ name }) => name === `${serverName}__${toolName}`);
}

export default {
  "server name": { limit: 30, attempt: (size, directory) => hasToolName(directory, createText(size), "tool") },
  "tool name": {
    limit: 64,
    attempt: (size, directory) => hasToolName(directory, "s", createText(size - "s__".length)),
  },
  "stdio message": {
    limit: 64 * MIB,
    async attempt(length, directory) {
      const large = { command: process.execPath, args: [join(import.meta.dirname, "../large-result-mcp-server.ts")] };
      await using kit = await startHost(directory, { config: { mcp: { servers: { large } } } });
      return (await kit.runTurn([{ name: "large__read", arguments: { length } }])).text.startsWith("xxx");
    },
  },
};
