import type { ServerResponse } from "node:http";
import { getErrorMessage, type Logger, systemClock, withTimeout } from "@oc/core";
import { checkConnection } from "@oc/db";
import type { Runtime } from "@oc/runtime";
import type { Telemetry } from "@oc/telemetry";

const DATABASE_TIMEOUT_MS = 2000;

export type HostPhase = "starting" | "running" | "stopping";

interface MonitoringRouteDeps {
  runtime: Pick<Runtime, "gateway" | "database">;
  telemetry: Pick<Telemetry, "renderMetrics">;
  getPhase(): HostPhase;
  logger: Logger;
}

function sendText(res: ServerResponse, statusCode: number, contentType: string, body: string): void {
  res.writeHead(statusCode, { "content-type": contentType, "cache-control": "no-store" }).end(body);
}

/** The probes need no token, so they reveal only `status`. */
function sendProbeResult(res: ServerResponse, status: string): void {
  const ok = status === "live" || status === "ready";
  sendText(res, ok ? 200 : 503, "application/json", JSON.stringify({ ok, status }));
}

/** Serves `/healthz`, `/readyz` and `/metrics` on the gateway. */
export function registerMonitoringRoutes({ runtime, telemetry, getPhase, logger }: MonitoringRouteDeps): void {
  const { registerHostRoute } = runtime.gateway;
  /** Shared by concurrent probes, so that they cannot exhaust the connection pool. */
  let connectionCheck: Promise<unknown> | undefined;
  let wasAvailable = true;

  async function getReadiness(): Promise<string> {
    if (getPhase() !== "running") return getPhase();
    connectionCheck ??= runtime.database.run(checkConnection()).finally(() => {
      connectionCheck = undefined;
    });
    try {
      await withTimeout(systemClock, DATABASE_TIMEOUT_MS, connectionCheck);
      wasAvailable = true;
      return "ready";
    } catch (error) {
      if (wasAvailable) logger.warn(`The readiness check of the database failed: ${getErrorMessage(error)}`);
      wasAvailable = false;
      return "database-unavailable";
    }
  }

  registerHostRoute({ path: "/healthz", auth: "plugin", handler: (_req, res) => sendProbeResult(res, "live") });
  registerHostRoute({
    path: "/readyz",
    auth: "plugin",
    handler: async (_req, res) => sendProbeResult(res, await getReadiness()),
  });
  registerHostRoute({
    path: "/metrics",
    auth: "gateway",
    handler: async (_req, res) =>
      sendText(res, 200, "text/plain; version=0.0.4; charset=utf-8", await telemetry.renderMetrics()),
  });
}
