import type { Config } from "@oc/config";
import {
  type Env,
  getErrorMessage,
  KeyedQueue,
  type Logger,
  lazy,
  type Observer,
  silentLogger,
  systemClock,
  withTimeout,
} from "@oc/core";
import type { MeterProvider } from "@opentelemetry/api";
import manifest from "../package.json" with { type: "json" };
import type { HostState } from "./gauges.ts";
import { createObserver, type Recorders } from "./observer.ts";
import { resolveDestination, type Signal } from "./settings.ts";

const SHUTDOWN_TIMEOUT_MS = 5000;
/** A database that hangs must not block the other metrics. */
const READ_STATE_TIMEOUT_MS = 2000;

export interface TelemetryDeps {
  /** Supplies `diagnostics.otel`. */
  config?: { current(): Config };
  /** Supplies the `OTEL_*` variables. Default `process.env`. */
  env?: Env;
  /** Supplies the gauges of queues and turns. */
  readState?(): Promise<HostState | undefined>;
  logger?: Logger;
}

export interface Telemetry {
  /** Pass it to `createRuntime`. It records nothing until `configure` finds a destination or `renderMetrics` is called. */
  observer: Observer;
  /** Applies the current settings, after flushing the previous exporters. An invalid setting is logged and disables its signal. */
  configure(): Promise<void>;
  /** Returns the metrics in Prometheus's text format. Their recording starts at the first call. */
  renderMetrics(): Promise<string>;
  /** Flushes the exporters, for up to 5 s. It does not shut down a global provider. */
  close(): Promise<void>;
}

/** Creates the telemetry service. It imports OpenTelemetry only when a signal has a destination. */
export function createTelemetry(deps: TelemetryDeps = {}): Telemetry {
  const { env = process.env, logger = silentLogger } = deps;
  const getConfig = (): Config => deps.config?.current() ?? {};
  const recorders: Recorders = { meters: new Set() };
  const lifecycle = new KeyedQueue();
  const scraping = new AsyncDisposableStack();
  let exports: AsyncDisposableStack[] = [];

  async function readState(): Promise<HostState | undefined> {
    try {
      return await withTimeout(systemClock, READ_STATE_TIMEOUT_MS, Promise.resolve(deps.readState?.()));
    } catch (error) {
      logger.warn(`Cannot read the metrics of the queues: ${getErrorMessage(error)}`);
      return undefined;
    }
  }

  /** A provider of our own collects the gauges once more when it shuts down, so they are removed afterwards. */
  async function addMeter(
    stack: AsyncDisposableStack,
    provider: MeterProvider,
    shutDown?: () => Promise<void>,
  ): Promise<void> {
    const [{ createMetricRecorder }, { addGauges }] = await Promise.all([
      import("./metrics.ts"),
      import("./gauges.ts"),
    ]);
    const meter = provider.getMeter(manifest.name, manifest.version);
    const recordMetrics = createMetricRecorder(meter);
    recorders.meters.add(recordMetrics);
    stack.defer(addGauges(meter, readState));
    stack.defer(() => {
      recorders.meters.delete(recordMetrics);
      return shutDown?.();
    });
  }

  async function startExport(signal: Signal, stack: AsyncDisposableStack): Promise<void> {
    const destination = resolveDestination(getConfig(), env, signal);
    if (!destination) return;
    if (signal === "metrics") {
      if (destination === "global") return addMeter(stack, (await import("@opentelemetry/api")).metrics);
      const provider = await (await import("./sdk/otlp-metrics.ts")).createMeterProvider(destination, logger);
      return addMeter(stack, provider, () => provider.shutdown());
    }
    const provider =
      destination === "global"
        ? undefined
        : await (await import("./sdk/otlp-traces.ts")).createTracerProvider(destination, logger);
    recorders.tracing = (await import("./tracing.ts")).createTracing(provider);
    stack.defer(() => {
      recorders.tracing = undefined;
      return provider?.shutdown();
    });
  }

  async function stopExports(): Promise<void> {
    // The exporter has logged its own failure.
    const stopping = Promise.allSettled(exports.map((stack) => stack.disposeAsync()));
    exports = [];
    const createTimeoutError = (): Error =>
      new Error(`The collector did not accept the export within ${SHUTDOWN_TIMEOUT_MS} ms`);
    await withTimeout(systemClock, SHUTDOWN_TIMEOUT_MS, stopping, createTimeoutError).catch((error: unknown) =>
      logger.warn(`Cannot flush telemetry: ${getErrorMessage(error)}`),
    );
  }

  const startScraping = lazy(async () => {
    const { createPrometheusProvider } = await import("./sdk/prometheus.ts");
    const { provider, renderMetrics } = createPrometheusProvider({ otel: getConfig().diagnostics?.otel ?? {}, env });
    await addMeter(scraping, provider, () => provider.shutdown());
    return renderMetrics;
  });

  return {
    observer: createObserver(recorders),
    configure: () =>
      lifecycle.run("exports", async () => {
        await stopExports();
        for (const signal of ["traces", "metrics"] as const) {
          const stack = new AsyncDisposableStack();
          exports.push(stack);
          await startExport(signal, stack).catch((error: unknown) =>
            logger.error(`The export of ${signal} is disabled: ${getErrorMessage(error)}`),
          );
        }
      }),
    renderMetrics: async () => (await lifecycle.run("exports", startScraping))(),
    close: () => lifecycle.run("exports", () => stopExports().then(() => scraping.disposeAsync())),
  };
}
