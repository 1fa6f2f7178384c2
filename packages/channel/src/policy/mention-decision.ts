export type ImplicitMentionKind = "reply_to_bot" | "quoted_bot" | "bot_thread_participant" | "native";

/** What the platform reports about mentions in one message. */
export interface MentionFacts {
  canDetectMention: boolean;
  wasMentioned: boolean;
  hasAnyMention?: boolean;
  implicitMentionKinds?: readonly ImplicitMentionKind[];
}

export interface MentionPolicy {
  isGroup: boolean;
  requireMention: boolean;
  allowTextCommands: boolean;
  hasControlCommand: boolean;
  commandAuthorized: boolean;
  /** Overrides `implicitMentions`. */
  allowedImplicitMentionKinds?: readonly ImplicitMentionKind[];
  implicitMentions?: { replyToBot?: boolean; quotedBot?: boolean; threadParticipation?: boolean };
}

export interface MentionDecision {
  implicitMention: boolean;
  matchedImplicitMentionKinds: ImplicitMentionKind[];
  shouldBypassMention: boolean;
  effectiveWasMentioned: boolean;
  shouldSkip: boolean;
}

const POLICY_KEYS = {
  reply_to_bot: "replyToBot",
  quoted_bot: "quotedBot",
  bot_thread_participant: "threadParticipation",
} as const;

function isKindAllowed(
  kind: ImplicitMentionKind,
  { allowedImplicitMentionKinds, implicitMentions }: MentionPolicy,
): boolean {
  if (allowedImplicitMentionKinds) return allowedImplicitMentionKinds.includes(kind);
  return kind === "native" || implicitMentions?.[POLICY_KEYS[kind]] !== false;
}

/** Returns `[kind]` if `enabled`, else `[]`, for spreading into `implicitMentionKinds`. */
export function implicitMentionKindWhen(kind: ImplicitMentionKind, enabled: boolean): ImplicitMentionKind[] {
  return enabled ? [kind] : [];
}

/** Decides whether a message counts as a mention. An authorized control command bypasses `requireMention`. */
export function resolveInboundMentionDecision(
  params: { facts: MentionFacts; policy: MentionPolicy } | (MentionFacts & MentionPolicy),
): MentionDecision {
  const { facts, policy } = "facts" in params ? params : { facts: params, policy: params };
  const kinds = [...new Set(facts.implicitMentionKinds)].filter((kind) => isKindAllowed(kind, policy));
  const isAuthorizedCommand = policy.allowTextCommands && policy.hasControlCommand && policy.commandAuthorized;
  const mentionsNobody = !facts.wasMentioned && !facts.hasAnyMention;
  const shouldBypassMention = Boolean(policy.isGroup && policy.requireMention && mentionsNobody && isAuthorizedCommand);
  const effectiveWasMentioned = facts.wasMentioned || kinds.length > 0 || shouldBypassMention;
  return {
    implicitMention: kinds.length > 0,
    matchedImplicitMentionKinds: kinds,
    shouldBypassMention,
    effectiveWasMentioned,
    shouldSkip: Boolean(policy.requireMention && facts.canDetectMention && !effectiveWasMentioned),
  };
}
