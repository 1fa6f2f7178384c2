import {
  context,
  isSpanContextValid,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  type TracerProvider,
  trace,
} from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { parseTraceParent } from "@opentelemetry/core";
import manifest from "../package.json" with { type: "json" };
import { describeOutput, type SpanDescription } from "./conventions.ts";
import type { Operation } from "./operation.ts";
import { hasGlobalProvider } from "./settings.ts";

interface OpenSpan {
  /** Calls `work` with this span as the active one. */
  run<Result>(work: () => Result): Result;
  end(operation: Operation): void;
}

export interface Tracing {
  startSpan(description: SpanDescription): OpenSpan;
  getTraceParent(): string | undefined;
}

/** Records spans with `provider`, by default the global one. It registers nothing globally, so hosts can share a process. */
export function createTracing(provider?: TracerProvider): Tracing {
  const tracer = (provider ?? trace).getTracer(manifest.name, manifest.version);
  const contexts = !provider && hasGlobalProvider("context") ? context : new AsyncLocalStorageContextManager();

  function resolveParent({ traceParent, isDetached }: SpanDescription) {
    const remoteParent = traceParent && parseTraceParent(traceParent);
    if (remoteParent) return trace.setSpanContext(ROOT_CONTEXT, { ...remoteParent, isRemote: true });
    return isDetached ? ROOT_CONTEXT : contexts.active();
  }

  return {
    startSpan(description) {
      const { name, kind = "INTERNAL", dimensions, details } = description;
      const parent = resolveParent(description);
      const span = tracer.startSpan(name, { kind: SpanKind[kind], attributes: { ...dimensions, ...details } }, parent);
      return {
        run: (work) => contexts.with(trace.setSpan(parent, span), work),
        end(operation) {
          if (operation.errorType)
            span.setAttribute("error.type", operation.errorType).setStatus({ code: SpanStatusCode.ERROR });
          span.setAttributes(describeOutput(operation)).end();
        },
      };
    },
    getTraceParent() {
      const current = trace.getSpanContext(contexts.active());
      if (!current || !isSpanContextValid(current)) return undefined;
      return `00-${current.traceId}-${current.spanId}-${current.traceFlags.toString(16).padStart(2, "0")}`;
    },
  };
}
