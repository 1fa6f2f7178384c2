import { isIP } from "node:net";
import { join } from "node:path";
import { assertEnforceable, assertResolved, type Config } from "@oc/config";
import { type Env, getOwnProperty, trimToUndefined } from "@oc/core";
import { GatewayError } from "./errors.ts";

export const LOOPBACK = "127.0.0.1";

export interface Secret {
  mode: "token" | "password";
  value: string;
}

export const createConfigError = (message: string): GatewayError => new GatewayError("GATEWAY_CONFIG_INVALID", message);

/** `token` contains the generated token, `port` the port that the system chose, `tls-*` the generated certificate, and the others a client's keys. */
export function getGatewayFilePath(
  stateDir: string,
  name: "token" | "port" | "operator.pem" | "node.pem" | "tls-cert.pem" | "tls-key.pem",
): string {
  return join(stateDir, "gateway", name);
}

/** Returns the shared secret from the config or the environment, or `undefined` if a token must be generated. */
export function resolveSecret(config: Config, env: Env): Secret | undefined {
  assertResolved(config, "gateway.auth");
  const auth = config.gateway?.auth;
  const token = trimToUndefined(auth?.token) ?? trimToUndefined(env.OPENCLAW_GATEWAY_TOKEN);
  const password = trimToUndefined(auth?.password) ?? trimToUndefined(env.OPENCLAW_GATEWAY_PASSWORD);
  const mode = auth?.mode ?? (password && !trimToUndefined(auth?.token) ? "password" : "token");
  if (mode === "token") return token ? { mode, value: token } : undefined;
  if (mode !== "password")
    throw createConfigError(`gateway.auth.mode must be "token" or "password": the gateway always requires a secret`);
  if (!password) throw createConfigError(`gateway.auth.mode is "password", so set gateway.auth.password`);
  return { mode, value: password };
}

/** Throws if `config` forbids a gateway in this process, or has a restriction on it that cannot be enforced. */
export function assertGatewayAllowed(config: Config): void {
  assertEnforceable(config, "gateway");
  assertResolved(config, "gateway.mode", "gateway.port", "gateway.nodes", "gateway.http.securityHeaders");
  if (config.gateway?.mode === "remote")
    throw createConfigError(`gateway.mode is "remote", so this machine runs no gateway: set it to "local"`);
}

/** Returns the addresses to listen on. Loopback is always included, since the first device is approved from there. */
export function resolveListenAddresses({ gateway }: Config): string[] {
  const { bind = "loopback", customBindHost = "" } = gateway ?? {};
  const address =
    getOwnProperty({ loopback: LOOPBACK, auto: LOOPBACK, lan: "0.0.0.0", custom: customBindHost }, bind) ?? bind;
  if (!isIP(address)) {
    throw createConfigError(
      `gateway.bind must be "loopback", "lan", an IP address, or "custom" with one in gateway.customBindHost`,
    );
  }
  return [LOOPBACK, "0.0.0.0", "::"].includes(address) ? [address] : [address, LOOPBACK];
}
