import { type Clock, isRecord } from "@oc/core";
import type { Peer } from "../auth/guard.ts";
import type { Connection } from "../connections.ts";
import { createInvalidRequestError, type ErrorShape } from "../errors.ts";
import { CLOSE, connectParams, POLICY, PROTOCOL_VERSION, parseInput, requestFrame } from "../protocol.ts";
import type { GatewayClient } from "../types.ts";
import type { Login } from "./login.ts";

const EVENTS = [
  ...["connect.challenge", "tick", "agent", "chat", "cron"],
  ...["node.invoke.request", "node.invoke.input", "node.invoke.cancel"],
  ...["device.pair.requested", "device.pair.resolved", "node.pair.requested", "node.pair.resolved"],
  ...["plugin.approval.requested", "plugin.approval.resolved"],
];

export interface HandshakeDeps {
  login: Login;
  /** Runs after a successful login, before the response is sent. */
  prepare(client: GatewayClient): Promise<void>;
  listMethodNames(): string[];
  version: string;
  startedAt: number;
  clock: Clock;
}

/** Processes a connection's first frame. Returns the client and the `hello-ok` payload, or throws the rejection. */
export async function performHandshake(
  deps: HandshakeDeps,
  frame: unknown,
  peer: Peer,
  nonce: string,
): Promise<{ client: Connection["client"]; hello: object }> {
  const request = parseInput(requestFrame, frame, "request frame");
  if (request.method !== "connect")
    throw createInvalidRequestError("invalid handshake: the first request must be connect");
  const params = parseInput(connectParams, request.params, "connect params");
  if (params.minProtocol > PROTOCOL_VERSION || params.maxProtocol < PROTOCOL_VERSION) {
    const details = { code: "PROTOCOL_MISMATCH", expectedProtocol: PROTOCOL_VERSION };
    throw createInvalidRequestError(`protocol mismatch: this gateway supports version ${PROTOCOL_VERSION}`, details);
  }
  const { scopes, deviceId, deviceToken } = await deps.login(params, peer, nonce);
  const { role, caps, commands } = params;
  const client = {
    connId: crypto.randomUUID(),
    deviceId,
    connect: { role, scopes, caps, commands, client: params.client },
  };
  await deps.prepare(client);

  const ts = deps.clock.now();
  const hello = {
    type: "hello-ok",
    protocol: PROTOCOL_VERSION,
    server: { version: deps.version, connId: client.connId },
    features: { methods: deps.listMethodNames(), events: EVENTS },
    snapshot: {
      presence: [],
      health: { ok: true, ts },
      stateVersion: { presence: 0, health: 0 },
      uptimeMs: ts - deps.startedAt,
    },
    auth: { role, scopes, deviceToken },
    policy: POLICY,
  };
  return { client, hello };
}

/** Returns the close frame for a rejected handshake. A reason is limited to 123 bytes, so most messages are omitted. */
export function getCloseFrame({ code, message, details }: ErrorShape): [code: number, reason: string] {
  if (code === "NOT_PAIRED") return [CLOSE.policyViolation, message];
  if (code === "UNAVAILABLE") return [CLOSE.internalError, "unavailable"];
  if (isRecord(details) && details.code === "PROTOCOL_MISMATCH") return [CLOSE.protocolError, "protocol mismatch"];
  return [CLOSE.policyViolation, message.startsWith("unauthorized") ? message : "invalid handshake"];
}
