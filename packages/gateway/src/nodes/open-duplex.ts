import { type Clock, LinkedAbort, type PluginScope, raceWithSignal, repeat } from "@oc/core";
import * as v from "valibot";
import { createClosedError, DuplexEndpoint, MAX_MESSAGE_BYTES } from "../duplex/endpoint.ts";
import { createProtocolError } from "../duplex/frames.ts";
import { createInvalidRequestError, createUnavailableError } from "../errors.ts";
import { parseInput } from "../protocol.ts";
import { requireTrusted } from "../scopes.ts";
import { type InvocationStream, type InvokeDeps, invokeNode, invokeParams, requireInvocableLink } from "./invoke.ts";
import type { SendInput } from "./links.ts";
import type { NodeDuplex, NodeDuplexOptions, NodeInfo, NodeInvokeResponse } from "./types.ts";

/** How often the node's approval is read again, because another host can revoke it. */
const APPROVAL_CHECK_INTERVAL_MS = 5000;

const byteLimit = v.pipe(v.number(), v.safeInteger(), v.minValue(1), v.maxValue(MAX_MESSAGE_BYTES));
const duplexParams = v.object({
  ...invokeParams.entries,
  maxMessageBytes: v.optional(byteLimit, MAX_MESSAGE_BYTES),
  maxOutstandingDeliveryBytes: v.optional(byteLimit),
});

export interface DuplexCaller {
  plugin: PluginScope;
  scopes: string[];
  /** Aborts when the gateway stops. */
  stopSignal: AbortSignal;
}

/** Implements `nodes.openDuplex`: an `invokeNode` call with a stream. */
export async function openDuplex(
  deps: InvokeDeps & { clock: Clock },
  options: NodeDuplexOptions,
  { plugin, scopes, stopSignal }: DuplexCaller,
): Promise<NodeDuplex> {
  const params = parseInput(duplexParams, options, "openDuplex options");
  const { maxMessageBytes, maxOutstandingDeliveryBytes = maxMessageBytes, ...invocation } = params;
  const { command } = invocation;
  if (maxOutstandingDeliveryBytes < maxMessageBytes)
    throw createInvalidRequestError(
      `maxOutstandingDeliveryBytes must be at least maxMessageBytes (${maxMessageBytes})`,
    );
  const hosted = deps.nodeCommands.findHostedCommand(command);
  if (hosted?.pluginId !== plugin.id || !hosted.definition.duplex) {
    const message = `Plugin "${plugin.id}" must register ${command} with duplex: true or "optional"`;
    throw createInvalidRequestError(message, { code: "DUPLEX_NOT_DECLARED" });
  }

  const controller = new LinkedAbort(options.signal, stopSignal, hosted.removeSignal);
  const { signal } = controller;
  const ready = Promise.withResolvers<void>();
  let isReady = false;
  let node: NodeInfo;
  let sendInput: SendInput;
  let stopApprovalChecks: (() => void) | undefined;

  /** Closes the channel if a config reload or a pairing change has revoked it. */
  function checkAuthorization(): void {
    try {
      requireTrusted(plugin);
      requireInvocableLink(deps, node, command);
    } catch (error) {
      controller.abort(error);
    }
  }

  async function refreshApproval(): Promise<void> {
    node = await deps.directory.find(node.nodeId);
    checkAuthorization();
  }

  const endpoint = new DuplexEndpoint({
    controller,
    maxMessageBytes,
    maxOutstandingDeliveryBytes,
    async sendFrame(json) {
      checkAuthorization();
      signal.throwIfAborted();
      await sendInput(json);
    },
    onReady() {
      isReady = true;
      ready.resolve();
    },
  });
  const stream: InvocationStream = {
    onDispatch(...args) {
      [node, sendInput] = args;
      stopApprovalChecks = repeat(deps.clock, APPROVAL_CHECK_INTERVAL_MS, () =>
        refreshApproval().catch((error: unknown) => controller.abort(error)),
      );
    },
    onProgress(chunk) {
      checkAuthorization();
      // An empty chunk is a heartbeat.
      if (chunk) endpoint.receive(chunk);
    },
  };

  async function runInvocation(): Promise<NodeInvokeResponse> {
    using _parentSignals = controller;
    try {
      const response = await raceWithSignal(invokeNode(deps, invocation, scopes, { signal, stream }), signal);
      if (!isReady)
        throw createUnavailableError(`${command} ended before it called io.frames.onMessage`, {
          code: "DUPLEX_NOT_READY",
        });
      if (endpoint.hasIncompleteMessage) throw createProtocolError(`${command} ended in the middle of a message`);
      await endpoint.drain();
      return response;
    } finally {
      stopApprovalChecks?.();
      controller.abort(createClosedError(`${command} has ended`));
    }
  }

  const closed = runInvocation();
  // This also marks `closed` as handled, for a caller that never reads it.
  closed.catch(ready.reject);
  await ready.promise;
  const closeChannel = (): void => controller.abort(createClosedError("close() was called"));
  return { send: endpoint.send, onMessage: endpoint.onMessage, closed, close: closeChannel };
}
