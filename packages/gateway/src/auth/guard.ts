import type { IncomingMessage } from "node:http";
import type { Config } from "@oc/config";
import { type Clock, isLoopbackAddress } from "@oc/core";
import type { Secret } from "../settings.ts";
import { createAuthRateLimiter } from "./rate-limiter.ts";
import { safeEqualSecret } from "./secret-comparison.ts";

export const FOREIGN_ORIGIN_MESSAGE = "This origin is not in gateway.controlUi.allowedOrigins";
const RELAY_HEADER = /^(origin|sec-websocket-origin|forwarded|via|x-forwarded-.*|x-real-ip)$/;

/** The source of a request. */
export interface Peer {
  address: string | undefined;
  /** From loopback, and neither from a browser nor through a proxy. */
  direct: boolean;
}

/** The checks that apply to both WebSocket and HTTP requests. */
export interface Guard {
  secret: Secret;
  isSecret(candidate: string | undefined): boolean;
  /** Milliseconds until `peer` may attempt a login again; 0 if it is not locked out. */
  getLockoutMs(peer: Peer): number;
  recordFailure(peer: Peer): void;
  /** Whether a browser sent `req` from an origin that is neither the gateway's nor in `allowedOrigins`. */
  isForeignOrigin(req: IncomingMessage): boolean;
}

export function getPeer({ socket, headers }: IncomingMessage): Peer {
  const address = socket.remoteAddress;
  return {
    address,
    direct: isLoopbackAddress(address) && !Object.keys(headers).some((name) => RELAY_HEADER.test(name)),
  };
}

export function createGuard({ gateway }: Config, secret: Secret, clock: Clock): Guard {
  const limiter = createAuthRateLimiter({
    lockoutMs: 60_000,
    exemptLoopback: false,
    ...gateway?.auth?.rateLimit,
    clock,
  });
  // Counted separately, so that remote clients behind a local proxy cannot lock out local processes.
  const getRateLimitScope = (peer: Peer): string => (peer.direct ? "direct" : "relayed");
  const scheme = gateway?.tls?.enabled ? "https" : "http";
  const allowedOrigins = (gateway?.controlUi?.allowedOrigins ?? []).map((origin) =>
    origin.toLowerCase().replace(/\/$/, ""),
  );

  return {
    secret,
    isSecret: (candidate) => safeEqualSecret(candidate?.trim(), secret.value),
    getLockoutMs: (peer) => limiter.check(peer.address, getRateLimitScope(peer)).retryAfterMs,
    recordFailure: (peer) => limiter.recordFailure(peer.address, getRateLimitScope(peer)),
    isForeignOrigin({ headers: { origin }, socket }) {
      // The Host header is not trusted: any site can point its own DNS name at this machine.
      const gatewayOrigins = ["127.0.0.1", "localhost", "[::1]"].map(
        (host) => `${scheme}://${host}:${socket.localPort}`,
      );
      return origin !== undefined && ![...gatewayOrigins, ...allowedOrigins].includes(origin.toLowerCase());
    },
  };
}
