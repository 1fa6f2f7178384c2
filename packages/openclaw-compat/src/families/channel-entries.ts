// The entry points of channel plugins.
import { createBundledEntryExports } from "../entries/channel.ts";
import type { SdkContext } from "../sdk-context.ts";

export {
  createChannelPluginBase,
  createChatChannelPlugin,
  defineChannelPluginEntry,
  getChatChannelMeta,
  readPluginPackageVersion,
} from "../entries/channel.ts";

export const bindExports = ({ requireFile }: SdkContext) => createBundledEntryExports(requireFile);
