import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { assertResolved, type Config, DEFAULT_GATEWAY_PORT } from "@oc/config";
import { type Clock, type Env, isLoopbackHost, trimToUndefined } from "@oc/core";
import { createUnavailableError, GatewayError } from "../errors.ts";
import type { Call } from "../in-process.ts";
import { readIfPresent, readOrCreate } from "../private-files.ts";
import type { Role } from "../protocol.ts";
import { createConfigError, getGatewayFilePath, LOOPBACK, resolveSecret } from "../settings.ts";
import { readFingerprint, resolveTlsSettings } from "../tls.ts";
import { type ConnectOptions, connectGateway, type GatewayConnection } from "./connect.ts";

export interface ClientSettings {
  config(): Config;
  stateDir: string;
  env: Env;
  clock: Clock;
}

async function resolveEndpoint(
  { config, stateDir, env }: ClientSettings,
  requestedUrl: string | undefined,
): Promise<Pick<ConnectOptions, "url" | "tlsFingerprint">> {
  const { remote, port = DEFAULT_GATEWAY_PORT } = config().gateway ?? {};
  const url = requestedUrl ?? remote?.url;
  if (url) return { url, tlsFingerprint: trimToUndefined(remote?.tlsFingerprint) };
  const listeningPort = port || (await readIfPresent(getGatewayFilePath(stateDir, "port")));
  if (!listeningPort)
    throw createUnavailableError(`No gateway is running from ${stateDir}: start one with oc run`, undefined, true);
  const tls = resolveTlsSettings(config(), stateDir, env);
  return {
    url: `${tls ? "wss" : "ws"}://${LOOPBACK}:${listeningPort}`,
    tlsFingerprint: tls && (await readFingerprint(tls)),
  };
}

async function resolveAuth(
  { config, stateDir, env }: ClientSettings,
  { hostname }: URL,
): Promise<ConnectOptions["auth"]> {
  const remote = config().gateway?.remote;
  const token = trimToUndefined(remote?.token);
  const password = trimToUndefined(remote?.password);
  if (token || password) return { token, password };
  const secret = resolveSecret(config(), env);
  if (secret) return { [secret.mode]: secret.value };
  // The generated token belongs to this machine and is never sent to another.
  const isLocal = isLoopbackHost(hostname);
  return { token: isLocal ? await readIfPresent(getGatewayFilePath(stateDir, "token")) : undefined };
}

async function loadDeviceKey(stateDir: string, role: Role): Promise<ConnectOptions["deviceKey"]> {
  const path = getGatewayFilePath(stateDir, `${role}.pem`);
  const pem = await readOrCreate(path, () =>
    String(generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" })),
  );
  try {
    return createPrivateKey(pem);
  } catch (cause) {
    throw new GatewayError("GATEWAY_IDENTITY_INVALID", `${path} contains no private key: delete it, and pair again`, {
      cause,
    });
  }
}

/** Connects to the configured gateway with its secret and the device key in `stateDir`. */
export async function connectConfigured(
  settings: ClientSettings,
  options: Partial<ConnectOptions>,
): Promise<GatewayConnection> {
  assertResolved(settings.config(), "gateway.remote", "gateway.port");
  const endpoint = await resolveEndpoint(settings, options.url);
  const url = URL.parse(endpoint.url);
  if (!url || !/^(ws|http)s?:$/.test(url.protocol))
    throw createConfigError("The gateway's URL must start with ws:// or wss://");
  return connectGateway({
    ...options,
    url: url.href,
    tlsFingerprint: endpoint.tlsFingerprint,
    auth: await resolveAuth(settings, url),
    deviceKey: await loadDeviceKey(settings.stateDir, options.role ?? "operator"),
    clock: settings.clock,
  });
}

/** Returns a `Call` that opens a socket for each request, so that a CLI command leaves none open. */
export function createRemoteCall(settings: ClientSettings): Call {
  return async (method, params, { scopes = ["operator.admin"], timeoutMs } = {}) => {
    const connection = await connectConfigured(settings, { scopes: [...scopes] });
    try {
      return await connection.request(method, params, { timeoutMs });
    } finally {
      await connection.close();
    }
  };
}
