import type { IncomingMessage } from "node:http";
import { getErrorMessage, isRecord, type Logger, tryParseJson } from "@oc/core";
import type { WebSocket } from "ws";
import { getPeer } from "../auth/guard.ts";
import type { Connection, Connections } from "../connections.ts";
import type { Dispatcher } from "../dispatcher.ts";
import { toErrorShape } from "../errors.ts";
import { CLOSE, HANDSHAKE, parseInput, requestFrame } from "../protocol.ts";
import { FrameWriter } from "./frame-writer.ts";
import { getCloseFrame, type HandshakeDeps, performHandshake } from "./handshake.ts";

const MAX_FRAME_HEADER_BYTES = 14;

export interface SocketDeps extends HandshakeDeps {
  dispatcher: Dispatcher;
  connections: Connections;
  logger: Logger;
}

const getFrameId = (frame: unknown): string =>
  (isRecord(frame) && typeof frame.id === "string" && frame.id) || "invalid";

/** Serves one WebSocket from its challenge to its close. */
export function serveSocket(deps: SocketDeps, ws: WebSocket, req: IncomingMessage): FrameWriter {
  const { dispatcher, connections, clock, logger } = deps;
  const { socket } = req;
  const peer = getPeer(req);
  const writer = new FrameWriter(ws, socket, logger);
  const nonce = crypto.randomUUID();
  const cancelDeadline = clock.after(HANDSHAKE.timeoutMs, () =>
    writer.close(CLOSE.policyViolation, "handshake timeout"),
  );
  let connection: Connection | undefined;
  /** Requests that the client sent before the response to `connect`. */
  let earlyRequests: unknown[] | undefined;
  let unauthenticatedBytes = 0;

  /** ws has one size limit for a socket's lifetime, so the lower limit before the handshake is enforced here. */
  function countBytes(chunk: Buffer): void {
    unauthenticatedBytes += chunk.length;
    if (unauthenticatedBytes <= HANDSHAKE.maxBytes + MAX_FRAME_HEADER_BYTES) return;
    ws.pause();
    if (!earlyRequests) writer.close(CLOSE.tooBig, "over 64 KiB before the handshake");
  }

  function closeConnection(code: number, reason: string): void {
    if (connection) connections.remove(connection);
    writer.close(code, reason);
  }

  function handleRequest(frame: unknown, { client }: Connection): void {
    try {
      const request = parseInput(requestFrame, frame, "request frame");
      void dispatcher.dispatch(request, client, (ok, payload, error) => writer.respond(request.id, ok, payload, error));
    } catch (error) {
      writer.respond(getFrameId(frame), false, undefined, toErrorShape(error));
    }
  }

  async function handleFirstFrame(frame: unknown): Promise<void> {
    earlyRequests = [];
    try {
      const { client, hello } = await performHandshake(deps, frame, peer, nonce);
      if (!writer.isOpen) return;
      cancelDeadline();
      socket.off("data", countBytes);
      ws.resume();
      writer.respond(getFrameId(frame), true, hello);
      connection = { client, send: writer.send, sendNumbered: writer.sendNumbered, close: closeConnection };
      connections.add(connection);
      for (const request of earlyRequests.splice(0)) handleRequest(request, connection);
    } catch (error) {
      const shape = toErrorShape(error);
      logger[shape.code === "UNAVAILABLE" ? "error" : "debug"](
        `Rejected the gateway client at ${peer.address}: ${shape.message}`,
      );
      writer.respond(getFrameId(frame), false, undefined, shape);
      writer.close(...getCloseFrame(shape));
    }
  }

  ws.on("message", (data: Buffer) => {
    if (!writer.isOpen) return;
    if (connection) handleRequest(tryParseJson(data.toString()), connection);
    else if (earlyRequests) earlyRequests.push(tryParseJson(data.toString()));
    else if (data.length > HANDSHAKE.maxBytes) writer.close(CLOSE.tooBig, "over 64 KiB before the handshake");
    else void handleFirstFrame(tryParseJson(data.toString()));
  });
  ws.on("error", (error) => logger.debug(`The gateway client at ${peer.address} failed: ${getErrorMessage(error)}`));
  ws.on("close", () => {
    cancelDeadline();
    if (connection) connections.remove(connection);
  });
  socket.on("data", countBytes);
  writer.send("connect.challenge", { nonce, ts: clock.now() });
  return writer;
}
