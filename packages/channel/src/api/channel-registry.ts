import { type Registration, Registry } from "@oc/core";
import { ChannelError } from "../errors.ts";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import { normalizePlatformId } from "../model/ids.ts";
import type { ChannelPlugin } from "./channel-plugin.ts";

/** The members of a `ChannelPlugin` that the host reads. */
const USED_MEMBERS: ReadonlySet<string> = new Set<keyof ChannelPlugin>([
  "id",
  "meta",
  "capabilities",
  "reload",
  "config",
  "gateway",
  "outbound",
  "message",
  "pairing",
  "approvalCapability",
  "groups",
  "messaging",
  "conversationBindings",
]);

/** The channels that plugins have registered. */
export interface ChannelRegistry extends ChannelLookup<ChannelPlugin> {
  /**
   * Adds a channel, with defaults for `meta`. Throws `CHANNEL_REGISTRATION_INVALID` for a missing member or a duplicate
   * id.
   */
  register<Account>(
    channel: ChannelPlugin<Account> | { plugin: ChannelPlugin<Account> },
  ): Registration & { names: [id: string] };
}

export function createChannelRegistry(): ChannelRegistry {
  const channels = new Registry<ChannelPlugin>(
    (id) => new ChannelError("CHANNEL_REGISTRATION_INVALID", `The channel id "${id}" is already registered`),
  );

  return {
    register(channel) {
      const plugin = (channel && "plugin" in channel ? channel.plugin : channel) as ChannelPlugin;
      const id = normalizePlatformId(plugin?.id);
      if (!id || typeof plugin.config?.listAccountIds !== "function" || !plugin.config.resolveAccount) {
        const message = "A channel requires id, config.listAccountIds and config.resolveAccount";
        throw new ChannelError("CHANNEL_REGISTRATION_INVALID", message);
      }
      const { remove } = channels.register(id, { ...plugin, id, meta: { label: plugin.id, ...plugin.meta, id } });
      const ignoredMembers = Object.entries(plugin).filter(([member, value]) => value && !USED_MEMBERS.has(member));
      return { names: [id], ignored: ignoredMembers.map(([member]) => `channel ${id}.${member}`), remove };
    },
    find(name) {
      const id = normalizePlatformId(name);
      return (
        channels.get(id) ?? channels.list().find(({ meta }) => meta?.aliases?.map(normalizePlatformId).includes(id))
      );
    },
    list: () => channels.list(),
  };
}
