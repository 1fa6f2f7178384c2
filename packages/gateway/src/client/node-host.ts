import { hostname } from "node:os";
import { computeBackoff, getErrorMessage, isRecord, sleep } from "@oc/core";
import { createInvalidRequestError, GatewayClientRequestError } from "../errors.ts";
import type { HostedCommand } from "../nodes/commands.ts";
import { FINAL_CLOSE_REASONS } from "../protocol.ts";
import { createCommandRunner } from "./command-runner.ts";
import { type ClientSettings, connectConfigured } from "./configured.ts";
import type { GatewayConnection } from "./connect.ts";

const RECONNECT_BACKOFF = { initialMs: 500, maxMs: 10_000 };

export interface NodeHostOptions {
  /** Default: the gateway that the config names. */
  url?: string;
  /** Default: this machine's name. */
  displayName?: string;
  /** Stops the node. */
  signal: AbortSignal;
  /** Called on each connection, and with the reason while there is none. */
  onStatus?(status: string): void;
}

function listAgentTools(hosted: HostedCommand[]): object[] {
  return hosted.flatMap(({ pluginId, definition: { command, agentTool } }) =>
    agentTool ? [{ ...agentTool, pluginId, command }] : [],
  );
}

function connectNode(
  settings: ClientSettings,
  hosted: HostedCommand[],
  options: NodeHostOptions,
): Promise<GatewayConnection> {
  const { url, displayName = hostname(), signal } = options;
  const commands = hosted.map(({ definition }) => definition.command);
  const caps = hosted.flatMap(({ definition }) => definition.cap ?? []);
  const client = { id: "node-host", mode: "node", displayName };
  const connecting = connectConfigured(settings, { url, signal, role: "node", client, commands, caps, onEvent });
  const sendRequest = (method: string, params: object): Promise<unknown> =>
    connecting.then(({ request }) => request(method, params));
  const runner = createCommandRunner({ hosted, sendRequest, clock: settings.clock });
  // It fails only when the connection does, which the reconnect loop handles.
  const publishTools = (): void =>
    void sendRequest("node.pluginTools.update", { tools: listAgentTools(hosted) }).catch(() => {});

  function onEvent(event: string, payload: unknown): void {
    if (event === "node.pair.resolved" && isRecord(payload)) {
      options.onStatus?.(`The node's commands were ${payload.decision}`);
      publishTools();
    } else runner.handleEvent(event, payload);
  }

  publishTools();
  void connecting.then(({ closed }) => closed).then(runner.abortAll, runner.abortAll);
  return connecting;
}

/** An unreachable gateway and a pending device approval are transient. A wrong secret is not. */
function isTransientError(error: unknown): boolean {
  return error instanceof GatewayClientRequestError && (error.retryable || error.code !== "INVALID_REQUEST");
}

/** Serves the `hosted` commands until `signal` aborts, reconnecting whenever the connection is lost. */
export async function runNodeHost(
  settings: ClientSettings,
  hosted: HostedCommand[],
  options: NodeHostOptions,
): Promise<void> {
  const { signal, onStatus } = options;
  let failureCount = 0;
  let lastReason: string | undefined;
  while (!signal.aborted) {
    let reason: string;
    try {
      const { closed } = await connectNode(settings, hosted, options);
      failureCount = 0;
      lastReason = undefined;
      onStatus?.("Connected to the gateway. If its commands are new, approve them there: oc nodes list");
      reason = await closed;
      if (Object.values(FINAL_CLOSE_REASONS).includes(reason))
        throw createInvalidRequestError(`The gateway closed this node's connection: ${reason}`);
    } catch (error) {
      if (!signal.aborted && !isTransientError(error)) throw error;
      reason = getErrorMessage(error);
    }
    if (!signal.aborted && reason !== lastReason) onStatus?.(`Waiting to connect: ${reason}`);
    lastReason = reason;
    await sleep(settings.clock, computeBackoff(RECONNECT_BACKOFF, ++failureCount), signal).catch(() => {});
  }
}
