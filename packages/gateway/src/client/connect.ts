import type { KeyObject } from "node:crypto";
import { TLSSocket } from "node:tls";
import { type Clock, errorCode, getErrorMessage, isRecord, systemClock, tryParseJson } from "@oc/core";
import { WebSocket } from "ws";
import manifest from "../../package.json" with { type: "json" };
import { signDevice } from "../auth/device-proof.ts";
import { createUnavailableError, type ErrorShape, GatewayClientRequestError } from "../errors.ts";
import { withRequestTimeout } from "../in-process.ts";
import { type ConnectParams, HANDSHAKE, POLICY, PROTOCOL_VERSION } from "../protocol.ts";
import type { PluginGateway } from "../types.ts";

export interface ConnectOptions extends Partial<Pick<ConnectParams, "role" | "scopes" | "caps" | "commands" | "auth">> {
  url: string;
  /** The SHA-256 fingerprint that the gateway's certificate must have. It replaces the check against trusted authorities. */
  tlsFingerprint?: string;
  /** Default: `gateway-client` in mode `backend`. */
  client?: Partial<ConnectParams["client"]>;
  /** The Ed25519 private key that identifies this device. */
  deviceKey?: KeyObject;
  onEvent?(event: string, payload: unknown): void;
  /** Closes the connection when it aborts. */
  signal?: AbortSignal;
  clock?: Clock;
}

export interface GatewayConnection {
  /** The role, scopes and device token that the gateway granted. */
  auth: { role: string; scopes: string[]; deviceToken?: string };
  /** Calls a method and resolves with the payload of its first response. */
  request: PluginGateway["request"];
  /** Resolves with the close reason when either side closes the connection. */
  closed: Promise<string>;
  close(): Promise<void>;
}

function buildConnectParams(options: ConnectOptions): ConnectParams {
  const { role = "operator", scopes = [], caps = [], commands = [], auth = {} } = options;
  const client = {
    id: "gateway-client",
    mode: "backend",
    version: manifest.version,
    platform: process.platform,
    ...options.client,
  };
  return { minProtocol: PROTOCOL_VERSION, maxProtocol: PROTOCOL_VERSION, client, role, scopes, caps, commands, auth };
}

function hasFingerprint(socket: unknown, expected: string): boolean {
  const normalizeFingerprint = (fingerprint = ""): string => fingerprint.toLowerCase().replace(/^sha-?256|[:\s]/g, "");
  return (
    socket instanceof TLSSocket &&
    normalizeFingerprint(socket.getPeerCertificate().fingerprint256) === normalizeFingerprint(expected)
  );
}

/** Connects to a gateway and logs in. Rejects with a `GatewayClientRequestError` if either fails. */
export async function connectGateway(options: ConnectOptions): Promise<GatewayConnection> {
  const { url, tlsFingerprint, deviceKey, signal, clock = systemClock } = options;
  signal?.throwIfAborted();
  const ws = new WebSocket(url, {
    maxPayload: POLICY.maxBufferedBytes,
    ...(tlsFingerprint && { rejectUnauthorized: false }),
  });
  const challenge = Promise.withResolvers<string>();
  const closed = Promise.withResolvers<string>();
  const pendingRequests = new Map<unknown, Pick<PromiseWithResolvers<never>, "resolve" | "reject">>();
  let lastId = 0;
  let closeReason: string | undefined;
  const createDisconnectedError = (): Error =>
    createUnavailableError(`No connection to the gateway at ${new URL(url).host}: ${closeReason}`, undefined, true);
  const terminateSocket = (): void => ws.terminate();
  const startIdleTimer = (idleTimeoutMs: number): (() => void) =>
    clock.after(idleTimeoutMs, () => {
      closeReason = `no frame received for ${idleTimeoutMs} ms`;
      terminateSocket();
    });
  let cancelIdleTimer = startIdleTimer(HANDSHAKE.timeoutMs);

  async function sendRequest<T>(
    method: string,
    params: object = {},
    { timeoutMs }: { timeoutMs?: number } = {},
  ): Promise<T> {
    if (ws.readyState !== ws.OPEN) throw createDisconnectedError();
    const id = String(++lastId);
    ws.send(JSON.stringify({ type: "req", id, method, params }));
    const response = new Promise<T>((resolve, reject) => pendingRequests.set(id, { resolve, reject }));
    return withRequestTimeout(clock, method, response, timeoutMs).finally(() => pendingRequests.delete(id));
  }

  // The upgrade request contains no credential, and no frame is sent before this check.
  ws.on("upgrade", ({ socket }) => {
    if (!tlsFingerprint || hasFingerprint(socket, tlsFingerprint)) return;
    closeReason = "it did not present the certificate that tlsFingerprint identifies";
    terminateSocket();
  });
  ws.on("message", (data) => {
    cancelIdleTimer();
    cancelIdleTimer = startIdleTimer(2 * POLICY.tickIntervalMs);
    const frame = tryParseJson(String(data));
    if (!isRecord(frame)) return;
    const { type, id, ok, event, payload, error } = frame;
    if (type === "res" && ok) pendingRequests.get(id)?.resolve(payload as never);
    else if (type === "res") pendingRequests.get(id)?.reject(new GatewayClientRequestError(error as ErrorShape));
    else if (event === "connect.challenge" && isRecord(payload)) challenge.resolve(String(payload.nonce));
    else options.onEvent?.(String(event), payload);
  });
  ws.on("error", (error) => {
    const hint = "nothing listens there. oc run starts one if the config has a gateway block";
    closeReason ??= errorCode(error) === "ECONNREFUSED" ? hint : getErrorMessage(error);
  });
  ws.on("close", (code, reason) => {
    closeReason ??= String(reason) || `closed with code ${code}`;
    cancelIdleTimer();
    signal?.removeEventListener("abort", terminateSocket);
    for (const { reject } of [challenge, ...pendingRequests.values()]) reject(createDisconnectedError());
    closed.resolve(closeReason);
  });
  signal?.addEventListener("abort", terminateSocket);

  async function closeConnection(): Promise<void> {
    terminateSocket();
    await closed.promise;
  }

  try {
    const params = buildConnectParams(options);
    const nonce = await challenge.promise;
    const device = deviceKey && signDevice(deviceKey, params, nonce, clock.now());
    const { auth } = await sendRequest<Pick<GatewayConnection, "auth">>("connect", { ...params, device });
    return { auth, request: sendRequest, closed: closed.promise, close: closeConnection };
  } catch (error) {
    await closeConnection();
    throw error;
  }
}
