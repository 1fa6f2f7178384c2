import type { Method } from "../dispatcher.ts";
import type { NodeCapabilities } from "../pairing/records.ts";
import { createPairingMethods, type PairingDeps, renewRequest } from "../pairing/requests.ts";
import type { GatewayClient } from "../types.ts";
import { getCommandScope, type NodeCommands } from "./commands.ts";
import { getNodeId } from "./links.ts";

const isSubsetOf = (requested: NodeCapabilities, approved: NodeCapabilities): boolean =>
  requested.commands.every((command) => approved.commands.includes(command)) &&
  requested.caps.every((cap) => approved.caps.includes(cap));

/** Creates an approval request for a connecting node, unless all of its commands and caps are approved. */
export async function requestApproval(
  { records, connections, clock }: PairingDeps,
  nodeCommands: NodeCommands,
  client: GatewayClient,
): Promise<void> {
  const nodeId = getNodeId(client);
  if (!nodeId) return;
  const { displayName, platform } = client.connect.client;
  const commands = [...new Set(client.connect.commands)].filter((command) => nodeCommands.isAllowed(command, platform));
  const requested: NodeCapabilities = { displayName, platform, caps: [...new Set(client.connect.caps)], commands };
  const newRequest = { requestId: crypto.randomUUID(), ts: clock.now() };
  const request = await records.update(nodeId, (record) => {
    record.nodeRequest =
      record.node && isSubsetOf(requested, record.node)
        ? undefined
        : renewRequest(record.nodeRequest, requested, newRequest);
    return record.nodeRequest;
  });
  if (request?.requestId !== newRequest.requestId) return;
  connections.broadcast("node.pair.requested", { nodeId, ...request }, { scope: "operator.pairing" });
}

export function createNodeApprovalMethods(deps: PairingDeps): Record<string, Method> {
  return createPairingMethods(deps, {
    subject: "node",
    field: "nodeRequest",
    getRequiredScopes: ({ commands }) => [...new Set(commands.map(getCommandScope))],
    grant(record, { displayName, platform, caps, commands }) {
      record.node = { displayName, platform, caps, commands, approvedAtMs: deps.clock.now() };
    },
    describe: ({ node }) => node,
  });
}
