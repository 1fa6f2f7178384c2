import type { Socket } from "node:net";
import { getErrorMessage, type Logger } from "@oc/core";
import type { Database } from "@oc/db";

/**
 * Returns a function that makes each write to a socket wait for `db.flush`, so that no response or event confirms a
 * commit that is not on disk. It acts on the socket because a plugin's HTTP handler writes its own response, and
 * `res.end()` overrides `cork()`. If the flush fails, the socket is destroyed and its data is not sent.
 */
export function createWriteDelay(db: Pick<Database, "flush">, logger: Logger): (socket: Socket) => void {
  const delayedSockets = new WeakSet<Socket>();

  function writeAfterFlush(write: () => void, callback: (error: Error) => void): void {
    const flushing = db.flush?.();
    if (!flushing) return void write();
    flushing.then(write).catch((error: Error) => {
      logger.error(`Closing a gateway connection without its response: ${getErrorMessage(error)}`);
      callback(error);
    });
  }

  return (socket) => {
    if (!db.flush || delayedSockets.has(socket)) return;
    delayedSockets.add(socket);
    const { _write: write, _writev: writeChunks } = socket;
    socket._write = (chunk, encoding, callback) =>
      writeAfterFlush(() => write.call(socket, chunk, encoding, callback), callback);
    socket._writev = (chunks, callback) => writeAfterFlush(() => writeChunks?.call(socket, chunks, callback), callback);
  };
}
