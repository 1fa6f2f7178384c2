import type { ConfigService } from "@oc/config";
import {
  type Clock,
  type Env,
  KeyedQueue,
  type Logger,
  type PluginScope,
  Redactor,
  silentLogger,
  systemClock,
} from "@oc/core";
import type { Database } from "@oc/db";
import * as v from "valibot";
import manifest from "../package.json" with { type: "json" };
import { createApprovalMethods, relayApprovals } from "./chat/approval-methods.ts";
import { relayAgentEvents } from "./chat/relay.ts";
import { createRunMethods } from "./chat/run-methods.ts";
import { createSessionMethods } from "./chat/session-methods.ts";
import { type ChatServices, createSessionTargets } from "./chat/session-targets.ts";
import type { NodeHostOptions } from "./client/node-host.ts";
import { type Connections, createConnections } from "./connections.ts";
import { createDispatcher, type Dispatcher, defineMethod, type Method } from "./dispatcher.ts";
import { createClosedError } from "./duplex/endpoint.ts";
import { createHttpRoutes, type HttpRoutes } from "./http/routes.ts";
import { type Call, createInProcessCall } from "./in-process.ts";
import type { NodeCommands } from "./nodes/commands.ts";
import { createNodes } from "./nodes/nodes.ts";
import { createDevices } from "./pairing/devices.ts";
import type { DeviceAdapter } from "./pairing/port.ts";
import { createDeviceRecords } from "./pairing/records.ts";
import { createSqlDeviceAdapter } from "./pairing/sql.ts";
import { createPluginEvents } from "./plugin-events.ts";
import { createPluginView, type PluginView } from "./plugin-view.ts";
import type { Scope } from "./scopes.ts";
import type { RunningServer } from "./server/server.ts";
import { createSessionControls, type SessionControls } from "./session-controls.ts";
import type { GatewayEvents } from "./types.ts";

export interface GatewayDeps {
  config: Pick<ConfigService, "current">;
  /** Stores the generated token and this machine's client keys, under `gateway/`. */
  stateDir: string;
  db: Database;
  /** Stores paired devices instead of `db`. */
  adapter?: DeviceAdapter;
  /** Enables the agent, chat and session methods. */
  chat?: ChatServices;
  /** Redacts the errors that clients receive. Default: by the form of a credential only. */
  redactor?: Redactor;
  env?: Env;
  clock?: Clock;
  logger?: Logger;
}

export interface Gateway {
  registerMethod: Dispatcher["register"];
  registerHttpRoute: HttpRoutes["registerRoute"];
  registerHostRoute: HttpRoutes["registerHostRoute"];
  registerHttpHandler: HttpRoutes["registerHandler"];
  registerNodeHostCommand: NodeCommands["registerHostCommand"];
  registerNodeInvokePolicy: NodeCommands["registerPolicy"];
  sessionControls: SessionControls;
  /** Sends `event` to the connections that have `scope`. */
  broadcast(event: string, payload: unknown, scope: Scope): void;
  /** Calls a method in process, by default as an admin. The server need not be listening. */
  call: Call;
  /** Calls a method over a socket, on the gateway that the config names. */
  callRemote: Call;
  /** For CLI commands: makes `api.runtime.nodes` use `callRemote` while this process runs no gateway. */
  useRemote(): void;
  /** Makes this process a node that serves the registered commands, until `signal` aborts. */
  serveAsNode(options: NodeHostOptions): Promise<void>;
  /** Rejects with `GATEWAY_CONFIG_INVALID` or a `CONFIG_*` code if `start` would. It opens nothing. */
  checkConfig(): Promise<void>;
  /** Starts the server if necessary and returns its port. Rejects with `GATEWAY_CONFIG_INVALID` or `GATEWAY_LISTEN_FAILED`. */
  start(): Promise<number>;
  /** `undefined` while the server is not listening. */
  port(): number | undefined;
  /** A service's `ctx.gatewayEvents`, while the server is listening. */
  eventsFor(scope: PluginScope): GatewayEvents | undefined;
  forPlugin(scope: PluginScope): PluginView;
  /** Closes every connection and stops listening. */
  close(): Promise<void>;
}

function createChatMethods(
  chat: ChatServices,
  config: ConfigService["current"],
  connections: Connections,
): Record<string, Method> {
  const targets = createSessionTargets(chat.sessions, config);
  return {
    ...createRunMethods(chat, targets, connections),
    ...createSessionMethods(chat, targets, config),
    ...createApprovalMethods(chat.agent.approvals),
  };
}

/** Creates the dispatcher and the registries. The server is imported and opened only by `start()`. */
export function createGateway(deps: GatewayDeps): Gateway {
  const { stateDir, chat, env = process.env, clock = systemClock, logger = silentLogger } = deps;
  const { version } = manifest;
  const config = deps.config.current;
  const settings = { config, stateDir, env, clock };
  const connections = createConnections(logger);
  const routes = createHttpRoutes();
  const pairing = {
    records: createDeviceRecords(deps.adapter ?? createSqlDeviceAdapter(deps.db), clock),
    connections,
    clock,
  };
  const devices = createDevices(pairing, config);
  const nodes = createNodes(pairing, config, chat?.agent.tools);
  const sessionControls = createSessionControls(logger);
  if (chat) relayApprovals(chat.agent.approvals, connections);
  const builtIn = {
    health: defineMethod("anyone", v.object({}), () => ({ ok: true, ts: clock.now() })),
    ...(chat && createChatMethods(chat, config, connections)),
    ...sessionControls.methods,
    ...devices.methods,
    ...nodes.methods,
  };
  const dispatcher = createDispatcher({
    builtIn,
    connections,
    config,
    redactor: deps.redactor ?? new Redactor(),
    logger,
  });
  const call = createInProcessCall(dispatcher, clock, version);
  const callRemote: Call = async (...args) =>
    (await import("./client/configured.ts")).createRemoteCall(settings)(...args);
  const lifecycle = new KeyedQueue();
  let server: RunningServer | undefined;
  let stopRelay: (() => void) | undefined;
  let remote: Call | undefined;
  let stopController = new AbortController();
  const getLocal = () => server && { call, openDuplex: nodes.openDuplex, stopSignal: stopController.signal };

  async function startListening(): Promise<number> {
    if (server) return server.port;
    const { startServer } = await import("./server/server.ts");
    const services = { db: deps.db, routes, devices, dispatcher, connections, prepare: nodes.prepare };
    server = await startServer({ ...settings, ...services, config: config(), version, logger });
    stopRelay = chat?.agent.onAgentEvent(relayAgentEvents(connections));
    return server.port;
  }

  async function stopListening(): Promise<void> {
    const running = server;
    server = undefined;
    stopRelay?.();
    stopController.abort(createClosedError("the gateway is stopping"));
    stopController = new AbortController();
    await running?.close();
  }

  return {
    registerMethod: dispatcher.register,
    registerHttpRoute: routes.registerRoute,
    registerHostRoute: routes.registerHostRoute,
    registerHttpHandler: routes.registerHandler,
    registerNodeHostCommand: nodes.commands.registerHostCommand,
    registerNodeInvokePolicy: nodes.commands.registerPolicy,
    sessionControls,
    broadcast: (event, payload, scope) => connections.broadcast(event, payload, { scope }),
    call,
    callRemote,
    useRemote() {
      remote = callRemote;
    },
    serveAsNode: async (options) =>
      (await import("./client/node-host.ts")).runNodeHost(settings, nodes.commands.listHostedCommands(), options),
    async checkConfig() {
      const { assertGatewayAllowed, resolveSecret, resolveListenAddresses } = await import("./settings.ts");
      const { needsCertificate, readTlsFiles, resolveTlsSettings } = await import("./tls.ts");
      assertGatewayAllowed(config());
      const tls = resolveTlsSettings(config(), stateDir, env);
      if (tls && !needsCertificate(tls)) await readTlsFiles(tls);
      resolveSecret(config(), env);
      resolveListenAddresses(config());
    },
    start: () => lifecycle.run("server", startListening),
    port: () => server?.port,
    eventsFor: (scope) => server && createPluginEvents(scope, connections, chat?.sessions),
    forPlugin: (scope) => createPluginView(scope, { local: getLocal, remote: () => remote }),
    close: () => lifecycle.run("server", stopListening),
  };
}
