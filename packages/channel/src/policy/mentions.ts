import { compileMentionPatterns, identityMentionRegexes, matchesMentionPatterns } from "@oc/channel-text";
import { type Config, type ConfigService, findAgent } from "@oc/config";
import type { Logger } from "@oc/core";
import { getSections, type MentionPatternPolicy } from "../config/sections.ts";
import { stringifyId } from "../model/ids.ts";
import { implicitMentionKindWhen, resolveInboundMentionDecision } from "./mention-decision.ts";

export interface MentionScope {
  provider?: string;
  conversationId?: string | null;
  providerPolicy?: MentionPatternPolicy;
}

export interface ExplicitMentionParams {
  text: string;
  mentionRegexes: readonly RegExp[];
  explicit?: { isExplicitlyMentioned: boolean; hasAnyMention?: boolean; canResolveExplicit?: boolean };
  /** The transcript of a voice message. It is matched only if `text` is blank. */
  transcript?: string;
}

export interface MentionMatchers {
  mentionRegexes?: readonly RegExp[];
  /** Regex sources. */
  mentionPatterns?: readonly string[];
}

export interface Mentions {
  /** Compiles the agent's `mentionPatterns`, else the global ones, else patterns for the agent's name and emoji. */
  buildMentionRegexes(cfg: Config | undefined, agentId?: string, scope?: MentionScope): RegExp[];
  matchesMentionPatterns: typeof matchesMentionPatterns;
  /** Whether the platform reports a mention or a pattern matches. */
  matchesMentionWithExplicit(params: ExplicitMentionParams): boolean;
  matchesMentionWithExplicit(text: string, matchers: MentionMatchers): { matched: boolean };
  /** Returns `[kind]` if `enabled`, else `[]`, for spreading into `implicitMentionKinds`. */
  implicitMentionKindWhen: typeof implicitMentionKindWhen;
  /** Decides whether a message counts as a mention, and whether to skip it for lacking one. `implicitMentions` defaults to the config's. */
  resolveInboundMentionDecision: typeof resolveInboundMentionDecision;
}

function arePatternsEnabled(cfg: Config, { provider, conversationId, providerPolicy }: MentionScope): boolean {
  const policy = providerPolicy ?? getSections({ cfg, channel: provider }).channel?.mentionPatterns;
  const id = stringifyId(conversationId);
  const isListed = (ids?: (string | number)[]) => id !== "" && ids?.some((other) => stringifyId(other) === id) === true;
  return !isListed(policy?.denyIn) && (policy?.mode !== "deny" || isListed(policy.allowIn));
}

export function createMentions(config: Pick<ConfigService, "current">, logger: Logger): Mentions {
  // Patterns are compiled for every message, so each warning is deduplicated.
  const loggedWarnings = new Set<string>();
  const compilePatterns = (sources: readonly string[]): RegExp[] =>
    compileMentionPatterns(sources, (warning) => {
      if (!loggedWarnings.has(warning)) logger.warn(warning);
      loggedWarnings.add(warning);
    });

  function matchesMentionWithExplicit(params: ExplicitMentionParams): boolean;
  function matchesMentionWithExplicit(text: string, matchers: MentionMatchers): { matched: boolean };
  function matchesMentionWithExplicit(input: ExplicitMentionParams | string, matchers: MentionMatchers = {}) {
    if (typeof input === "string") {
      const regexes = [...(matchers.mentionRegexes ?? []), ...compilePatterns(matchers.mentionPatterns ?? [])];
      return { matched: matchesMentionPatterns(input, regexes) };
    }
    const { text, transcript, mentionRegexes, explicit } = input;
    if (explicit?.isExplicitlyMentioned) return true;
    return matchesMentionPatterns(text?.trim() ? text : transcript, mentionRegexes);
  }

  return {
    buildMentionRegexes(cfg = {}, agentId = undefined, scope = {}) {
      if (!arePatternsEnabled(cfg, scope)) return [];
      const agent = agentId ? findAgent(cfg, agentId) : undefined;
      const sources = agent?.groupChat?.mentionPatterns ?? cfg.messages?.groupChat?.mentionPatterns;
      return sources ? compilePatterns(sources) : identityMentionRegexes(agent?.identity);
    },
    matchesMentionPatterns,
    matchesMentionWithExplicit,
    implicitMentionKindWhen,
    resolveInboundMentionDecision(params) {
      const { facts, policy } = "facts" in params ? params : { facts: params, policy: params };
      const implicitMentions = { ...config.current().channels?.defaults?.implicitMentions, ...policy.implicitMentions };
      return resolveInboundMentionDecision({ facts, policy: { ...policy, implicitMentions } });
    },
  };
}
