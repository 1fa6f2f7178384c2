import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createTlsServer, Server as TlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { type Config, DEFAULT_GATEWAY_PORT, watchFiles } from "@oc/config";
import { type Env, getErrorMessage, repeat, systemClock } from "@oc/core";
import type { Database } from "@oc/db";
import { WebSocketServer } from "ws";
import { createGuard, FOREIGN_ORIGIN_MESSAGE } from "../auth/guard.ts";
import { GatewayError } from "../errors.ts";
import type { HttpRoutes } from "../http/routes.ts";
import { serveHttp } from "../http/serve.ts";
import type { Devices } from "../pairing/devices.ts";
import { readOrCreate, writePrivate } from "../private-files.ts";
import { CLOSE, HANDSHAKE, POLICY } from "../protocol.ts";
import {
  assertGatewayAllowed,
  createConfigError,
  getGatewayFilePath,
  resolveListenAddresses,
  resolveSecret,
  type Secret,
} from "../settings.ts";
import { generateCertificate, needsCertificate, readTlsFiles, resolveTlsSettings, type TlsSettings } from "../tls.ts";
import { createWriteDelay } from "./delay-writes.ts";
import type { FrameWriter } from "./frame-writer.ts";
import { createLogin } from "./login.ts";
import { type SocketDeps, serveSocket } from "./socket.ts";

/** How long HTTP requests in progress may take to finish at shutdown. */
const DRAIN_TIMEOUT_MS = 2000;

interface ServerDeps extends Omit<SocketDeps, "login" | "startedAt" | "listMethodNames"> {
  config: Config;
  db: Pick<Database, "flush">;
  stateDir: string;
  env: Env;
  routes: HttpRoutes;
  devices: Devices;
}

export interface RunningServer {
  port: number;
  close(): Promise<void>;
}

async function loadGeneratedSecret({ stateDir, logger }: ServerDeps): Promise<Secret> {
  const path = getGatewayFilePath(stateDir, "token");
  const value = await readOrCreate(path, () => randomBytes(32).toString("base64url"));
  if (!value) throw createConfigError(`${path} is empty: delete it to get a new token, or set gateway.auth.token`);
  logger.info(`The gateway's token is in ${path}`);
  return { mode: "token", value };
}

async function startListening(server: Server, address: string, port: number): Promise<number> {
  try {
    await once(server.listen(port, address), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const message = `The gateway cannot listen (${getErrorMessage(cause)}): stop the process that uses the port, such as another oc run, or change gateway.port or gateway.bind`;
    throw new GatewayError("GATEWAY_LISTEN_FAILED", message, { cause });
  }
}

async function stopListening(server: Server): Promise<void> {
  const cancel = systemClock.after(DRAIN_TIMEOUT_MS, () => server.closeAllConnections());
  await new Promise((resolve) => server.close(resolve));
  cancel();
}

/** Applies a renewed certificate to new connections. Returns the function that stops watching. */
function watchCertificate(tls: TlsSettings, servers: Server[], { clock, logger }: ServerDeps): () => void {
  const paths = [tls.certPath, tls.keyPath, tls.caPath ?? []].flat();
  return watchFiles(
    clock,
    () => paths,
    async () => {
      try {
        const options = await readTlsFiles(tls);
        for (const server of servers) if (server instanceof TlsServer) server.setSecureContext(options);
      } catch (error) {
        logger.error(`${getErrorMessage(error)}. The previous certificate remains in use`);
      }
    },
  );
}

export async function startServer(deps: ServerDeps): Promise<RunningServer> {
  const { config, stateDir, env, routes, devices, dispatcher, connections, clock, logger } = deps;
  assertGatewayAllowed(config);
  const tls = resolveTlsSettings(config, stateDir, env);
  if (tls && needsCertificate(tls)) await generateCertificate(tls);
  const tlsOptions = tls && (await readTlsFiles(tls));
  const strictTransportSecurity = config.gateway?.http?.securityHeaders?.strictTransportSecurity;
  const addresses = resolveListenAddresses(config);
  const guard = createGuard(config, resolveSecret(config, env) ?? (await loadGeneratedSecret(deps)), clock);
  const socketDeps = {
    ...deps,
    login: createLogin(guard, devices, clock),
    startedAt: clock.now(),
    listMethodNames: dispatcher.listMethodNames,
  };
  const writers = new Set<FrameWriter>();
  const delayWrites = createWriteDelay(deps.db, logger);
  const sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: POLICY.maxPayload,
    verifyClient: ({ req }, decide) => decide(!guard.isForeignOrigin(req), 403, FOREIGN_ORIGIN_MESSAGE),
  });

  function createListener(): Server {
    const options = { keepAlive: true, keepAliveInitialDelay: POLICY.tickIntervalMs };
    const onRequest: RequestListener = (req, res) => {
      if (strictTransportSecurity) res.setHeader("strict-transport-security", strictTransportSecurity);
      void serveHttp({ routes, guard, logger }, req, res);
    };
    const server: Server = tlsOptions
      ? createTlsServer({ ...options, ...tlsOptions, handshakeTimeout: HANDSHAKE.timeoutMs }, onRequest)
      : createServer(options, onRequest);
    return server
      .prependListener("request", (req) => delayWrites(req.socket))
      .prependListener("upgrade", (req) => delayWrites(req.socket))
      .on("error", (error) => logger.debug(`The gateway's listener failed: ${getErrorMessage(error)}`))
      .on("upgrade", (req, socket, head) =>
        sockets.handleUpgrade(req, socket, head, (ws) => {
          const writer = serveSocket(socketDeps, ws, req);
          writers.add(writer);
          ws.on("close", () => writers.delete(writer));
        }),
      );
  }

  const listeners = addresses.map((address) => ({ address, server: createListener() }));
  const stopTicking = repeat(clock, POLICY.tickIntervalMs, async () =>
    connections.broadcast("tick", { ts: clock.now() }, {}),
  );
  const servers = listeners.map(({ server }) => server);
  const stopWatching = tls && config.gateway?.reload?.mode !== "off" ? watchCertificate(tls, servers, deps) : undefined;
  let port = config.gateway?.port ?? DEFAULT_GATEWAY_PORT;
  // With port 0 the config does not have the port, so CLI commands on this state directory read it from a file.
  const portFile = port === 0 ? getGatewayFilePath(stateDir, "port") : undefined;

  async function closeServer(): Promise<void> {
    stopTicking();
    stopWatching?.();
    sockets.close();
    for (const connection of connections.list()) connections.remove(connection);
    for (const writer of writers) writer.close(CLOSE.goingAway, "gateway stopping");
    await Promise.all(servers.map(stopListening));
    if (portFile) await rm(portFile, { force: true });
  }

  try {
    for (const { server, address } of listeners) port = await startListening(server, address, port);
    if (portFile) await writePrivate(portFile, String(port));
  } catch (error) {
    await closeServer();
    throw error;
  }
  logger.info(`The gateway is listening on ${addresses.join(" and ")}, port ${port}${tls ? ", with TLS" : ""}`);
  return { port, close: closeServer };
}
