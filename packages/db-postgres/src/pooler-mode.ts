import type pg from "pg";
import { openClient, SetupError } from "./open-client.ts";
import type { ConnectionSettings } from "./protocol.ts";

/** A pooler in session mode may have no second server connection, and then does not answer. */
const PROBE_TIMEOUT_MS = 1000;

const getBackendId = async (client: pg.Client): Promise<number> =>
  (await client.query("select pg_backend_pid() as id")).rows[0].id;

/**
 * Throws `SetupError` if `client` is connected to a pooler that shares server connections between open clients. Such
 * a pooler loses prepared statements, session parameters and notifications.
 */
export async function assertSessionMode(client: pg.Client, settings: ConnectionSettings): Promise<void> {
  const backendId = await getBackendId(client);
  // A pooler announces a process id of its own.
  if (backendId === (client as unknown as { processID: number }).processID) return;

  const probeSettings = { ...settings, commandTimeoutMs: PROBE_TIMEOUT_MS };
  const probe = await openClient(probeSettings, "oc probe").catch(() => undefined);
  const probeBackendId = probe && (await getBackendId(probe).catch(() => undefined));
  const isShared = probeBackendId === backendId || (await getBackendId(client)) !== backendId;
  await probe?.end();
  if (isShared)
    throw new SetupError(
      "its connection pooler is in transaction or statement mode, which oc does not support. Set pool_mode = session, or connect to the server directly",
    );
}
