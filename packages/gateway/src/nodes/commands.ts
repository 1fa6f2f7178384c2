import { assertResolved, type Config } from "@oc/config";
import { type PluginScope, type Registration, Registry, trimToUndefined } from "@oc/core";
import { createInvalidRequestError, createRegistrationError, createUnavailableError } from "../errors.ts";
import type { Scope } from "../scopes.ts";
import type { NodeHostCommand, NodeInvokePolicy, NodePlatform } from "./types.ts";

/** Commands that run executables on a node, or access its files or browser. */
const ADMIN_COMMAND = /^(system\.(run|which|execApprovals)|browser\.proxy|fs\.listDir|terminal\.upload)(\.|$)/;

const PLATFORMS: [RegExp, NodePlatform][] = [
  [/^(ios|ipados)/i, "ios"],
  [/^android/i, "android"],
  [/^(mac|darwin)/i, "macos"],
  [/^win/i, "windows"],
  [/^linux/i, "linux"],
];

export interface HostedCommand {
  pluginId: string;
  definition: NodeHostCommand;
  /** Aborts when the registration is removed. */
  removeSignal: AbortSignal;
}

type PolicyEntry = { policy: NodeInvokePolicy; pluginConfig: Record<string, unknown> };

/** The node commands and invoke policies that plugins register, and the allow decision from those and the config. */
export interface NodeCommands {
  registerHostCommand(plugin: PluginScope, command: NodeHostCommand): Registration;
  registerPolicy(policy: NodeInvokePolicy, pluginConfig?: Record<string, unknown>): Registration;
  listHostedCommands(): HostedCommand[];
  findHostedCommand(command: string): HostedCommand | undefined;
  findPolicy(command: string): PolicyEntry | undefined;
  isDangerous(command: string): boolean;
  isAllowed(command: string, platform: string): boolean;
}

/** Returns the scope required to invoke or approve `command`. */
export function getCommandScope(command: string): Scope {
  return ADMIN_COMMAND.test(command) ? "operator.admin" : "operator.write";
}

/** Throws unless the command accepts an invocation with (`isDuplex`) or without a duplex channel. */
export function assertDuplexMatches({ command, duplex }: NodeHostCommand, isDuplex: boolean): void {
  if (duplex === "optional" || Boolean(duplex) === isDuplex) return;
  throw isDuplex
    ? createInvalidRequestError(`${command} does not declare duplex`, { code: "DUPLEX_NOT_DECLARED" })
    : createInvalidRequestError(`${command} declares duplex: call it with nodes.openDuplex`, {
        code: "DUPLEX_REQUIRED",
      });
}

const createDuplicateError = (name: string): Error =>
  createRegistrationError(`The node command ${name} is already registered`);

/** Registers `entry` under all of `rawNames`, or under none. */
function registerCommands<T>(registry: Registry<T>, rawNames: unknown, handle: unknown, entry: T): Registration {
  const names = Array.isArray(rawNames) ? rawNames.map((name) => trimToUndefined(name) ?? "") : [];
  if (names.length === 0 || names.includes("") || typeof handle !== "function") {
    throw createRegistrationError("A node command or policy needs its command names and a handle function");
  }
  const duplicate = names.find((name) => registry.has(name));
  if (duplicate) throw createDuplicateError(duplicate);
  const registrations = [...new Set(names)].map((name) => registry.register(name, entry));
  return {
    names,
    remove() {
      for (const registration of registrations) registration.remove();
    },
  };
}

export function createNodeCommands(config: () => Config): NodeCommands {
  const hosted = new Registry<HostedCommand>(createDuplicateError);
  const policies = new Registry<PolicyEntry>(createDuplicateError);

  const isDangerous = (command: string): boolean =>
    Boolean(hosted.get(command)?.definition.dangerous || policies.get(command)?.policy.dangerous);

  function isAllowedByDefault(command: string, platform: string): boolean {
    const family = PLATFORMS.find(([pattern]) => pattern.test(platform))?.[1] ?? "unknown";
    const sources = [policies.get(command)?.policy, hosted.get(command)?.definition.agentTool];
    return !isDangerous(command) && sources.some((source) => source?.defaultPlatforms?.includes(family));
  }

  return {
    registerHostCommand({ id: pluginId }, definition) {
      const controller = new AbortController();
      const entry = { pluginId, definition, removeSignal: controller.signal };
      const { names, remove } = registerCommands(hosted, [definition?.command], definition?.handle, entry);
      return {
        names,
        remove() {
          remove();
          controller.abort(createUnavailableError(`Plugin "${pluginId}" was unloaded`, { code: "PLUGIN_UNLOADED" }));
        },
      };
    },
    registerPolicy: (policy, pluginConfig = {}) =>
      registerCommands(policies, policy?.commands, policy?.handle, { policy, pluginConfig }),
    listHostedCommands: () => hosted.list(),
    findHostedCommand: (command) => hosted.get(command),
    findPolicy: (command) => policies.get(command),
    isDangerous,
    isAllowed(command, platform) {
      assertResolved(config(), "gateway.nodes");
      const { commands, allowCommands, denyCommands } = config().gateway?.nodes ?? {};
      const isListed = (...lists: (string[] | undefined)[]): boolean => lists.some((list) => list?.includes(command));
      return (
        !isListed(commands?.deny, denyCommands) &&
        (isListed(commands?.allow, allowCommands) || isAllowedByDefault(command, platform))
      );
    },
  };
}
