// Finds the settings and registrations that have no effect, given the plugins that are loaded.
import {
  type Config,
  describeUnusedKeys,
  getDefaultAgentId,
  listAgents,
  listKnownKeys,
  listUnenforceable,
} from "@oc/config";
import { normalizeAgentId } from "@oc/core";
import type { Runtime } from "@oc/runtime";
import type { LoadReport } from "./api/registrations.ts";

type WarningDeps = Pick<Runtime, "config" | "channels">;

const GATEWAY_KINDS = [
  ["httpRoutes", "the HTTP route"],
  ["gatewayMethods", "the gateway method"],
  ["nodePolicies", "the node policy for"],
] as const;

export function describeGatewayRegistration(pluginId: string, registration: string): string {
  return `The plugin ${pluginId} registered ${registration}, which has no effect: the config has no gateway block`;
}

/** Returns the sections that a plugin reads, outside `plugins.entries.<id>.config` and `channels.<id>`. */
function listPluginOwnedPaths({ channels }: WarningDeps, plugins: LoadReport[]): string[] {
  return [
    ...plugins.flatMap(({ registered }) => [
      ...registered.providers.map((id) => `models.providers.${id}`),
      ...registered.webSearchProviders.map((id) => `tools.web.search.${id}`),
    ]),
    // A prefix such as `messages` only triggers the channel's restart: the host owns that section.
    ...channels.registry
      .list()
      .flatMap(({ reload }) => reload?.configPrefixes?.filter((path) => !isHostKey(path)) ?? []),
  ];
}

const isHostKey = (path: string): boolean => listKnownKeys().some((known) => known.join(".") === path);

function* describeMissingTargets(deps: WarningDeps, plugins: LoadReport[]): Generator<string> {
  const config = deps.config.current();
  const { enabled, deny, entries = {} } = config.plugins ?? {};
  for (const [id, entry] of Object.entries(enabled === false ? {} : entries))
    if (entry.enabled !== false && !deny?.includes(id) && !plugins.some((plugin) => plugin.id === id))
      yield `plugins.entries.${id} has no effect: no plugin with that id is loaded`;
  for (const id of Object.keys(config.channels ?? {}))
    if (id !== "defaults" && !deps.channels.registry.find(id))
      yield `channels.${id} has no effect: no loaded plugin registered that channel`;
  const heartbeatTargets = [
    ["agents.defaults.heartbeat.target", config.agents?.defaults?.heartbeat?.target],
    ...listAgents(config).map(({ id, heartbeat }) => [`heartbeat.target of the agent "${id}"`, heartbeat?.target]),
  ];
  for (const [key, target = "none"] of heartbeatTargets)
    if (!["none", "last", "owner"].includes(target) && !deps.channels.registry.find(target))
      yield `${key} has no effect: no loaded plugin registered the channel "${target}"`;
  const agentIds = listAgents(config).map(({ id }) => id);
  for (const [index, { agentId }] of (config.bindings ?? []).entries())
    if (agentIds.length > 0 && !agentIds.includes(normalizeAgentId(agentId)))
      yield `bindings.${index} names an agent that is not configured, so ${getDefaultAgentId(config)} answers instead`;
}

/** Describes the values that OpenClaw supports, and that oc accepts without acting on them. */
function* describeUnsupportedValues(config: Config): Generator<string> {
  for (const [index, { type = "route" }] of (config.bindings ?? []).entries())
    if (type !== "route") yield `bindings.${index} has no effect: only the type "route" is supported`;
}

function describeGatewayRegistrations({ id, registered }: LoadReport): string[] {
  return GATEWAY_KINDS.flatMap(([kind, label]) =>
    registered[kind].length > 0 ? describeGatewayRegistration(id, `${label} ${registered[kind].join(", ")}`) : [],
  );
}

/** Returns a message for each config key, and each gateway registration of `plugins`, that has no effect. */
export function listConfigWarnings(deps: WarningDeps, plugins: LoadReport[]): string[] {
  const config = deps.config.current();
  return [
    ...listUnenforceable(config),
    ...describeUnusedKeys(deps.config.source(), listPluginOwnedPaths(deps, plugins)),
    ...describeMissingTargets(deps, plugins),
    ...describeUnsupportedValues(config),
    ...(config.gateway ? [] : plugins.flatMap(describeGatewayRegistrations)),
  ];
}
