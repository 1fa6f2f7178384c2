import pg from "pg";
import { parse, toClientConfig } from "pg-connection-string";
import type { ConnectionSettings } from "./protocol.ts";

const SSL_MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"];

/** The variables that libpq reads for the file parameters that a URL omits. */
const FILE_VARIABLES = { sslrootcert: "PGSSLROOTCERT", sslcert: "PGSSLCERT", sslkey: "PGSSLKEY" };

/** A connection setting that cannot work, unlike a server that is unavailable. */
export class SetupError extends Error {}

/** Returns the configs to try in order. `sslmode` has its libpq meaning; `pg` alone would treat most as `verify-full`. */
function listClientConfigs(url: string): pg.ClientConfig[] {
  const query = new URLSearchParams(/\?(.*)/s.exec(url)?.[1]);
  for (const [name, variable] of Object.entries(FILE_VARIABLES)) {
    const path = process.env[variable];
    if (path && !query.has(name)) query.set(name, path);
  }
  const usesSystemRoots = query.get("sslrootcert") === "system";
  const defaultMode = process.env.PGSSLMODE || (usesSystemRoots ? "verify-full" : undefined);
  const mode = query.get("sslmode") ?? (query.has("ssl") ? undefined : defaultMode);
  if (!mode) return [{ connectionString: url }];
  if (!SSL_MODES.includes(mode)) throw new SetupError(`sslmode must be one of ${SSL_MODES.join(", ")}`);
  if (usesSystemRoots && mode !== "verify-full")
    throw new SetupError("sslrootcert=system requires sslmode=verify-full");
  if (usesSystemRoots) query.delete("sslrootcert");

  const hasFallback = mode === "allow" || mode === "prefer";
  query.set("sslmode", hasFallback || mode === "no-verify" ? "require" : mode);
  query.set("uselibpqcompat", "true");
  let config: pg.ClientConfig;
  try {
    config = toClientConfig(parse(`${url.split("?")[0]}?${query}`));
  } catch (error) {
    throw new SetupError((error as Error).message);
  }
  const plain = { ...config, ssl: false };
  // A server never offers TLS on a Unix socket, so libpq ignores `sslmode` there.
  if (config.host?.startsWith("/")) return [plain];
  return mode === "prefer" ? [config, plain] : mode === "allow" ? [plain, config] : [config];
}

/** Whether the server has refused the presence or absence of TLS. 28000 comes from `pg_hba.conf`, and 08P01 from PgBouncer. */
const isTlsMismatch = (error: unknown): boolean =>
  error instanceof pg.DatabaseError
    ? error.code === "28000" || error.code === "08P01"
    : String(error).includes("does not support SSL");

/** Connects without startup parameters of our own, which PgBouncer would reject. */
export async function openClient(settings: ConnectionSettings, applicationName: string): Promise<pg.Client> {
  let firstError: unknown;
  for (const config of listClientConfigs(settings.url)) {
    const client = new pg.Client({
      connectionTimeoutMillis: settings.connectTimeoutMs,
      query_timeout: settings.commandTimeoutMs,
      keepAlive: true,
      keepAliveInitialDelayMillis: 30_000,
      fallback_application_name: applicationName,
      ...config,
    });
    // An error of an idle connection must not terminate the thread.
    client.on("error", () => {});
    try {
      await client.connect();
      return client;
    } catch (error) {
      client.end().catch(() => {});
      if (!isTlsMismatch(error)) throw error;
      if (!firstError || error instanceof pg.DatabaseError) firstError = error;
    }
  }
  throw firstError;
}
