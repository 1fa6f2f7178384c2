import { createListeners, type Listeners, type Logger } from "@oc/core";
import { hasScope, type Scope } from "./scopes.ts";
import type { GatewayClient } from "./types.ts";

/** A client that has passed the handshake. */
export interface Connection {
  client: GatewayClient & { connId: string };
  /** Sends an event to this client alone. `onWritten` is called when the socket has written or dropped it. */
  send(event: string, payload: unknown, onWritten?: () => void): void;
  /** Sends a serialized event frame, appending its `seq` and closing brace. */
  sendNumbered(framePrefix: string): void;
  /** Removes the connection from the list immediately, and closes its socket. */
  close(code: number, reason: string): void;
}

/** Filters the receivers of a broadcast. Without `scope`, every connection receives it, including nodes. */
interface Audience {
  scope?: Scope;
  cap?: string;
}

export interface Connections {
  add(connection: Connection): void;
  remove(connection: Connection): void;
  list(): Connection[];
  onOpen: Listeners<Connection>["add"];
  onClose: Listeners<Connection>["add"];
  broadcast(event: string, payload: unknown, audience: Audience): void;
}

/** Whether a broadcast to the audience would reach the connection. */
export function isInAudience({ client: { connect } }: Connection, { scope, cap }: Audience): boolean {
  return (!scope || hasScope(connect.scopes, scope)) && (!cap || connect.caps.includes(cap));
}

export function createConnections(logger: Logger): Connections {
  const open = new Set<Connection>();
  const opened = createListeners<Connection>("new connections", logger);
  const closed = createListeners<Connection>("closed connections", logger);

  return {
    add(connection) {
      open.add(connection);
      opened.emit(connection);
    },
    remove(connection) {
      if (open.delete(connection)) closed.emit(connection);
    },
    list: () => [...open],
    onOpen: opened.add,
    onClose: closed.add,
    broadcast(event, payload, audience) {
      let framePrefix: string | undefined;
      for (const connection of open) {
        if (!isInAudience(connection, audience)) continue;
        framePrefix ??= JSON.stringify({ type: "event", event, payload }).slice(0, -1);
        connection.sendNumbered(framePrefix);
      }
    },
  };
}
