import { omitUndefined } from "@oc/core";
import type { Attributes, Histogram, Meter } from "@opentelemetry/api";
import { countInputTokens } from "./conventions.ts";
import type { Kind, Operation } from "./operation.ts";

/** Records an operation that has ended. */
export type RecordMetrics = (operation: Operation, dimensions: Attributes) => void;

const createBuckets = (first: number, factor: number): number[] =>
  Array.from({ length: 14 }, (_, index) => first * factor ** index);

export function createMetricRecorder(meter: Meter): RecordMetrics {
  const createDuration = (name: string, description: string): Histogram =>
    meter.createHistogram(name, {
      description,
      unit: "s",
      advice: { explicitBucketBoundaries: createBuckets(0.01, 2) },
    });
  const durations: Partial<Record<Kind, Histogram>> = {
    modelCall: createDuration("gen_ai.client.operation.duration", "Duration of a model request"),
    turn: createDuration("gen_ai.invoke_agent.duration", "Duration of a turn"),
    toolCall: createDuration("gen_ai.execute_tool.duration", "Duration of a tool call"),
    delivery: createDuration("oc.delivery.duration", "Duration of a request to a channel's platform"),
    job: createDuration("oc.scheduler.run.duration", "Duration of a scheduled job's run"),
  };
  const schedulerLag = createDuration("oc.scheduler.lag", "Delay from a job's due time to its start");
  const tokens = meter.createHistogram("gen_ai.client.token.usage", {
    description: "Tokens of a model request",
    unit: "{token}",
    advice: { explicitBucketBoundaries: createBuckets(1, 4) },
  });
  const cost = meter.createCounter("oc.model.cost", { description: "Cost of model requests", unit: "{USD}" });
  const retries = meter.createCounter("oc.ingress.retries", {
    description: "Attempts of ingress events after the first",
  });

  return ({ kind, input, output, errorType, durationSeconds = 0 }, dimensions) => {
    const duration = durations[kind];
    if (kind === "dispatch" && input.attemptCount > 0) retries.add(1, dimensions);
    if (!duration) return;
    const attributes = omitUndefined(dimensions);
    duration.record(durationSeconds, errorType ? { ...attributes, "error.type": errorType } : attributes);
    if (kind === "job" && input.lagMs !== undefined) schedulerLag.record(input.lagMs / 1000);
    // A vendor that reports no usage has the total 0.
    if (kind !== "modelCall" || !output?.usage.total) return;
    tokens.record(countInputTokens(output.usage), { ...attributes, "gen_ai.token.type": "input" });
    tokens.record(output.usage.output, { ...attributes, "gen_ai.token.type": "output" });
    if (output.costUsd) cost.add(output.costUsd, attributes);
  };
}
