import { type Config, findUnresolved } from "@oc/config";
import type { MaybePromise } from "@oc/core";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import type { FinalizedContext, MsgContext } from "../model/message-context.ts";
import type { ReplyOptions, ResolverOptions } from "../model/reply-options.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import type { DispatcherOptions, DispatchResult, ReplyDispatcher } from "../outbound/dispatcher-types.ts";
import { createTypingDispatcher, type DispatcherDeps, withReplyDispatcher } from "../outbound/reply-dispatcher.ts";
import { isCommandAuthorized } from "../policy/command-authorization.ts";
import { resolveConversationTools } from "../policy/conversation-tools.ts";
import type { ResolvePeerKey } from "../session/peer-keys.ts";
import type { GenerateReply } from "../turn/turn-context.ts";
import type { TurnPipeline } from "../turn-pipeline.ts";
import { finalizeInboundContext } from "./finalize-context.ts";
import { resolveTurnTarget, toInboundMessage } from "./to-inbound-message.ts";

export interface TurnParams {
  ctx: MsgContext;
  cfg: Config;
  replyOptions?: ReplyOptions;
  /** Generates the reply instead of the host's commands and agent. */
  replyResolver?(
    ctx: FinalizedContext,
    options: ResolverOptions,
  ): MaybePromise<ReplyPayload | ReplyPayload[] | undefined>;
  /** Restricts the agent's tools to these names, also if the turn is recovered. Default: no further restriction. */
  toolsAllow?: readonly string[];
}

export interface TurnFunctions {
  /**
   * Runs a turn after the session's earlier ones, and resolves after its last delivery.
   * Rejects with `CHANNEL_CLOSED` if the host closes before the turn starts.
   */
  dispatchReplyWithBufferedBlockDispatcher(
    params: TurnParams & { dispatcherOptions: DispatcherOptions },
  ): Promise<DispatchResult>;
  /** @deprecated Use `inbound.dispatch`. With this form, the caller creates and settles the dispatcher. */
  dispatchReplyFromConfig(params: TurnParams & { dispatcher: ReplyDispatcher }): Promise<DispatchResult>;
}

/** Applies the current command and send policies to `cfg`: a channel keeps the snapshot with which its account started. */
function withCurrentPolicies(cfg: Config, current: Config): Config {
  if (cfg === current) return cfg;
  // Whole sections are taken, because each one records which of its keys did not resolve.
  const hasSendPolicy = current.session?.sendPolicy ?? findUnresolved(current, "session.sendPolicy");
  return { ...cfg, commands: current.commands ?? cfg.commands, session: hasSendPolicy ? current.session : cfg.session };
}

/** Adapts OpenClaw's two dispatch functions to `processMessage`. */
export function createTurnFunctions(
  getPipeline: () => TurnPipeline,
  {
    channels,
    getConfig,
    resolvePeerKey,
    ...dispatcherDeps
  }: DispatcherDeps & { channels: ChannelLookup; getConfig(): Config; resolvePeerKey: ResolvePeerKey },
): TurnFunctions {
  async function processContext(params: TurnParams, dispatcher: ReplyDispatcher, options: ReplyOptions) {
    const { toolsAllow } = params;
    const { processMessage, generateWithAgent, generateWithResolver } = getPipeline();
    // The SDK's `getReplyFromConfig` stands for the host's commands and agent.
    const replyResolver = "isHostResolver" in Object(params.replyResolver) ? undefined : params.replyResolver;
    const cfg = withCurrentPolicies(params.cfg, getConfig());
    const ctx = finalizeInboundContext(params.ctx);
    ctx.CommandAuthorized = isCommandAuthorized(ctx, cfg);
    const target = resolveTurnTarget(ctx, cfg);
    const sessionKey = await resolvePeerKey(target, ctx);
    const resolverContext = sessionKey === target.sessionKey ? ctx : { ...ctx, SessionKey: sessionKey };
    const generateReply: GenerateReply = replyResolver
      ? (turn) => generateWithResolver(turn, (resolverOptions) => replyResolver(resolverContext, resolverOptions))
      : generateWithAgent;
    const message = toInboundMessage(ctx, cfg, { ...target, sessionKey }, toolsAllow);
    const conversationTools = resolveConversationTools(channels, message);
    return processMessage(conversationTools ? { ...message, conversationTools } : message, {
      options,
      dispatcher,
      generateReply,
    });
  }

  return {
    dispatchReplyFromConfig: async (params) => processContext(params, params.dispatcher, params.replyOptions ?? {}),
    async dispatchReplyWithBufferedBlockDispatcher(params) {
      const { dispatcher, replyOptions, markRunComplete } = createTypingDispatcher(
        params.dispatcherOptions,
        dispatcherDeps,
      );
      return withReplyDispatcher({
        dispatcher,
        run: () => processContext(params, dispatcher, { ...replyOptions, ...params.replyOptions }),
        onSettled: markRunComplete,
      });
    },
  };
}
