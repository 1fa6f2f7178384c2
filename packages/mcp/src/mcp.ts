import { isDeepStrictEqual } from "node:util";
import { getOwnProperty, silentLogger, systemClock } from "@oc/core";
import { Server } from "./server.ts";
import { isToolIncluded, MAX_SERVER_NAME_LENGTH, MAX_TOOL_NAME_LENGTH, reserveName } from "./tool-names.ts";
import type { Mcp, McpDeps, McpTool } from "./types.ts";

/** Creates a set of MCP servers. Nothing is started, and the protocol's SDK is not imported, before `listTools`. */
export function createMcp(deps: McpDeps = {}): Mcp {
  const { env = process.env, clock = systemClock, logger = silentLogger, fetch } = deps;
  const servers = new Map<string, Server>();
  let stopping: Promise<unknown> = Promise.resolve();
  let isClosed = false;

  const setServers: Mcp["setServers"] = async (configs) => {
    for (const [name, server] of servers) {
      if (isDeepStrictEqual(getOwnProperty(configs, name), server.config)) continue;
      servers.delete(name);
      stopping = Promise.all([stopping, server.close()]).then(() => {});
    }
    for (const [name, config] of Object.entries(configs))
      if (!isClosed && config.enabled !== false && !servers.has(name))
        servers.set(name, new Server(name, config, { env, fetch, clock, logger }, stopping));
    await stopping;
  };

  const listTools: Mcp["listTools"] = async ({ reservedNames = [], isPrefixAllowed = () => true } = {}) => {
    const usedPrefixes = new Set<string>();
    const listings = await Promise.all(
      [...servers]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(async ([name, server]) => {
          const prefix = `${reserveName(usedPrefixes, name, MAX_SERVER_NAME_LENGTH)}__`;
          return { server, prefix, tools: isPrefixAllowed(prefix) ? await server.listTools() : [] };
        }),
    );
    const usedNames = new Set(reservedNames.map((name) => name.toLowerCase()));
    return listings.flatMap(({ server, prefix, tools }) =>
      tools
        .filter(({ name }) => isToolIncluded(server.config, name))
        .map(
          ({ name, title, description, inputSchema }): McpTool => ({
            name: reserveName(usedNames, prefix + name, MAX_TOOL_NAME_LENGTH),
            description: description || title || name,
            // OpenAI rejects an object schema without `properties`.
            parameters: { ...inputSchema, properties: inputSchema.properties ?? {} },
            execute: (_toolCallId, args, signal) => server.callTool(name, args, signal),
          }),
        ),
    );
  };

  function close(): Promise<void> {
    isClosed = true;
    return setServers({});
  }

  void setServers(deps.servers ?? {});
  return { listTools, setServers, close, [Symbol.asyncDispose]: close };
}
