import { OcError } from "@oc/core";
import { createGateway, type Gateway, type NodeInfo } from "@oc/gateway";
import type { Storage } from "@oc/host/storage";
import { formatTable, type OutputOptions, printResult, toSingleLine } from "../output.ts";
import { withService } from "../with-service.ts";

/** A device's pending connection request, or a node's pending request to approve its commands. */
interface PairingRequest {
  subject: "device" | "node";
  requestId: string;
  displayName?: string;
  role?: string;
  remoteIp?: string;
  scopes?: string[];
  commands?: string[];
}

interface PairedDevice {
  deviceId: string;
  displayName?: string;
}

const openGateway = ({ database: db, ...settings }: Storage): Gateway => createGateway({ db, ...settings });

async function listPendingRequests(gateway: Gateway): Promise<PairingRequest[]> {
  const listRequests = async (subject: PairingRequest["subject"]): Promise<PairingRequest[]> => {
    const { pending } = await gateway.callRemote<{ pending: PairingRequest[] }>(`${subject}.pair.list`);
    return pending.map((request) => ({ ...request, subject }));
  };
  return [...(await listRequests("device")), ...(await listRequests("node"))];
}

function describeRequest({ subject, role, remoteIp, scopes = [], commands = [] }: PairingRequest): string {
  return subject === "node"
    ? `commands: ${commands.join(", ") || "none"}`
    : `${[role, ...scopes].join(", ")} from ${remoteIp}`;
}

export function listNodes(options: OutputOptions): Promise<void> {
  return withService(openGateway, async (gateway) => {
    const { nodes } = await gateway.callRemote<{ nodes: NodeInfo[] }>("node.list");
    const pending = await listPendingRequests(gateway);
    const paired = nodes.map(({ nodeId, displayName, connected, approved, commands }) => [
      nodeId,
      displayName,
      connected ? "connected" : "offline",
      approved ? commands.join(", ") : "not approved",
    ]);
    const pendingRows = pending.map((request) => [request.requestId, request.displayName, describeRequest(request)]);
    printResult({ nodes, pending }, options, () =>
      [
        formatTable(["NODE", "NAME", "STATE", "COMMANDS"], paired, "No node is paired."),
        formatTable(["REQUEST", "NAME", "ASKS FOR"], pendingRows, "No request is waiting."),
      ].join("\n\n"),
    );
  });
}

export function decideRequest(
  decision: "approve" | "reject",
  requestId: string,
  options: OutputOptions,
): Promise<void> {
  return withService(openGateway, async (gateway) => {
    const request = (await listPendingRequests(gateway)).find((candidate) => candidate.requestId === requestId);
    if (!request) throw new OcError("REQUEST_NOT_FOUND", `No request ${requestId} is waiting: see oc nodes list`);
    await gateway.callRemote(`${request.subject}.pair.${decision}`, { requestId });
    const verb = decision === "approve" ? "Approved" : "Rejected";
    printResult(
      request,
      options,
      () => `${verb}  ${toSingleLine(request.displayName)}  ${toSingleLine(describeRequest(request))}`,
    );
  });
}

export function removeNode(idOrName: string, options: OutputOptions): Promise<void> {
  return withService(openGateway, async (gateway) => {
    const { paired } = await gateway.callRemote<{ paired: PairedDevice[] }>("device.pair.list");
    // A device chooses its own display name, which could equal another device's id, so ids take precedence.
    const field = paired.some(({ deviceId }) => deviceId === idOrName) ? "deviceId" : "displayName";
    const [device, secondMatch] = paired.filter((candidate) => candidate[field] === idOrName);
    if (!device) throw new OcError("NODE_NOT_FOUND", `No node ${idOrName} is paired: see oc nodes list`);
    if (secondMatch) throw new OcError("COMMAND_INVALID", `Several nodes are named ${idOrName}: pass the node's id`);
    const { deviceId } = device;
    await gateway.callRemote("device.pair.remove", { deviceId });
    printResult({ deviceId }, options, () => `Removed ${deviceId}.`);
  });
}
