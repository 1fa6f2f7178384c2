// OpenClaw also exposes much of `api.runtime.channel` as SDK exports, mostly under the same names.
import {
  createTypingCallbacks as createChannelTyping,
  type DebouncerOptions,
  getPrefixFields,
  type ModelChoice,
  type MsgContext,
  type PluginChannel,
  type RouteParams,
  readSetting,
  renderPrefix,
} from "@oc/channel";
import { type Config, findAgent } from "@oc/config";
import { type DirectMessage, dispatchDirectMessage } from "../channel/direct-message.ts";
import { resolveInboundRouteEnvelopeBuilderWithRuntime } from "../channel/routing.ts";

interface PipelineParams {
  cfg: Config;
  agentId: string;
  channel?: string;
  accountId?: string;
  typing?: Parameters<typeof createChannelTyping>[0];
  typingCallbacks?: object;
  transformReplyPayload?: unknown;
}

const TYPING_INTERVAL_MS = 5000;

/** An interval of 0 also gets the default: Discord passes it when it expects the host to repeat the indicator. */
export const createTypingCallbacks: typeof createChannelTyping = (typing) =>
  createChannelTyping({ ...typing, keepaliveIntervalMs: typing.keepaliveIntervalMs || TYPING_INTERVAL_MS });

/** Returns reply dispatcher options: the configured response prefix, its template context and typing callbacks. */
function createReplyPipeline(
  { reply }: PluginChannel,
  { cfg, agentId, channel, accountId, ...options }: PipelineParams,
) {
  const prefixContext = { identityName: findAgent(cfg, agentId)?.identity?.name };
  const { responsePrefix } = reply.resolveEffectiveMessagesConfig(cfg, agentId, { channel, accountId });
  return {
    prefixContext,
    responsePrefix,
    resolveResponsePrefix: () => renderPrefix({ responsePrefix, responsePrefixContext: prefixContext }),
    responsePrefixContextProvider: () => prefixContext,
    onModelSelected(choice: ModelChoice): void {
      Object.assign(prefixContext, getPrefixFields(choice));
    },
    typingCallbacks: options.typingCallbacks ?? (options.typing && createTypingCallbacks(options.typing)),
    transformReplyPayload: options.transformReplyPayload,
  };
}

/** Resolves each flag from the account's section, else the channel's, else `channels.defaults`, else `true`. */
function resolveChannelImplicitMentions(ref: Omit<PipelineParams, "agentId">): Record<string, boolean> {
  const defaults = ref.cfg.channels?.defaults?.implicitMentions;
  return Object.fromEntries(
    (["replyToBot", "quotedBot", "threadParticipation"] as const).map((flag) => [
      flag,
      readSetting(ref, (section) => section.implicitMentions?.[flag]) ?? defaults?.[flag] ?? true,
    ]),
  );
}

function createChannelHelpers(channel: PluginChannel) {
  const { commands, debounce, mentions, reply, session } = channel;
  const createPipeline = (params: PipelineParams) => createReplyPipeline(channel, params);
  return {
    resolveChannelImplicitMentions,
    resolveConversationLabel: (ctx: MsgContext) => reply.finalizeInboundContext({ ...ctx }).ConversationLabel,
    dispatchInboundDirectDm: (message: DirectMessage) => dispatchDirectMessage(channel, message),
    createChannelInboundEnvelopeBuilder({
      cfg,
      route,
    }: {
      cfg: Config;
      route: { agentId: string; sessionKey: string };
    }) {
      const storePath = session.resolveStorePath(cfg.session?.store, route);
      const envelope = reply.resolveEnvelopeFormatOptions(cfg);
      return (message: Parameters<typeof reply.formatAgentEnvelope>[0]) =>
        reply.formatAgentEnvelope({
          envelope,
          ...message,
          previousTimestamp:
            message.previousTimestamp ?? session.readSessionUpdatedAt({ storePath, sessionKey: route.sessionKey }),
        });
    },
    dispatchInboundDirectDmWithRuntime: (message: DirectMessage) => dispatchDirectMessage(channel, message),
    createChannelMessageReplyPipeline: createPipeline,
    createChannelReplyPipeline: createPipeline,
    createReplyPrefixContext: createPipeline,
    createReplyPrefixOptions: createPipeline,
    createChannelInboundDebouncer(
      params: Omit<DebouncerOptions<unknown>, "debounceMs"> & {
        cfg: Config;
        channel: string;
        debounceMsOverride?: number;
      },
    ) {
      const debounceMs = debounce.resolveInboundDebounceMs({ ...params, overrideMs: params.debounceMsOverride });
      return { debounceMs, debouncer: debounce.createInboundDebouncer({ debounceMs, ...params }) };
    },
    resolveMentionGatingWithBypass: (
      params: Parameters<typeof mentions.resolveInboundMentionDecision>[0] & { implicitMention?: boolean },
    ) =>
      mentions.resolveInboundMentionDecision({
        ...params,
        implicitMentionKinds: mentions.implicitMentionKindWhen("native", params.implicitMention === true),
      }),
    resolveChannelInboundRouteEnvelope(params: RouteParams) {
      const sessionStore = params.cfg.session?.store;
      const { route, buildEnvelope } = resolveInboundRouteEnvelopeBuilderWithRuntime({
        ...params,
        sessionStore,
        runtime: channel,
      });
      return { route, buildEnvelope: (message: Parameters<typeof buildEnvelope>[0]) => buildEnvelope(message).body };
    },
    resolveControlCommandGate(
      params: Parameters<typeof commands.resolveCommandAuthorizedFromAuthorizers>[0] &
        Record<"allowTextCommands" | "hasControlCommand", boolean>,
    ) {
      const commandAuthorized = commands.resolveCommandAuthorizedFromAuthorizers(params);
      return {
        commandAuthorized,
        shouldBlock: params.allowTextCommands && params.hasControlCommand && !commandAuthorized,
      };
    },
    resolveInboundSessionEnvelopeContext({ cfg, agentId, sessionKey }: PipelineParams & { sessionKey: string }) {
      const storePath = session.resolveStorePath(undefined, { agentId });
      const previousTimestamp = session.readSessionUpdatedAt({ storePath, sessionKey });
      return { storePath, previousTimestamp, envelopeOptions: reply.resolveEnvelopeFormatOptions(cfg) };
    },
  };
}

/** The members of `api.runtime.channel` that are SDK exports. */
type ChannelMembers = PluginChannel["text"] &
  PluginChannel["routing"] &
  PluginChannel["mentions"] &
  PluginChannel["debounce"] &
  PluginChannel["reactions"] &
  PluginChannel["commands"] &
  PluginChannel["reply"] & {
    recordInboundSession: PluginChannel["session"]["recordInboundSession"];
    recordChannelActivity: PluginChannel["activity"]["record"];
    buildChannelInboundEventContext: PluginChannel["inbound"]["buildContext"];
    runChannelInboundEvent: PluginChannel["inbound"]["run"];
    dispatchChannelInboundTurn: PluginChannel["inbound"]["dispatch"];
    updateLastRoute: PluginChannel["session"]["updateLastRoute"];
    getChannelRuntimeContext: PluginChannel["runtimeContexts"]["get"];
    dispatchChannelInboundReply: PluginChannel["inbound"]["dispatchReply"];
    resolveChannelGroupPolicy: PluginChannel["groups"]["resolveGroupPolicy"];
    resolveChannelGroupRequireMention: PluginChannel["groups"]["resolveRequireMention"];
    registerChannelRuntimeContext: PluginChannel["runtimeContexts"]["register"];
  };

export function createChannelExports(channel: PluginChannel): ChannelMembers & ReturnType<typeof createChannelHelpers> {
  return {
    ...channel.text,
    ...channel.routing,
    ...channel.mentions,
    ...channel.debounce,
    ...channel.reactions,
    ...channel.commands,
    ...channel.reply,
    recordInboundSession: channel.session.recordInboundSession,
    recordChannelActivity: channel.activity.record,
    buildChannelInboundEventContext: channel.inbound.buildContext,
    runChannelInboundEvent: channel.inbound.run,
    dispatchChannelInboundTurn: channel.inbound.dispatch,
    updateLastRoute: channel.session.updateLastRoute,
    getChannelRuntimeContext: channel.runtimeContexts.get,
    dispatchChannelInboundReply: channel.inbound.dispatchReply,
    resolveChannelGroupPolicy: channel.groups.resolveGroupPolicy,
    resolveChannelGroupRequireMention: channel.groups.resolveRequireMention,
    registerChannelRuntimeContext: channel.runtimeContexts.register,
    ...createChannelHelpers(channel),
  };
}
