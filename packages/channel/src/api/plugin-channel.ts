import * as text from "@oc/channel-text";
import type { ConfigService } from "@oc/config";
import type { Clock, Logger, Observer } from "@oc/core";
import type { Media } from "@oc/media";
import * as groups from "../config/groups.ts";
import { resolveEffectiveMessagesConfig, resolveHumanDelayConfig } from "../config/reply.ts";
import { resolveChunkMode, resolveMarkdownTableMode, resolveTextChunkLimit } from "../config/text.ts";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import { createTypingDispatcher, settleReplyDispatcher, withReplyDispatcher } from "../outbound/reply-dispatcher.ts";
import * as detect from "../policy/command-detection.ts";
import { createDebouncer, resolveInboundDebounceMs } from "../policy/debounce.ts";
import { createMentions } from "../policy/mentions.ts";
import * as reactions from "../policy/reactions.ts";
import { createActivity } from "../registry/activity.ts";
import { createRuntimeContexts } from "../registry/runtime-contexts.ts";
import { createRouting } from "../routing/router.ts";
import { createEnvelopeFormatter, resolveEnvelopeFormatOptions } from "./envelope.ts";
import { finalizeInboundContext } from "./finalize-context.ts";
import type { TurnFunctions } from "./reply.ts";
import type { PluginChannel } from "./types.ts";

interface PluginChannelDeps extends Pick<PluginChannel, "inbound" | "pairing" | "session"> {
  turnFunctions: TurnFunctions;
  config: Pick<ConfigService, "current">;
  channels: ChannelLookup;
  media: Media;
  observer: Observer;
  clock: Clock;
  logger: Logger;
  logError(error: unknown): void;
}

/** Assembles the 16 namespaces of `api.runtime.channel`. */
export function createPluginChannel(deps: PluginChannelDeps): PluginChannel {
  const { inbound, pairing, session, turnFunctions, channels, media, observer, clock, logger, logError } = deps;
  return {
    text: {
      chunkText: text.chunkText,
      chunkTextWithMode: text.chunkTextWithMode,
      chunkMarkdownText: text.chunkMarkdownText,
      chunkMarkdownTextWithMode: text.chunkMarkdownTextWithMode,
      chunkByNewline: text.chunkByNewline,
      convertMarkdownTables: text.convertMarkdownTables,
      resolveTextChunkLimit,
      resolveChunkMode,
      resolveMarkdownTableMode: (params) => resolveMarkdownTableMode(channels, params),
      hasControlCommand: detect.hasControlCommand,
    },
    routing: createRouting(),
    mentions: createMentions(deps.config, logger),
    commands: {
      isControlCommandMessage: detect.isControlCommandMessage,
      shouldComputeCommandAuthorized: detect.shouldComputeCommandAuthorized,
      resolveCommandAuthorizedFromAuthorizers: detect.resolveCommandAuthorizedFromAuthorizers,
      shouldHandleTextCommands: ({ cfg, surface, commandSource }) =>
        detect.areTextCommandsEnabled(cfg, commandSource, channels.find(surface)),
    },
    groups,
    pairing,
    debounce: {
      resolveInboundDebounceMs,
      createInboundDebouncer: (options) => createDebouncer(options, clock, logError),
    },
    inbound,
    reply: {
      ...turnFunctions,
      finalizeInboundContext,
      formatAgentEnvelope: createEnvelopeFormatter(),
      resolveEnvelopeFormatOptions,
      resolveEffectiveMessagesConfig,
      resolveHumanDelayConfig,
      createReplyDispatcherWithTyping: (options) => createTypingDispatcher(options, { observer, clock, logger }),
      settleReplyDispatcher,
      withReplyDispatcher,
    },
    session,
    media: {
      readRemoteMediaBuffer: (request) => media.readRemoteMediaBuffer(request),
      fetchRemoteMedia: (request) => media.readRemoteMediaBuffer(request),
      saveRemoteMedia: (request) => media.saveRemoteMedia(request),
      saveResponseMedia: (...args) => media.saveResponseMedia(...args),
      saveMediaBuffer: (...args) => media.saveMediaBuffer(...args),
    },
    reactions,
    activity: createActivity(clock),
    outbound: { loadAdapter: async (channelId) => channels.find(channelId)?.outbound },
    threadBindings: {
      setIdleTimeoutBySessionKey: ({ channelId, ...params }) =>
        channels.find(channelId)?.conversationBindings?.setIdleTimeoutBySessionKey?.(params) ?? [],
      setMaxAgeBySessionKey: ({ channelId, ...params }) =>
        channels.find(channelId)?.conversationBindings?.setMaxAgeBySessionKey?.(params) ?? [],
      async setIdleTimeoutBySessionKeyAsync({ channelId, ...params }) {
        const bindings = channels.find(channelId)?.conversationBindings;
        return (
          bindings?.setIdleTimeoutBySessionKeyAsync?.(params) ?? bindings?.setIdleTimeoutBySessionKey?.(params) ?? []
        );
      },
      async setMaxAgeBySessionKeyAsync({ channelId, ...params }) {
        const bindings = channels.find(channelId)?.conversationBindings;
        return bindings?.setMaxAgeBySessionKeyAsync?.(params) ?? bindings?.setMaxAgeBySessionKey?.(params) ?? [];
      },
    },
    runtimeContexts: createRuntimeContexts(logger),
  };
}
