import type { IncomingMessage, ServerResponse } from "node:http";
import { getErrorMessage, type Logger } from "@oc/core";
import { FOREIGN_ORIGIN_MESSAGE, type Guard, getPeer } from "../auth/guard.ts";
import { POLICY } from "../protocol.ts";
import type { HttpRoutes } from "./routes.ts";

interface HttpDeps {
  routes: HttpRoutes;
  guard: Guard;
  logger: Logger;
}

function sendHttpError(
  res: ServerResponse,
  status: number,
  message: string,
  headers: Record<string, string> = {},
): void {
  res.writeHead(status, { "content-type": "text/plain; charset=utf-8", ...headers }).end(`${message}\n`);
}

/** Returns `true` if `req` has the shared secret. Otherwise it sends 401 or 429. */
function authenticateRequest(guard: Guard, req: IncomingMessage, res: ServerResponse): boolean {
  const peer = getPeer(req);
  const bearerToken = /^Bearer +(.+)$/i.exec(req.headers.authorization ?? "")?.[1];
  const lockoutMs = guard.getLockoutMs(peer);
  if (lockoutMs) {
    sendHttpError(res, 429, "Too many failed logins", { "retry-after": String(Math.ceil(lockoutMs / 1000)) });
    return false;
  }
  if (guard.isSecret(bearerToken)) return true;
  if (bearerToken) guard.recordFailure(peer);
  sendHttpError(res, 401, "Send the gateway's secret as a bearer token", { "www-authenticate": "Bearer" });
  return false;
}

/** Limits a chunked body as it arrives. A `data` listener would start the stream before a handler reads it. */
function limitBodySize(req: IncomingMessage, res: ServerResponse): void {
  const push = req.push.bind(req);
  let size = 0;
  req.push = (chunk: Buffer | null) => {
    size += chunk?.length ?? 0;
    if (size <= POLICY.maxPayload) return push(chunk);
    // Written to the socket: the handler still owns `res`, and would throw if its headers were already sent.
    if (!res.headersSent && !req.destroyed)
      req.socket.write("HTTP/1.1 413 Payload Too Large\r\nconnection: close\r\n\r\n");
    req.destroy();
    return false;
  };
}

/** Passes a request to the matching routes, then to the fallback handlers. It never rejects. */
export async function serveHttp(
  { routes, guard, logger }: HttpDeps,
  req: IncomingMessage,
  res: ServerResponse,
): Promise<void> {
  if (guard.isForeignOrigin(req)) return sendHttpError(res, 403, FOREIGN_ORIGIN_MESSAGE);
  if (Number(req.headers["content-length"]) > POLICY.maxPayload) {
    return sendHttpError(res, 413, "The body is over 25 MiB", { connection: "close" });
  }
  if (req.headers["transfer-encoding"]) limitBodySize(req, res);
  let activePluginId: string | undefined;
  try {
    for (const { pluginId, auth, handler } of routes.findRoutes(req.url ?? "/")) {
      activePluginId = pluginId;
      if (auth === "gateway" && !authenticateRequest(guard, req, res)) return;
      if ((await handler(req, res)) !== false || res.headersSent) return;
    }
    for (const { pluginId, handler } of routes.listHandlers()) {
      activePluginId = pluginId;
      if ((await handler(req, res)) || res.headersSent) return;
    }
    sendHttpError(res, 404, "Not found");
  } catch (error) {
    logger.error(`An HTTP handler of the plugin ${activePluginId} failed: ${getErrorMessage(error)}`);
    if (!res.headersSent) sendHttpError(res, 500, "Internal server error");
    else if (!res.writableEnded) res.destroy();
  }
}
