import { getOwnProperty, type Logger, trimToUndefined } from "@oc/core";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  type Sampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import { createSettingsError, type ExportSettings, readPositiveNumber } from "../settings.ts";
import { createResource, getExporterOptions, logExportFailures } from "./exporters.ts";

function createSampler({ otel, env }: ExportSettings): Sampler {
  const name =
    otel.sampleRate === undefined
      ? (trimToUndefined(env.OTEL_TRACES_SAMPLER) ?? "parentbased_always_on")
      : "parentbased_traceidratio";
  const rootName = name.replace(/^parentbased_/, "");
  const traceidratio = otel.sampleRate ?? Number(trimToUndefined(env.OTEL_TRACES_SAMPLER_ARG) ?? 1);
  const ratio = getOwnProperty({ always_on: 1, always_off: 0, traceidratio }, rootName);
  if (ratio === undefined) throw createSettingsError(`OTEL_TRACES_SAMPLER is ${name}, which is not supported`);
  if (!(ratio >= 0 && ratio <= 1)) throw createSettingsError("OTEL_TRACES_SAMPLER_ARG must be a number from 0 to 1");
  const root = new TraceIdRatioBasedSampler(ratio);
  return rootName === name ? root : new ParentBasedSampler({ root });
}

export async function createTracerProvider(settings: ExportSettings, logger: Logger): Promise<TracerProvider> {
  const { env, isJson } = settings;
  const sampler = createSampler(settings);
  const { OTLPTraceExporter } = await (isJson
    ? import("@opentelemetry/exporter-trace-otlp-http")
    : import("@opentelemetry/exporter-trace-otlp-proto"));
  const exporter = new OTLPTraceExporter(getExporterOptions(settings, "traces"));
  logExportFailures(exporter, settings, "traces", logger);
  const processor = new BatchSpanProcessor({
    exporter,
    scheduledDelayMillis: readPositiveNumber(env, "OTEL_BSP_SCHEDULE_DELAY"),
    exportTimeoutMillis: readPositiveNumber(env, "OTEL_BSP_EXPORT_TIMEOUT"),
    maxQueueSize: readPositiveNumber(env, "OTEL_BSP_MAX_QUEUE_SIZE"),
    maxExportBatchSize: readPositiveNumber(env, "OTEL_BSP_MAX_EXPORT_BATCH_SIZE"),
  });
  return new TracerProvider({ resource: createResource(settings), sampler, spanProcessors: [processor] });
}
