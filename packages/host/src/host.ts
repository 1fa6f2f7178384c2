import { dirname } from "node:path";
import type { Commands } from "@oc/channel";
import { assertEnforceable } from "@oc/config";
import { errorCode, getErrorMessage, KeyedQueue, resolveUserPath, systemClock } from "@oc/core";
import { createRuntime, type Runtime, type RuntimeOptions } from "@oc/runtime";
import { withRedaction } from "@oc/system";
import { createTelemetry } from "@oc/telemetry";
import { createPluginApiFactory, getDefaultAgentContext } from "./api/plugin-api.ts";
import type { LoadReport } from "./api/registrations.ts";
import { listConfigWarnings } from "./config-warnings.ts";
import { PluginError } from "./errors.ts";
import { type ChannelAccounts, createChannelAccounts } from "./lifecycle/channel-accounts.ts";
import { type CliCommands, createCliCommands } from "./lifecycle/cli-commands.ts";
import { createRestartNotifier } from "./lifecycle/restart-notifier.ts";
import { createServices } from "./lifecycle/services.ts";
import { createLoader, type LoadOptions } from "./loader/loader.ts";
import { LogFile } from "./logging/file.ts";
import { createEarlyLogger, createLogging } from "./logging/logging.ts";
import { readHostState } from "./monitoring/read-state.ts";
import { registerMonitoringRoutes } from "./monitoring/routes.ts";
import { startStatusPublisher } from "./monitoring/status-publisher.ts";
import { openStorage } from "./storage.ts";
import { unloadRevokedPlugins } from "./unload-revoked-plugins.ts";

/** The keys that are read when the gateway starts listening, and that must not wait for a restart of the host. */
const LISTENER_RESTRICTIONS = /^gateway\.(tls|roles|mode|http)(\.|$)/;

export interface HostOptions extends RuntimeOptions {
  /** Prints debug lines on the console, and makes `shouldLogVerbose()` return `true`. Default `false`. */
  verbose?: boolean;
  /** Whether the console shows the line that each turn logs. The log file has it regardless. Default `true`. */
  printsTurns?: boolean;
}

/** Loads plugins and runs their services, channels and gateway. After `close`, its methods reject with `HOST_CLOSED`. */
export interface Host extends AsyncDisposable {
  /** The services, without any plugin's restrictions. */
  runtime: Runtime;
  /** The values that plugins passed to `registerMemoryCapability`, by plugin id. */
  memory: ReadonlyMap<string, object>;
  /** The registered chat commands. */
  commands: Pick<Commands, "list" | "run">;
  /** The accounts of the registered channels. */
  channels: Pick<ChannelAccounts, "register" | "start" | "stop" | "status">;
  /** The commands that plugins have added with `registerCli`. */
  cliCommands: Pick<CliCommands, "names" | "addTo">;
  /**
   * Imports and registers the plugin at `pluginPath`, a directory or an entry file, and starts it if the host has
   * started. A failed load undoes its registrations and rejects with `PLUGIN_NOT_FOUND`, `PLUGIN_MANIFEST_INVALID`,
   * `PLUGIN_CONFIG_INVALID`, `PLUGIN_DISABLED`, `PLUGIN_DUPLICATE` or `PLUGIN_LOAD_FAILED`.
   */
  load(pluginPath: string, options?: LoadOptions): Promise<LoadReport>;
  /** Loads the plugins in `plugins.load.paths` without starting them. A failed load is logged and affects no other. */
  loadConfigured(): Promise<void>;
  /** Runs `loadConfigured`, then starts the gateway (if configured), the config watcher, services and channels. */
  start(): Promise<void>;
  /** Describes each config key and gateway registration that has no effect. A started host also logs them. */
  listConfigWarnings(): string[];
  /** Returns the gateway's port, or `undefined` before `start` and for a config without a `gateway` block. */
  gatewayPort(): number | undefined;
  /** Calls `listener` with the reason when a config change requires a restart. Returns the function that unsubscribes. */
  onRestartNeeded(listener: (reason: string) => unknown): () => void;
  /** Logs an uncaught exception or unhandled rejection, redacted, with its stack and the plugin whose code is in it. */
  logUncaughtError(error: unknown): void;
  /**
   * Stops channels and services, then closes the runtime. A step that fails skips no other; the call then rejects.
   * A caller that will start another host passes `restartExpectedMs`, which plugins receive in `gateway_stop`.
   */
  close(options?: { restartExpectedMs?: number }): Promise<void>;
}

/** Creates a host on PostgreSQL if `OC_DATABASE_URL` or `storage.url` is set, else on SQLite in the state directory. */
export async function createHost(options: HostOptions = {}): Promise<Host> {
  const { clock = systemClock } = options;
  const earlyLogger = createEarlyLogger();
  const { stateDir, config, database } = await openStorage({ ...options, logger: earlyLogger });
  const { env } = config;
  const logFile = new LogFile();
  const logging = options.logging
    ? withRedaction(options.logging, config.redactor)
    : createLogging({ ...options, stateDir, config, env, clock, logFile });
  const logger = logging.getChildLogger();
  earlyLogger.forwardTo(logger);
  const readState = async () => (closing ? undefined : readHostState(runtime, clock));
  const telemetry = createTelemetry({ config, env, readState, logger });
  const { observer = telemetry.observer } = options;
  const runtime: Runtime = createRuntime({ ...options, stateDir, config, database, logging, logger, observer });
  const accounts = createChannelAccounts(runtime, clock);
  const cliCommands = createCliCommands();
  const services = createServices(clock);
  const createPluginApi = createPluginApiFactory({ runtime, accounts, cliCommands, services, env });
  const loader = createLoader({ runtime, createPluginApi, logger, clock });

  const lifecycle = new KeyedQueue();
  let loggedWarnings = new Set<string>();
  let started = false;
  let closing: Promise<void> | undefined;
  /** Set when `start` has finished. */
  let stopStatusPublisher: (() => Promise<void>) | undefined;
  const getPhase = () => (closing ? "stopping" : stopStatusPublisher ? "running" : "starting");
  registerMonitoringRoutes({ runtime, telemetry, getPhase, logger });
  await telemetry.configure();

  /** Serializes loading, starting and closing, in call order. */
  function runExclusive<T>(operation: () => Promise<T>): Promise<T> {
    return closing
      ? Promise.reject(new PluginError("HOST_CLOSED", "The host is closed"))
      : lifecycle.run("host", operation);
  }

  const getHookContext = () => ({ ...getDefaultAgentContext(runtime), port: runtime.gateway.port() });

  async function loadConfigured(): Promise<void> {
    for (const path of config.current().plugins?.load?.paths ?? []) {
      try {
        await loader.load(resolveUserPath(path, env, dirname(config.path)), {});
      } catch (error) {
        logger[errorCode(error) === "PLUGIN_DISABLED" ? "debug" : "error"](getErrorMessage(error));
      }
    }
  }

  /** Logs each warning once, for as long as it applies. */
  function logConfigWarnings(): void {
    const warnings = new Set(listConfigWarnings(runtime, loader.list()));
    for (const warning of warnings.difference(loggedWarnings)) logger.warn(warning);
    loggedWarnings = warnings;
  }

  /** If the gateway cannot start with the new restrictions, it remains closed and the error is logged. */
  async function restartGateway(): Promise<void> {
    await runtime.gateway.close();
    if (config.current().gateway) await runtime.gateway.start();
  }

  config.onChange(async ({ changedPaths }) => {
    if (closing) return;
    if (started) logConfigWarnings();
    await runExclusive(async () => {
      await unloadRevokedPlugins({ runtime, loader, accounts, services, logger });
      if (started && changedPaths.some((path) => LISTENER_RESTRICTIONS.test(path))) await restartGateway();
      if (changedPaths.some((path) => path.startsWith("diagnostics"))) await telemetry.configure();
    });
  });

  async function startAll(): Promise<void> {
    logConfigWarnings();
    await services.start();
    // Interrupted turns resume before the accounts deliver the messages that were queued behind them.
    await runtime.channels.recover();
    await accounts.start();
  }

  async function closeAll(restartExpectedMs: number | undefined): Promise<void> {
    // Disposed of in reverse order.
    await using stack = new AsyncDisposableStack();
    stack.defer(logFile.close);
    stack.defer(loader.unloadAll);
    stack.defer(telemetry.close);
    stack.use(runtime);
    stack.defer(() => stopStatusPublisher?.());
    stack.defer(loader.disposeAll);
    stack.defer(services.stop);
    stack.defer(async () => {
      // Turns are interrupted first, so that a stopping account's abort signal is not taken for a cancellation.
      const interrupting = Promise.try(() => runtime.channels.close());
      const stopping = accounts.stop();
      await Promise.all([interrupting, stopping]).finally(() => Promise.allSettled([interrupting, stopping]));
    });
    // Before the channels stop, so that a run can finish its delivery.
    stack.defer(runtime.cron.close);
    const event = { reason: "host closing", ...(restartExpectedMs !== undefined && { restartExpectedMs }) };
    if (started) await runtime.agent.hooks.run("gateway_stop", event, getHookContext());
  }

  function close(closeOptions?: { restartExpectedMs?: number }): Promise<void> {
    closing ??= runExclusive(() => closeAll(closeOptions?.restartExpectedMs));
    return closing;
  }

  return {
    runtime,
    memory: runtime.agent.memory.capabilities,
    commands: runtime.channels.commands,
    channels: accounts,
    cliCommands,
    loadConfigured: () => runExclusive(loadConfigured),
    logUncaughtError(error) {
      const detail = (Error.isError(error) && error.stack) || getErrorMessage(error);
      const pluginId = loader.findPluginInStack(detail);
      logger.error(`Uncaught error${pluginId ? ` in the plugin ${pluginId}` : ""}: ${detail}`, { pluginId });
    },
    listConfigWarnings: () => listConfigWarnings(runtime, loader.list()),
    gatewayPort: runtime.gateway.port,
    onRestartNeeded: createRestartNotifier(config, logger),

    load: (pluginPath, loadOptions = {}) =>
      runExclusive(async () => {
        const report = await loader.load(resolveUserPath(pluginPath, env), loadOptions);
        if (started) await startAll();
        return report;
      }),

    start: () =>
      runExclusive(async () => {
        assertEnforceable(config.current(), "host");
        await loadConfigured();
        // The gateway starts first, so that services can call it from their `start`.
        if (config.current().gateway) await runtime.gateway.start();
        const isFirstStart = !started;
        started = true;
        config.watch();
        runtime.retention.start();
        runtime.agent.heartbeats.start();
        await startAll();
        // After the channels, so that an overdue job can deliver its reply.
        runtime.cron.start();
        stopStatusPublisher ??= startStatusPublisher({ runtime, accounts, logger });
        if (isFirstStart)
          await runtime.agent.hooks.run("gateway_start", { port: runtime.gateway.port() }, getHookContext());
      }),

    close,
    [Symbol.asyncDispose]: close,
  };
}
