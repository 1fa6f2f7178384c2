import { PrometheusExporter, PrometheusSerializer } from "@opentelemetry/exporter-prometheus";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import type { ExportSettings } from "../settings.ts";
import { createResource } from "./exporters.ts";

/** Creates a provider without a server, and the function that renders its metrics in Prometheus's text format. */
export function createPrometheusProvider(settings: Pick<ExportSettings, "otel" | "env">): {
  provider: MeterProvider;
  renderMetrics(): Promise<string>;
} {
  const reader = new PrometheusExporter({ preventServerStart: true });
  const serializer = new PrometheusSerializer();
  return {
    provider: new MeterProvider({ resource: createResource(settings), readers: [reader] }),
    renderMetrics: async () => serializer.serialize((await reader.collect()).resourceMetrics),
  };
}
