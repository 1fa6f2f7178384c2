import type { Config } from "@oc/config";
import { exceedsBytes, isRecord, tryParseJson } from "@oc/core";
import * as v from "valibot";
import { createInvalidRequestError, createUnavailableError, toErrorShape } from "../errors.ts";
import { nonEmptyString, nonNegativeInteger, optionalString, POLICY } from "../protocol.ts";
import { requireScopes } from "../scopes.ts";
import { assertDuplexMatches, getCommandScope, type NodeCommands } from "./commands.ts";
import type { NodeLink, NodeLinks, NodeReply, SendInput } from "./links.ts";
import type { NodeDirectory } from "./node-directory.ts";
import type { NodeInfo, NodeInvokeResponse, NodePolicyContext, NodeResult } from "./types.ts";

const DEFAULT_INVOKE_TIMEOUT_MS = 30_000;

export interface InvokeDeps {
  directory: NodeDirectory;
  links: NodeLinks;
  nodeCommands: NodeCommands;
  config(): Config;
}

export const invokeParams = v.object({
  nodeId: nonEmptyString,
  command: nonEmptyString,
  params: v.optional(v.unknown()),
  timeoutMs: v.optional(nonNegativeInteger),
  idempotencyKey: nonEmptyString,
  sessionKey: optionalString,
});

type Invocation = v.InferOutput<typeof invokeParams>;

/** The caller's side of a duplex invocation. */
export interface InvocationStream {
  /** Called at most once, when the request has been sent. */
  onDispatch(node: NodeInfo, sendInput: SendInput): void;
  onProgress(chunk: string): void;
}

interface InvocationControls {
  /** Cancels the invocation on the node. */
  signal?: AbortSignal;
  stream?: InvocationStream;
}

/** Returns the node's link. Throws unless it is approved and connected, and `command` is allowed, declared and approved. */
export function requireInvocableLink({ links, nodeCommands }: InvokeDeps, node: NodeInfo, command: string): NodeLink {
  const name = node.displayName ?? node.nodeId;
  const link = links.get(node.nodeId);
  if (!node.approved)
    throw createUnavailableError(`The node ${name} is not approved: see oc nodes list`, { code: "NODE_NOT_APPROVED" });
  if (!link) throw createUnavailableError(`The node ${name} is not connected`, { code: "NOT_CONNECTED" }, true);
  const createCommandError = (reason: string, hint: string): Error =>
    createInvalidRequestError(`node ${reason}: ${command} (${hint})`, { reason, command });
  if (!nodeCommands.isAllowed(command, node.platform ?? ""))
    throw createCommandError("command not allowlisted", "see gateway.nodes.commands");
  if (!link.connection.client.connect.commands.includes(command))
    throw createCommandError("command not declared", `${name} does not offer it`);
  if (!node.commands.includes(command)) throw createCommandError("command not approved", "see oc nodes list");
  return link;
}

function normalizePayload({
  payload,
  payloadJSON,
}: Omit<NodeReply, "ok" | "error">): Pick<NodeInvokeResponse, "payload" | "payloadJSON"> {
  if (typeof payloadJSON === "string") return { payload: payload ?? tryParseJson(payloadJSON), payloadJSON };
  return { payload, payloadJSON: JSON.stringify(payload) ?? null };
}

async function sendInvocation(
  node: NodeInfo,
  link: NodeLink,
  { params, timeoutMs, ...rest }: Invocation & { timeoutMs: number },
  { signal, stream }: InvocationControls,
): Promise<ReturnType<typeof normalizePayload>> {
  const paramsJSON = JSON.stringify(params) ?? null;
  if (exceedsBytes(paramsJSON ?? "", POLICY.maxPayload))
    throw createInvalidRequestError(`The params of ${rest.command} are over 25 MiB`);
  signal?.throwIfAborted();
  const request = link.request({ ...rest, timeoutMs, paramsJSON }, signal, stream?.onProgress);
  stream?.onDispatch(node, request.sendInput);
  const reply = await request.reply;
  if (reply.ok) return normalizePayload(reply);
  const { code = "UNAVAILABLE", message = "The node returned no error message" } = reply.error ?? {};
  throw createUnavailableError(`${code}: ${message}`, { nodeError: { code, message } });
}

/** Converts an error to a `NodeResult` that produces the same error again if the policy returns it. */
function toFailedResult(error: unknown): NodeResult {
  const { code, message, details } = toErrorShape(error);
  const fields = isRecord(details) ? details : {};
  const cause = isRecord(fields.nodeError) ? fields.nodeError.code : fields.code;
  return { ok: false, message, code: String(cause ?? code), details: fields, unavailable: code === "UNAVAILABLE" };
}

/** Authorizes and sends one invocation. Plugins, sockets and agent tools all reach nodes through this function. */
export async function invokeNode(
  deps: InvokeDeps,
  invocation: Invocation,
  scopes: string[],
  controls: InvocationControls = {},
): Promise<NodeInvokeResponse> {
  const { directory, nodeCommands } = deps;
  const { command } = invocation;
  requireScopes(scopes, [getCommandScope(command)]);
  const node = await directory.find(invocation.nodeId);
  const { nodeId } = node;
  const link = requireInvocableLink(deps, node, command);
  const isDuplex = controls.stream !== undefined;
  const hosted = nodeCommands.findHostedCommand(command);
  if (hosted) assertDuplexMatches(hosted.definition, isDuplex);
  const isUnlimited = isDuplex && invocation.timeoutMs === 0;
  const call = {
    ...invocation,
    nodeId,
    timeoutMs: isUnlimited ? 0 : invocation.timeoutMs || DEFAULT_INVOKE_TIMEOUT_MS,
  };

  const policyEntry = nodeCommands.findPolicy(command);
  if (!policyEntry && nodeCommands.isDangerous(command)) {
    const details = { code: "PLUGIN_POLICY_MISSING", nodeCommandDispatched: false };
    throw createInvalidRequestError(
      `${command} is dangerous, and no plugin of the gateway has an invoke policy for it`,
      details,
    );
  }
  if (!policyEntry) return { ok: true, nodeId, command, ...(await sendInvocation(node, link, call, controls)) };

  let nodeCommandDispatched = false;
  const forwardInvocation: NodePolicyContext["invokeNode"] = async ({
    params = call.params,
    timeoutMs = call.timeoutMs,
  } = {}) => {
    try {
      // The policy may have waited for a human decision, so the checks are repeated.
      const currentNode = await directory.find(nodeId);
      const currentLink = requireInvocableLink(deps, currentNode, command);
      if (isDuplex && nodeCommandDispatched)
        throw createInvalidRequestError(`A policy can call invokeNode only once for the duplex command ${command}`);
      nodeCommandDispatched = true;
      return {
        ok: true,
        ...(await sendInvocation(currentNode, currentLink, { ...call, params, timeoutMs }, controls)),
      };
    } catch (error) {
      return toFailedResult(error);
    }
  };
  const { policy, pluginConfig } = policyEntry;
  const { params, timeoutMs } = call;
  const context = {
    nodeId,
    command,
    params,
    timeoutMs,
    config: deps.config(),
    pluginConfig,
    node,
    client: { scopes: [...scopes] },
  };
  const result = (await policy.handle({ ...context, invokeNode: forwardInvocation })) ?? { ok: false };
  if (result.ok) return { ok: true, nodeId, command, ...normalizePayload(result) };
  const { code = "PLUGIN_POLICY_DENIED", message = `A plugin's policy denied ${command}` } = result;
  const details = { ...result.details, code, nodeCommandDispatched };
  throw result.unavailable
    ? createUnavailableError(message, details, code === "NOT_CONNECTED")
    : createInvalidRequestError(message, details);
}
