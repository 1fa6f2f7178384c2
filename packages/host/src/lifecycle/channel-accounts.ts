import type { AccountStatus, ChannelPlugin, PluginChannel } from "@oc/channel";
import type { ConfigChange } from "@oc/config";
import { type Clock, getErrorMessage, KeyedQueue, type Logger, type Registration } from "@oc/core";
import type { Runtime } from "@oc/runtime";
import { AccountSupervisor, type AccountSupervisorDeps } from "./account-supervisor.ts";

interface ChannelEntry extends AccountSupervisorDeps {
  /** `undefined` while the channel is stopped. */
  accounts?: AccountSupervisor[];
}

/** Starts and stops the accounts of the registered channels, and restarts them when their config changes. */
export interface ChannelAccounts {
  /** Registers a channel. `channelRuntime`, normally the plugin's `api.runtime.channel`, is passed to `startAccount`. */
  register<Account>(
    channel: ChannelPlugin<Account> | { plugin: ChannelPlugin<Account> },
    logger: Logger,
    channelRuntime?: PluginChannel,
  ): Registration;
  /** Starts the accounts of `channelId`, or of every stopped channel. It does not wait for them to connect. */
  start(channelId?: string): Promise<void>;
  /** Stops the accounts of `channelId`, or of every channel. It waits up to 5 s for each. */
  stop(channelId?: string): Promise<void>;
  /** Returns the status of each account of the started channels. */
  status(): (AccountStatus & { channel: string })[];
}

function isAffectedBy({ id, reload }: ChannelPlugin, { changedPaths, followUp }: ConfigChange): boolean {
  const prefixes = [`channels.${id}`, "channels.defaults", ...(reload?.configPrefixes ?? [])];
  const doPathsOverlap = (a: string, b: string): boolean => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);
  return (
    followUp.mode === "auto" && changedPaths.some((path) => prefixes.some((prefix) => doPathsOverlap(path, prefix)))
  );
}

async function startChannel(entry: ChannelEntry): Promise<void> {
  if (entry.accounts) return;
  entry.accounts = [];
  try {
    for (const id of new Set(entry.plugin.config.listAccountIds(entry.getConfig())))
      entry.accounts.push(new AccountSupervisor(id, entry));
  } catch (error) {
    entry.logger.error(`The channel ${entry.plugin.id} did not list its accounts: ${getErrorMessage(error)}`);
  }
  // A slow `isConfigured` must not delay the host's start.
  await Promise.race([Promise.all(entry.accounts.map(({ launched }) => launched)), new Promise(setImmediate)]);
}

async function stopChannel(entry: ChannelEntry): Promise<void> {
  await Promise.all(entry.accounts?.map((account) => account.stop()) ?? []);
  entry.accounts = undefined;
}

export function createChannelAccounts(
  { config, channels }: Pick<Runtime, "config" | "channels">,
  clock: Clock,
): ChannelAccounts {
  const entries = new Map<string, ChannelEntry>();
  const operationQueue = new KeyedQueue();

  /** Runs `operation` on `channelId` or on every channel. Operations on one channel are serialized. */
  async function runOnChannels(operation: (entry: ChannelEntry) => Promise<void>, channelId?: string): Promise<void> {
    const selected = [...entries].filter(
      ([id]) => channelId === undefined || id === channels.registry.find(channelId)?.id,
    );
    await Promise.all(selected.map(([id, entry]) => operationQueue.run(id, () => operation(entry))));
  }

  config.onChange((change) =>
    runOnChannels(async (entry) => {
      if (entry.accounts && isAffectedBy(entry.plugin, change))
        await stopChannel(entry).then(() => startChannel(entry));
    }),
  );

  return {
    register(channel, logger, channelRuntime = channels.forPlugin()) {
      const { names, ignored, remove } = channels.registry.register(channel);
      const plugin = channels.registry.find(names[0]) as ChannelPlugin;
      entries.set(plugin.id, { plugin, channelRuntime, getConfig: config.current, clock, logger });
      return {
        names,
        ignored,
        remove() {
          entries.delete(plugin.id);
          remove();
        },
      };
    },
    start: (channelId) => runOnChannels(startChannel, channelId),
    stop: (channelId) => runOnChannels(stopChannel, channelId),
    status: () =>
      [...entries].flatMap(([channel, { accounts = [] }]) => accounts.map(({ status }) => ({ ...status, channel }))),
  };
}
