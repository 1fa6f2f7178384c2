import { hostname } from "node:os";
import { getErrorMessage, type Logger, redactSecrets, trimToUndefined } from "@oc/core";
import { type ExportResult, ExportResultCode, parseKeyPairsIntoRecord } from "@opentelemetry/core";
import { defaultResource, type Resource, resourceFromAttributes } from "@opentelemetry/resources";
import type { ExportSettings, Signal } from "../settings.ts";

/** Distinguishes the series of hosts that share a service name. */
const INSTANCE_ID = crypto.randomUUID();

const MIN_SECRET_LENGTH = 6;

interface Exporter<Items> {
  export(items: Items, onResult: (result: ExportResult) => void): void;
}

export function createResource({ otel, env }: Pick<ExportSettings, "otel" | "env">): Resource {
  const attributes = parseKeyPairsIntoRecord(env.OTEL_RESOURCE_ATTRIBUTES);
  return defaultResource().merge(
    resourceFromAttributes({
      "service.instance.id": INSTANCE_ID,
      "host.name": hostname(),
      ...attributes,
      "service.name": otel.serviceName ?? trimToUndefined(env.OTEL_SERVICE_NAME) ?? attributes["service.name"] ?? "oc",
    }),
  );
}

/** The exporters read their timeout, compression and certificates from `process.env` themselves. */
export function getExporterOptions(
  { url, otel, env }: ExportSettings,
  signal: Signal,
): { url: string; headers: Record<string, string> } {
  const readHeaders = (infix: string) => parseKeyPairsIntoRecord(env[`OTEL_EXPORTER_OTLP_${infix}HEADERS`]);
  return { url, headers: { ...readHeaders(""), ...readHeaders(`${signal.toUpperCase()}_`), ...otel.headers } };
}

/** The error for an HTTP failure has the status text as its message, which may be empty, and the status code as `code`. */
function describeFailure(error: (Error & { code?: unknown }) | undefined): string {
  return typeof error?.code === "number" ? `HTTP ${error.code} ${error.message}`.trim() : getErrorMessage(error);
}

/** Makes `exporter` log the first of consecutive failures. The SDK reports them only to its global logger. */
export function logExportFailures<Items>(
  exporter: Exporter<Items>,
  settings: ExportSettings,
  signal: Signal,
  logger: Logger,
): void {
  // A collector's error response may quote a header, with or without its scheme.
  const secrets = Object.values(getExporterOptions(settings, signal).headers)
    .flatMap((value) => [value, value.split(" ").at(-1) ?? ""])
    .filter(({ length }) => length >= MIN_SECRET_LENGTH);
  const exportItems = exporter.export.bind(exporter);
  let isFailing = false;
  exporter.export = (items, onResult) =>
    exportItems(items, (result) => {
      const hasFailed = result.code !== ExportResultCode.SUCCESS;
      if (hasFailed && !isFailing)
        logger.warn(`Cannot export ${signal}: ${redactSecrets(describeFailure(result.error), secrets)}`);
      isFailing = hasFailed;
      onResult(result);
    });
}
