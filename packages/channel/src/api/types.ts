import type * as text from "@oc/channel-text";
import type { Config } from "@oc/config";
import type { ChannelMedia } from "@oc/media";
import type * as groups from "../config/groups.ts";
import type { resolveEffectiveMessagesConfig, resolveHumanDelayConfig } from "../config/reply.ts";
import type { resolveChunkMode, resolveTextChunkLimit, TableModeParams } from "../config/text.ts";
import type { BindingTarget, OutboundAdapter, ThreadBinding } from "../model/channel-adapters.ts";
import type { DispatcherOptions, TypingDispatcher } from "../outbound/dispatcher-types.ts";
import type { settleReplyDispatcher, withReplyDispatcher } from "../outbound/reply-dispatcher.ts";
import type { PluginPairing } from "../pairing/types.ts";
import type * as detect from "../policy/command-detection.ts";
import type { Debouncer, DebouncerOptions, resolveInboundDebounceMs } from "../policy/debounce.ts";
import type { Mentions } from "../policy/mentions.ts";
import type * as reactions from "../policy/reactions.ts";
import type { Activity } from "../registry/activity.ts";
import type { RuntimeContexts } from "../registry/runtime-contexts.ts";
import type { Routing } from "../routing/router.ts";
import type { ChannelSessions } from "../session/recorder.ts";
import type { EnvelopeParams, resolveEnvelopeFormatOptions } from "./envelope.ts";
import type { finalizeInboundContext } from "./finalize-context.ts";
import type { Inbound } from "./inbound-types.ts";
import type { TurnFunctions } from "./reply.ts";

export interface ChannelText
  extends Pick<
    typeof text,
    `chunk${"Text" | "MarkdownText"}${"" | "WithMode"}` | "chunkByNewline" | "convertMarkdownTables"
  > {
  /** Returns the account's `textChunkLimit`, else the channel's, else `fallbackLimit`, else 4,000. */
  resolveTextChunkLimit: typeof resolveTextChunkLimit;
  /** Returns the account's or the channel's `streaming.chunkMode`. Default `length`. */
  resolveChunkMode: typeof resolveChunkMode;
  /** Returns the account's mode for `convertMarkdownTables`. Default `code`. */
  resolveMarkdownTableMode(params: TableModeParams): text.TableMode;
  hasControlCommand: typeof detect.hasControlCommand;
}

export interface ChannelCommands
  extends Pick<
    typeof detect,
    "isControlCommandMessage" | "shouldComputeCommandAuthorized" | "resolveCommandAuthorizedFromAuthorizers"
  > {
  /** Returns `false` only if `commands.text` is `false` and the channel has native commands. */
  shouldHandleTextCommands(params: { cfg: Config; surface: string; commandSource?: string }): boolean;
}

export interface ChannelReply extends TurnFunctions {
  /** Prefixes `body` with a header of its channel, sender and time, for the model. */
  formatAgentEnvelope(params: EnvelopeParams): string;
  /** Returns the configured time zone as options for `formatAgentEnvelope`. */
  resolveEnvelopeFormatOptions: typeof resolveEnvelopeFormatOptions;
  /** Returns an agent's message and response prefixes. */
  resolveEffectiveMessagesConfig: typeof resolveEffectiveMessagesConfig;
  /** Marks a dispatcher complete, waits for its deliveries, and then calls `onSettled`. */
  settleReplyDispatcher: typeof settleReplyDispatcher;
  withReplyDispatcher: typeof withReplyDispatcher;
  /** @deprecated Use `inbound.buildContext`. */
  finalizeInboundContext: typeof finalizeInboundContext;
  /** @deprecated `inbound.dispatch` builds the dispatcher. */
  createReplyDispatcherWithTyping(options: DispatcherOptions): TypingDispatcher;
  /** @deprecated `inbound.dispatch` reads it. */
  resolveHumanDelayConfig: typeof resolveHumanDelayConfig;
}

/** `api.runtime.channel`. No function depends on `this`. */
export interface PluginChannel {
  /** Splits and converts a reply to fit a platform. */
  text: ChannelText;
  /** Maps a conversation to an agent and a session. */
  routing: Routing;
  /** Detects whether a message addresses the bot. */
  mentions: Mentions;
  /** Detects slash commands and resolves their authorization. */
  commands: ChannelCommands;
  /** Evaluates the group chat policy of the config. */
  groups: typeof groups;
  /** Lets an unpaired sender request access from the operator, with a code. */
  pairing: PluginPairing;
  /** Batches messages that arrive in quick succession. */
  debounce: {
    /** Returns `overrideMs`, else the channel's delay in `messages.inbound`, else the global one, else 0. */
    resolveInboundDebounceMs: typeof resolveInboundDebounceMs;
    /** Creates a debouncer that buffers items by key and flushes each batch after an idle period. */
    createInboundDebouncer<Item>(options: DebouncerOptions<Item>): Debouncer<Item>;
  };
  /** Processes an inbound message, from admission to the delivered reply. */
  inbound: Inbound;
  /** The individual steps of the reply pipeline, for a channel that composes them itself. */
  reply: ChannelReply;
  /** Records conversation metadata and reply routes on session entries. */
  session: ChannelSessions;
  /** Downloads and saves attachments. */
  media: ChannelMedia & {
    /** @deprecated Use `readRemoteMediaBuffer`. */
    fetchRemoteMedia: ChannelMedia["readRemoteMediaBuffer"];
  };
  /** Acknowledgement reactions, which show a sender that a message was received. */
  reactions: typeof reactions;
  /** The time of each account's last inbound and outbound message. */
  activity: Activity;
  /** Access to outbound adapters, for sending outside a turn. */
  outbound: {
    /** Resolves to a registered channel's `outbound` adapter, if it has one. */
    loadAdapter(channelId: string): Promise<OutboundAdapter | undefined>;
  };
  /** Delegates to the channel's `conversationBindings`. Each method returns `[]` if the channel has none. */
  threadBindings: {
    /** Sets the idle timeout of the threads bound to a session. */
    setIdleTimeoutBySessionKey(params: BindingTarget & { channelId: string; idleTimeoutMs: number }): ThreadBinding[];
    /** Sets the maximum age of the threads bound to a session. */
    setMaxAgeBySessionKey(params: BindingTarget & { channelId: string; maxAgeMs: number }): ThreadBinding[];
    /** `setIdleTimeoutBySessionKey`, through the channel's asynchronous method if it has one. */
    setIdleTimeoutBySessionKeyAsync(
      params: BindingTarget & { channelId: string; idleTimeoutMs: number },
    ): Promise<ThreadBinding[]>;
    /** `setMaxAgeBySessionKey`, through the channel's asynchronous method if it has one. */
    setMaxAgeBySessionKeyAsync(
      params: BindingTarget & { channelId: string; maxAgeMs: number },
    ): Promise<ThreadBinding[]>;
  };
  /** Live objects, such as a client, that a channel shares within this process. */
  runtimeContexts: RuntimeContexts;
}
