import type { RemoteToolSource } from "@oc/agent";
import { type Config, type ConfigService, findUnresolved } from "@oc/config";
import { type Logger, OcError, type Registration, trimToUndefined } from "@oc/core";
import type { Mcp, McpDeps, McpServerConfig } from "@oc/mcp";
import { MCP_PLUGIN_ID } from "@oc/tool-policy";

/** The tools of the config's `mcp.servers`. */
export interface McpTools extends RemoteToolSource {
  /** Stops the server `name`, and omits it until the registration is removed. */
  excludeServer(name: string): Registration;
  close(): Promise<void>;
}

interface McpToolsDeps extends Pick<McpDeps, "env" | "fetch" | "clock"> {
  config: Pick<ConfigService, "current" | "onChange">;
  logger: Logger;
}

/** Keeps the servers in step with the config. `@oc/mcp` is imported by the first turn that has a server. */
export function createMcpTools({ config, ...deps }: McpToolsDeps): McpTools {
  const exclusions = new Set<{ name: string }>();
  let selection: { snapshot: Config; servers: Record<string, McpServerConfig> } | undefined;
  let loading: Promise<Mcp> | undefined;
  let isClosed = false;

  /** An unresolved value may be a credential, a `toolFilter` or `enabled`, so it omits the server. */
  function isUsable(snapshot: Config, name: string, { enabled }: McpServerConfig): boolean {
    if (enabled === false || exclusions.values().some((exclusion) => exclusion.name === name)) return false;
    const unresolved = findUnresolved(snapshot, ["mcp", "servers", name]);
    if (unresolved) deps.logger.warn(`Omitted the MCP server "${name}": ${unresolved}`);
    return !unresolved;
  }

  function selectServers(): Record<string, McpServerConfig> {
    const snapshot = config.current();
    if (selection?.snapshot !== snapshot) {
      const entries = Object.entries(snapshot.mcp?.servers ?? {}).filter((entry) => isUsable(snapshot, ...entry));
      selection = { snapshot, servers: Object.fromEntries(entries) };
    }
    return selection.servers;
  }

  async function updateServers(): Promise<void> {
    selection = undefined;
    await (await loading)?.setServers(selectServers());
  }

  config.onChange(() => void updateServers());

  return {
    pluginId: MCP_PLUGIN_ID,

    listTools(request) {
      if (isClosed || Object.keys(selectServers()).length === 0) return undefined;
      loading ??= import("@oc/mcp").then(({ createMcp }) => createMcp(deps));
      return loading.then((mcp) => {
        void mcp.setServers(selectServers());
        return mcp.listTools(request);
      });
    },

    excludeServer(input) {
      const name = trimToUndefined(input);
      if (!name) throw new OcError("PLUGIN_REGISTRATION_INVALID", "serverName must be a non-empty string");
      const exclusion = { name };
      exclusions.add(exclusion);
      void updateServers();
      return {
        names: [name],
        remove() {
          if (exclusions.delete(exclusion)) void updateServers();
        },
      };
    },

    async close() {
      isClosed = true;
      await (await loading)?.close();
    },
  };
}
