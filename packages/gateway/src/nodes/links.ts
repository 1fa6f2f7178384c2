import type { Clock } from "@oc/core";
import type { Connection, Connections } from "../connections.ts";
import { createUnavailableError } from "../errors.ts";
import { CLOSE, FINAL_CLOSE_REASONS } from "../protocol.ts";
import type { GatewayClient } from "../types.ts";
import type { NodeTool } from "./types.ts";

/** A node sends a heartbeat every 5 s during a duplex invocation. */
const IDLE_TIMEOUT_MS = 30_000;

export interface NodeRequest {
  nodeId: string;
  command: string;
  paramsJSON: string | null;
  timeoutMs: number;
  idempotencyKey: string;
  sessionKey?: string;
}

export interface NodeReply {
  ok: boolean;
  payload?: unknown;
  payloadJSON?: string | null;
  error?: { code?: string; message?: string } | null;
}

/** Sends input to a pending request, and resolves when the socket has written it. Rejects once the request has settled. */
export type SendInput = (payloadJSON: string) => Promise<void>;

interface PendingRequest {
  settle(reply: NodeReply): void;
  onProgress?(chunk: string): void;
}

/** A node's connection, with its published tools and pending requests. */
export class NodeLink {
  readonly connection: Connection;
  tools: NodeTool[] = [];
  readonly #clock: Clock;
  readonly #pendingRequests = new Map<string, PendingRequest>();

  constructor(connection: Connection, clock: Clock) {
    this.connection = connection;
    this.#clock = clock;
  }

  /**
   * Sends `request`. A timeout, an abort or a disconnect resolves `reply` with a failure. `onProgress` makes the request
   * duplex: it then has an idle timeout, and `timeoutMs: 0` is unlimited.
   */
  request(
    request: NodeRequest,
    signal?: AbortSignal,
    onProgress?: PendingRequest["onProgress"],
  ): { reply: Promise<NodeReply>; sendInput: SendInput } {
    const { nodeId, timeoutMs } = request;
    const id = crypto.randomUUID();
    const duplex = onProgress !== undefined;
    const { promise: reply, resolve } = Promise.withResolvers<NodeReply>();
    const cancelRequest = (code: string, message: string): void => {
      this.connection.send("node.invoke.cancel", { invokeId: id, nodeId });
      this.settle(id, { ok: false, error: { code, message } });
    };
    const onAbort = (): void => cancelRequest("ABORTED", "The invocation was cancelled");
    const startTimer = (code: string, delayMs: number): (() => void) =>
      this.#clock.after(delayMs, () => cancelRequest(code, `The node did not respond within ${delayMs} ms`));
    const cancelDeadline = duplex && timeoutMs === 0 ? undefined : startTimer("TIMEOUT", timeoutMs);
    let cancelIdleTimer = duplex ? startTimer("IDLE_TIMEOUT", IDLE_TIMEOUT_MS) : undefined;
    let seq = 0;

    signal?.addEventListener("abort", onAbort);
    this.#pendingRequests.set(id, {
      settle(result) {
        cancelDeadline?.();
        cancelIdleTimer?.();
        signal?.removeEventListener("abort", onAbort);
        resolve(result);
      },
      onProgress:
        onProgress &&
        ((chunk) => {
          cancelIdleTimer?.();
          cancelIdleTimer = startTimer("IDLE_TIMEOUT", IDLE_TIMEOUT_MS);
          onProgress(chunk);
        }),
    });
    this.connection.send("node.invoke.request", { id, ...request, duplex });

    const sendInput: SendInput = async (payloadJSON) => {
      if (!this.#pendingRequests.has(id))
        throw createUnavailableError(`${request.command} has ended`, { code: "DUPLEX_CLOSED" });
      // Without `setImmediate`, a loop of sends that the kernel accepts immediately would starve the event loop.
      await new Promise((onSent) =>
        this.connection.send("node.invoke.input", { id, nodeId, seq: seq++, payloadJSON }, () => setImmediate(onSent)),
      );
    };
    return { reply, sendInput };
  }

  /** Passes `chunk` to the duplex request `id` of this connection, and returns whether there is one. */
  receiveProgress(id: string, chunk: string): boolean {
    const onProgress = this.#pendingRequests.get(id)?.onProgress;
    onProgress?.(chunk);
    return onProgress !== undefined;
  }

  settle(id: string, reply: NodeReply): void {
    this.#pendingRequests.get(id)?.settle(reply);
    this.#pendingRequests.delete(id);
  }

  failPendingRequests(): void {
    const error = { code: "DISCONNECTED", message: "The node disconnected during the call" };
    for (const id of this.#pendingRequests.keys()) this.settle(id, { ok: false, error });
  }
}

export type NodeLinks = ReadonlyMap<string, NodeLink>;

export function getNodeId({ connect, deviceId }: GatewayClient): string | undefined {
  return connect.role === "node" ? deviceId : undefined;
}

/** Returns a live map of the connected nodes by id. A node's new connection replaces its previous one. */
export function trackNodes(connections: Connections, clock: Clock): NodeLinks {
  const links = new Map<string, NodeLink>();
  connections.onOpen((connection) => {
    const nodeId = getNodeId(connection.client);
    if (!nodeId) return;
    links.get(nodeId)?.connection.close(CLOSE.policyViolation, FINAL_CLOSE_REASONS.replaced);
    links.set(nodeId, new NodeLink(connection, clock));
  });
  connections.onClose(({ client }) => {
    const nodeId = getNodeId(client) ?? "";
    links.get(nodeId)?.failPendingRequests();
    links.delete(nodeId);
  });
  return links;
}
