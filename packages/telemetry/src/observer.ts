import { errorCode, isRecord, type Observer } from "@oc/core";
import { describeStart } from "./conventions.ts";
import type { RecordMetrics } from "./metrics.ts";
import type { Operation } from "./operation.ts";
import type { Tracing } from "./tracing.ts";

/** The current destinations of operations. They change when the config does, and at the first scrape. */
export interface Recorders {
  tracing?: Tracing;
  readonly meters: Set<RecordMetrics>;
}

const ERROR_TYPE = /^\w{1,64}$/;

/** Returns a model failure's reason, else the error's code or name. */
function getErrorType(error: unknown): string {
  const { name, reason } =
    isRecord(error) || Error.isError(error) ? (error as { name?: unknown; reason?: unknown }) : {};
  const candidates = [name === "FailoverError" && reason, errorCode(error), name];
  return candidates.find((type): type is string => typeof type === "string" && ERROR_TYPE.test(type)) ?? "_OTHER";
}

/** Returns the error type of an operation that reports its failure in its result. */
function getOutputErrorType({ kind, output }: Operation): string | undefined {
  if (kind === "turn") return output?.stopReason === "timeout" ? "timeout" : undefined;
  return output && "isError" in output && output.isError ? "_OTHER" : undefined;
}

export function createObserver(recorders: Recorders): Observer {
  return {
    getTraceParent: () => recorders.tracing?.getTraceParent(),

    observe(kind, input, work, describeResult) {
      const { tracing, meters } = recorders;
      if (!tracing && meters.size === 0) return work();
      const operation = { kind, input } as Operation;
      const description = describeStart(operation);
      const span = tracing?.startSpan(description);
      const startedAt = performance.now();

      function endOperation(errorType: string | undefined): void {
        operation.errorType = errorType;
        operation.durationSeconds = (performance.now() - startedAt) / 1000;
        span?.end(operation);
        for (const recordMetrics of meters) recordMetrics(operation, description.dimensions);
      }
      function onResult(result: unknown): void {
        Object.assign(operation, { output: describeResult?.(result as never) });
        endOperation(getOutputErrorType(operation));
      }
      const onError = (error: unknown): void => endOperation(getErrorType(error));

      try {
        const result = span ? span.run(work) : work();
        if (result instanceof Promise) result.then(onResult, onError);
        else onResult(result);
        return result;
      } catch (error) {
        onError(error);
        throw error;
      }
    },
  };
}
