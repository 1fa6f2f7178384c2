import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { AgentEvent } from "@oc/agent";
import { createConfig, type SourceConfig } from "@oc/config";
import { createManualClock, type Logger, type ManualClock, OcError } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createHost, type Host, type HostOptions, type LoadOptions, type LoadReport } from "@oc/host";
import { createTransports } from "@oc/providers";
import { createLogger, loggingOver } from "@oc/system";
import { createScriptedApprovals, type ScriptedApprovals } from "./approvals.ts";
import { createTestChannel, type TestChannel } from "./channel.ts";
import { withScheduledJobs } from "./clock.ts";
import { type ScriptedMcpServers, startMcpServers } from "./mcp.ts";
import { createScriptedModel, type ScriptedModel, withScriptedModel } from "./model.ts";

export interface TestHostOptions extends Pick<HostOptions, "adapters" | "fetch"> {
  /** Plugin directories or entry files, loaded before the host starts. */
  plugins?: (string | URL)[];
  /** The content of the config file. */
  config?: SourceConfig;
  /** The text of each skill's `SKILL.md`, by directory name. */
  skills?: Record<string, string>;
  /** MCP servers that run in this process, added to the config's `mcp.servers`. */
  mcpServers?: ScriptedMcpServers;
  /** Extends the host's environment, which otherwise has only `PATH`, and the state directory as `HOME`. */
  env?: HostOptions["env"];
}

export interface TestHost extends AsyncDisposable {
  /** The current host. `restart` replaces it. */
  readonly host: Host;
  /** Starts at 2030-01-01 UTC, and changes only through `advance`, which also runs the jobs that become due. */
  readonly clock: ManualClock;
  readonly model: ScriptedModel;
  readonly channel: TestChannel;
  readonly approvals: ScriptedApprovals;
  /** Every agent event so far, including those that plugins emit, oldest first. */
  readonly events: readonly AgentEvent[];
  /** Calls a gateway method in process, by default as an admin. It needs no `gateway` block in the config. */
  callGateway: Host["runtime"]["gateway"]["call"];
  /** What the host and its plugins have logged. Nothing is printed. */
  readonly logs: readonly { level: keyof Logger; message: string }[];
  /** Loads and starts one more plugin. */
  load(plugin: string | URL, options?: LoadOptions): Promise<LoadReport>;
  /** Closes the host and starts another on the same data, with fresh instances of the same plugins. */
  restart(): Promise<void>;
  /** Closes the host and deletes its data. */
  close(): Promise<void>;
}

const toPath = (plugin: string | URL): string => (plugin instanceof URL ? fileURLToPath(plugin) : resolve(plugin));

/** Starts a real host on its own in-memory database and temporary state directory. Rejects if a plugin fails to load. */
export async function createTestHost(options: TestHostOptions = {}): Promise<TestHost> {
  const stateDir = mkdtempSync(join(tmpdir(), "oc-test-"));
  const configPath = join(stateDir, "openclaw.json");
  const env = { PATH: process.env.PATH, HOME: stateDir, ...options.env };
  const database = openSqlite(":memory:");
  const clock = createManualClock();
  const logs: TestHost["logs"][number][] = [];
  const logger = createLogger((level, message) => logs.push({ level, message }));
  const plugins = new Map<string, LoadOptions | undefined>(
    options.plugins?.map((plugin) => [toPath(plugin), undefined]),
  );
  const { model, transport } = createScriptedModel();
  const { channel, plugin: channelPlugin } = createTestChannel(() => getHost().runtime.forPlugin({ id: "test" }));
  const { approvals, route: approvalRoute } = createScriptedApprovals(() => getHost().runtime.agent.approvals);
  const events: AgentEvent[] = [];
  // Every wire format uses the scripted transport, so models that the config names are scripted too.
  const transports = Object.fromEntries(Object.keys(createTransports({})).map((api) => [api, transport]));
  const mcpStack = new AsyncDisposableStack();
  let host: Host | undefined;

  function getHost(): Host {
    if (!host) throw new OcError("HOST_CLOSED", "The test host is closed");
    return host;
  }

  async function startHost(): Promise<void> {
    host = await createHost({
      stateDir,
      // The database stays open across restarts.
      database: { ...database, close: async () => {} },
      clock,
      env,
      // Polling the config file would fire two million timers when the clock advances by a week.
      config: {
        ...createConfig({ path: configPath, envFiles: [join(stateDir, ".env")], env, clock, logger }),
        watch() {},
      },
      fetch: options.fetch,
      logging: loggingOver(logger),
      adapters: {
        ...options.adapters,
        transports: { ...transports, ...options.adapters?.transports },
      },
    });
    host.runtime.agent.approvals.addRoute(approvalRoute);
    host.runtime.agent.onAgentEvent((event) => events.push(event));
    host.channels.register(channelPlugin, logger);
    for (const [path, loadOptions] of plugins) await host.load(path, loadOptions);
    await host.start();
  }

  async function close(): Promise<void> {
    // Disposed of in reverse order.
    await using stack = new AsyncDisposableStack();
    stack.defer(() => rmSync(stateDir, { recursive: true, force: true }));
    stack.defer(() => database.close());
    stack.use(mcpStack);
    stack.defer(() => {
      host = undefined;
    });
    await host?.close();
  }

  try {
    for (const [name, text] of Object.entries(options.skills ?? {})) {
      mkdirSync(join(stateDir, "skills", name), { recursive: true });
      writeFileSync(join(stateDir, "skills", name, "SKILL.md"), text);
    }
    const config = withScriptedModel(options.config ?? {});
    const mcp = options.mcpServers && mcpStack.use(await startMcpServers(options.mcpServers));
    writeFileSync(configPath, JSON.stringify(mcp?.addToConfig(config) ?? config));
    await startHost();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    get host() {
      return getHost();
    },
    clock: withScheduledJobs(clock, () => host?.runtime.cron.scheduler),
    model,
    channel,
    approvals,
    events,
    callGateway: async (method, params, callOptions) => getHost().runtime.gateway.call(method, params, callOptions),
    logs,
    async load(plugin, loadOptions) {
      const report = await getHost().load(toPath(plugin), loadOptions);
      plugins.set(toPath(plugin), loadOptions);
      return report;
    },
    async restart() {
      await getHost().close({ restartExpectedMs: 0 });
      await startHost();
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
