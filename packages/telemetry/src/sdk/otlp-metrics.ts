import type { Logger } from "@oc/core";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { type ExportSettings, readPositiveNumber } from "../settings.ts";
import { createResource, getExporterOptions, logExportFailures } from "./exporters.ts";

export async function createMeterProvider(settings: ExportSettings, logger: Logger): Promise<MeterProvider> {
  const { otel, env, isJson } = settings;
  const { OTLPMetricExporter } = await (isJson
    ? import("@opentelemetry/exporter-metrics-otlp-http")
    : import("@opentelemetry/exporter-metrics-otlp-proto"));
  const exporter = new OTLPMetricExporter(getExporterOptions(settings, "metrics"));
  logExportFailures(exporter, settings, "metrics", logger);
  const exportIntervalMillis = Math.max(
    1000,
    otel.flushIntervalMs ?? readPositiveNumber(env, "OTEL_METRIC_EXPORT_INTERVAL") ?? 60_000,
  );
  const exportTimeoutMillis = Math.min(
    exportIntervalMillis,
    readPositiveNumber(env, "OTEL_METRIC_EXPORT_TIMEOUT") ?? 30_000,
  );
  const reader = new PeriodicExportingMetricReader({ exporter, exportIntervalMillis, exportTimeoutMillis });
  return new MeterProvider({ resource: createResource(settings), readers: [reader] });
}
