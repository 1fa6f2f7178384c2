import * as v from "valibot";
import { defineSection, positiveNumber } from "./common.ts";

export const diagnostics = defineSection({
  enabled: v.boolean(),
  otel: defineSection({
    enabled: v.boolean(),
    endpoint: v.string(),
    tracesEndpoint: v.string(),
    metricsEndpoint: v.string(),
    protocol: v.string(),
    serviceName: v.string(),
    headers: v.record(v.string(), v.string()),
    traces: v.boolean(),
    metrics: v.boolean(),
    sampleRate: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
    flushIntervalMs: positiveNumber,
  }),
});
