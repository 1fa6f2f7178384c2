import { DatabaseError, type DatabaseErrorCode } from "@oc/db";
import type { Failure } from "./protocol.ts";

/** Error codes by SQLSTATE or SQLSTATE class. */
const CODES: Record<string, DatabaseErrorCode> = {
  "08": "DB_UNAVAILABLE", // connection exception
  "25006": "DB_UNAVAILABLE", // read-only, as a former primary is after a failover
  "25P03": "DB_UNAVAILABLE", // idle-in-transaction timeout
  "40": "DB_BUSY", // deadlock
  "53": "DB_UNAVAILABLE", // out of memory or connections
  "53100": "DB_FULL",
  "55P03": "DB_BUSY", // lock timeout
  "57": "DB_UNAVAILABLE", // shutdown
  "57014": "DB_BUSY", // statement timeout
  XX001: "DB_CORRUPT",
  XX002: "DB_CORRUPT",
};

const ADVICE: Record<string, string> = {
  "26000": ". A connection pooler must be in session mode",
  "25006": ". Check that the URL names the primary server, and that the database may be written to",
  "53100": ". Free some disk space on the server",
};

/** Returns the host and database of `url` for error messages. The rest of `url` may contain a password. */
export function describeServer(url: string): string {
  // A URL for a Unix socket may have a user and no host, which `URL.parse` rejects.
  const parsed = URL.parse(url) ?? URL.parse(url.replace("@/", "@localhost/"));
  if (parsed && /^postgres(ql)?:$/.test(parsed.protocol)) return parsed.host + parsed.pathname;
  throw new DatabaseError(
    "DB_OPEN_FAILED",
    "The database URL must look like postgres://user:password@host:5432/name, with special characters percent-encoded",
  );
}

export function translateFailure({ during, message, sqlState }: Failure, server: string): DatabaseError {
  if (during === "setup") return new DatabaseError("DB_OPEN_FAILED", `Cannot use PostgreSQL at ${server}: ${message}`);
  const code = sqlState ? (CODES[sqlState] ?? CODES[sqlState.slice(0, 2)]) : "DB_UNAVAILABLE";
  if (during === "query") {
    return new DatabaseError(
      code ?? "DB_QUERY_FAILED",
      `PostgreSQL at ${server}: ${message}${ADVICE[sqlState ?? ""] ?? ""}`,
    );
  }
  return new DatabaseError(
    code ?? "DB_OPEN_FAILED",
    `Cannot connect to PostgreSQL at ${server}: ${message}. Check the database URL and that the server is running`,
  );
}
