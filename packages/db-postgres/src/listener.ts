// This module runs in the worker thread, which loads no `@oc/*` package, so it does not use `computeBackoff`.
import type pg from "pg";
import { openClient } from "./open-client.ts";
import { CHANNEL, type ConnectionSettings, type NotificationMessage } from "./protocol.ts";

const INITIAL_RETRY_MS = 50;
const MAX_RETRY_MS = 5000;

/** Runs `LISTEN` on a dedicated connection, and reconnects with backoff. Returns the function that stops it. */
export function startListener(
  settings: ConnectionSettings,
  onNotification: (notification: NotificationMessage) => void,
): () => void {
  let client: pg.Client | undefined;
  let reconnectTimer: NodeJS.Timeout | undefined;
  let failureCount = 0;
  let isStopped = false;

  /** Settles when the connection has ended. */
  async function listenUntilDisconnected(): Promise<void> {
    client = await openClient(settings, "oc listener");
    if (isStopped) return;
    const { promise: ended, resolve } = Promise.withResolvers<unknown>();
    client.on("error", resolve).on("end", () => resolve(undefined));
    client.on("notification", ({ payload }) => onNotification({ payload }));
    await client.query(`listen ${CHANNEL}`);
    failureCount = 0;
    onNotification({});
    await ended;
  }

  async function connect(): Promise<void> {
    await listenUntilDisconnected().catch(() => {});
    client?.end().catch(() => {});
    if (!isStopped)
      reconnectTimer = setTimeout(connect, Math.min(INITIAL_RETRY_MS * 2 ** failureCount++, MAX_RETRY_MS));
  }

  void connect();
  return () => {
    isStopped = true;
    clearTimeout(reconnectTimer);
    client?.end().catch(() => {});
  };
}
