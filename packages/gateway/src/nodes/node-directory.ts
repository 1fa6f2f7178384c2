import { createUnavailableError } from "../errors.ts";
import type { DeviceRecord, DeviceRecords } from "../pairing/records.ts";
import type { NodeCommands } from "./commands.ts";
import type { NodeLinks } from "./links.ts";
import type { NodeInfo } from "./types.ts";

/** Lists nodes. Approvals are read from storage on each call, so one granted on another host applies immediately. */
export interface NodeDirectory {
  list(): Promise<NodeInfo[]>;
  /** Looks up by id, else by the approved display name of exactly one node. Rejects with `NODE_NOT_FOUND`. */
  find(idOrName: string): Promise<NodeInfo>;
}

export function createNodeDirectory(
  records: DeviceRecords,
  links: NodeLinks,
  nodeCommands: NodeCommands,
): NodeDirectory {
  function describeNode(nodeId: string, { paired, node }: DeviceRecord): NodeInfo {
    const { displayName, platform = "" } = node ?? paired ?? {};
    const { caps = [], commands = [] } = node ?? {};
    const stored = {
      nodeId,
      displayName,
      platform,
      connected: false,
      paired: true,
      approved: node !== undefined,
      caps,
      commands,
    };
    const link = links.get(nodeId);
    if (!link) return stored;
    const declared = link.connection.client.connect;
    const offered = commands.filter((command) => declared.commands.includes(command));
    const invocableCommands = offered.filter((command) => nodeCommands.isAllowed(command, platform));
    return {
      ...stored,
      connected: true,
      caps: caps.filter((cap) => declared.caps.includes(cap)),
      commands: offered,
      invocableCommands,
      nodePluginTools: link.tools.filter(({ command }) => invocableCommands.includes(command)),
    };
  }

  async function listNodes(): Promise<NodeInfo[]> {
    return (await records.list())
      .filter(({ paired }) => paired?.grants.node)
      .map((record) => describeNode(record.deviceId, record));
  }

  async function findNode(idOrName: string): Promise<NodeInfo> {
    const record = await records.read(idOrName);
    if (record.paired?.grants.node) return describeNode(idOrName, record);
    const [node, other] = (await listNodes()).filter(
      ({ approved, displayName }) => approved && displayName === idOrName,
    );
    if (node && !other) return node;
    const message = other
      ? `Several nodes are named ${idOrName}: use an id`
      : `No node has the id, or was approved under the name, ${idOrName}`;
    throw createUnavailableError(message, { code: "NODE_NOT_FOUND" });
  }

  return { list: listNodes, find: findNode };
}
