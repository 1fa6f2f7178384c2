import type { Agent } from "@oc/agent";
import type { Config } from "@oc/config";
import { KeyedQueue } from "@oc/core";
import * as v from "valibot";
import { defineMethod, type Method } from "../dispatcher.ts";
import { createInvalidRequestError } from "../errors.ts";
import type { PairingDeps } from "../pairing/requests.ts";
import { nonEmptyString, optionalString } from "../protocol.ts";
import type { GatewayClient } from "../types.ts";
import { createNodeApprovalMethods, requestApproval } from "./approval.ts";
import { createNodeCommands, type NodeCommands } from "./commands.ts";
import { invokeNode, invokeParams } from "./invoke.ts";
import { type NodeLink, trackNodes } from "./links.ts";
import { createNodeDirectory } from "./node-directory.ts";
import { type DuplexCaller, openDuplex } from "./open-duplex.ts";
import { filterNodeTools, listNodeTools } from "./tools.ts";
import type { NodeDuplex, NodeDuplexOptions } from "./types.ts";

const progressParams = v.object({ invokeId: nonEmptyString, nodeId: nonEmptyString, chunk: v.string() });

const resultParams = v.object({
  id: nonEmptyString,
  nodeId: nonEmptyString,
  ok: v.boolean(),
  payload: v.optional(v.unknown()),
  payloadJSON: v.nullish(v.string()),
  error: v.nullish(v.object({ code: optionalString, message: optionalString })),
});

export interface Nodes {
  commands: NodeCommands;
  methods: Record<string, Method>;
  openDuplex(options: NodeDuplexOptions, caller: DuplexCaller): Promise<NodeDuplex>;
  /** Runs for each client that has logged in. */
  prepare(client: GatewayClient): Promise<void>;
}

export function createNodes(pairing: PairingDeps, config: () => Config, agentTools: Agent["tools"] | undefined): Nodes {
  const nodeCommands = createNodeCommands(config);
  const links = trackNodes(pairing.connections, pairing.clock);
  const directory = createNodeDirectory(pairing.records, links, nodeCommands);
  const deps = { directory, links, nodeCommands, config, clock: pairing.clock };
  const updates = new KeyedQueue();
  const areToolsEnabled = (): boolean => config().gateway?.nodes?.pluginTools?.enabled !== false;
  agentTools?.addSource(() =>
    areToolsEnabled() ? listNodeTools(deps, (name) => agentTools.getOwnerPluginId(name) !== undefined) : [],
  );

  /** Returns the link of `client`, so that a node can reach only the invocations that were sent to it. */
  function getCallerLink({ deviceId }: GatewayClient, nodeId: string): NodeLink | undefined {
    if (nodeId !== deviceId) throw createInvalidRequestError("nodeId is not this connection's");
    return links.get(nodeId);
  }

  const methods = {
    ...createNodeApprovalMethods(pairing),

    "node.list": defineMethod(
      "operator.read",
      v.object({ connected: v.optional(v.boolean()) }),
      async ({ connected }) => ({
        nodes: (await directory.list()).filter((node) => node.connected || !connected),
      }),
    ),

    "node.invoke": defineMethod("operator.write", invokeParams, (params, { client }) =>
      invokeNode(deps, params, client.connect.scopes, { signal: client.signal }),
    ),

    "node.invoke.progress": defineMethod("node", progressParams, ({ invokeId, nodeId, chunk }, { client }) => ({
      ok: true,
      ignored: !getCallerLink(client, nodeId)?.receiveProgress(invokeId, chunk),
    })),

    "node.invoke.result": defineMethod("node", resultParams, ({ id, nodeId, ...reply }, { client }) => {
      getCallerLink(client, nodeId)?.settle(id, reply);
      return { ok: true };
    }),

    "node.pluginTools.update": defineMethod(
      "node",
      v.object({ tools: v.array(v.unknown()) }),
      async (params, { client }) => {
        const { deviceId: nodeId = "" } = client;
        const link = links.get(nodeId);
        // Serialized, so that a previous tool list cannot replace a newer one.
        const { invocableCommands = [] } = await updates.run(nodeId, () => directory.find(nodeId));
        const tools = areToolsEnabled() ? filterNodeTools(params.tools, invocableCommands) : [];
        if (link) link.tools = tools;
        return { nodeId, tools };
      },
    ),
  };

  return {
    commands: nodeCommands,
    methods,
    openDuplex: (options, caller) => openDuplex(deps, options, caller),
    prepare: (client) => requestApproval(pairing, nodeCommands, client),
  };
}
