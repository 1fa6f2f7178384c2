import type { MaybePromise } from "@oc/core";
import type { MentionFacts } from "../../policy/mention-decision.ts";

export type SenderIds = readonly (string | number)[] | null;

/** How strongly the platform vouches for an identifier. Any sender can choose a `mutable` one, such as a nickname. */
export type Authentication = "verified" | "asserted" | "unverified" | "mutable";

type Normalize = (id: string) => string | null | undefined;

export interface IdentityField {
  key?: string;
  /** An entry matches only an identifier of its own kind. */
  kind?: string;
  normalize?: Normalize;
  normalizeEntry?: Normalize;
  normalizeSubject?: Normalize;
  /** Default `asserted`. */
  authentication?: Authentication | ((value: string) => Authentication | undefined);
  /** The same as `authentication: "mutable"`. */
  dangerous?: boolean | ((value: string) => boolean | undefined);
}

export interface Identifier {
  kind: string;
  value: string;
}

/** How a channel identifies senders: by the fields of this object or of `primary`, and by `aliases`. */
export interface SenderIdentity extends IdentityField {
  primary?: IdentityField;
  aliases?: (IdentityField & { key: string })[];
  isWildcardEntry?(entry: string): boolean;
  /** Returning `undefined` selects the default comparison. */
  matchEntry?(params: { subject: { identifiers: Identifier[] }; entry: Identifier }): boolean | undefined;
}

export interface Subject {
  stableId?: string | number | null;
  aliases?: Record<string, string | number | null | undefined>;
  /** The strength of this message's identifiers, by field key. */
  authentication?: Record<string, Authentication | undefined>;
}

/** `members` maps a channel id, or `*` for every channel, to sender ids. */
export type AccessGroups = Record<string, { type?: string; members?: Record<string, (string | number)[]> }>;

/** A room's or a thread's own rule. */
export interface RoutePolicy {
  configured?: boolean;
  allowed?: boolean;
  enabled?: boolean;
  precedence?: number;
  blockReason?: string;
  senderPolicy?: string;
  senderAllowFrom?: SenderIds;
  senderAllowFromSource?: "effective-dm" | "effective-group";
}

/** The parameters that are constant for one channel account. */
export interface AccountAccessParams {
  channelId: string;
  accountId?: string;
  identity?: SenderIdentity;
  accessGroups?: AccessGroups;
  /** The source of the access groups if `accessGroups` is omitted. */
  cfg?: { accessGroups?: AccessGroups };
  /** Memberships that the channel has already determined. */
  accessGroupMembership?: { kind: string; groupName: string }[];
  /** Decides the groups of any type other than `message.senders`. A rejection counts as `false`. */
  resolveAccessGroupMembership?(params: {
    name: string;
    group: object;
    channelId: string;
    accountId?: string;
    subject: Subject;
  }): MaybePromise<boolean>;
  readStoreAllowFrom?(account: {
    channelId: string;
    accountId?: string;
    dmPolicy: string;
  }): Promise<SenderIds | undefined>;
  /** Reads the host's pairing store if `readStoreAllowFrom` is omitted. */
  useDefaultPairingStore?: boolean;
}

export interface CommandAccessParams {
  allowTextCommands?: boolean;
  /** Default: `allowTextCommands`. */
  hasControlCommand?: boolean;
  /** Overrides `allowFrom` and the paired senders for command authorization. */
  commandOwnerAllowFrom?: SenderIds;
  /** With `none`, only senders on the group's allowlist may run commands in the group. */
  groupOwnerAllowFrom?: string;
  /** With `effective`, the group's allowlist also authorizes commands in a direct chat. */
  directGroupAllowFrom?: string;
  commandGroupAllowFromFallbackToAllowFrom?: boolean;
  /** With `useAccessGroups: false`, `deny` authorizes no sender. Every other combination applies the allowlists. */
  modeWhenAccessGroupsOff?: string;
  useAccessGroups?: boolean;
  /** `false` omits the command check. */
  requested?: boolean;
}

export interface AccessPolicy {
  dmPolicy?: string;
  groupPolicy?: string;
  /** Whether an empty `groupAllowFrom` means `allowFrom`. Default `true`. */
  groupAllowFromFallbackToAllowFrom?: boolean;
  /** The weakest identifier that can match an entry. Default `asserted`. */
  minIdentifierAuthentication?: Authentication;
  /** `enabled` is the same as `minIdentifierAuthentication: "mutable"`. */
  mutableIdentifierMatching?: string;
  activation?: { requireMention?: boolean; allowTextCommands?: boolean; order?: string };
}

export interface AccessParams extends AccountAccessParams, Pick<AccessPolicy, "dmPolicy" | "groupPolicy"> {
  subject: Subject;
  conversation: { kind: string };
  allowFrom?: SenderIds;
  groupAllowFrom?: SenderIds;
  providerMissingFallbackApplied?: boolean;
  /** With the `authMode` `command`, the command check replaces the sender check; `none` and `route-only` omit it. */
  event?: { mayPair?: boolean; authMode?: string };
  route?: RoutePolicy | RoutePolicy[];
  mentionFacts?: MentionFacts;
  command?: CommandAccessParams | false;
  policy?: AccessPolicy;
}

export interface AccessDecision {
  decision: "allow" | "block" | "pairing";
  reasonCode: string;
}

export interface AllowlistState {
  normalizedEntries: Identifier[];
  hasMatchableEntries: boolean;
}

export interface AccessResult {
  state: { allowlists: Record<"dm" | "group", AllowlistState> };
  /** The outcome of all checks together. */
  ingress: AccessDecision & { admission: "dispatch" | "drop" | "skip" | "pairing-required"; decisiveGateId: string };
  senderAccess: AccessDecision & {
    allowed: boolean;
    gate: { allowed: boolean; reasonCode: string };
    effectiveAllowFrom: string[];
    effectiveGroupAllowFrom: string[];
    providerMissingFallbackApplied: boolean;
  };
  routeAccess: { allowed: boolean; reason?: string };
  commandAccess: Record<"requested" | "authorized" | "shouldBlockControlCommand", boolean>;
  activationAccess: Record<"ran" | "allowed" | "shouldSkip" | "effectiveWasMentioned" | "shouldBypassMention", boolean>;
}

export type ResolverSettings = AccountAccessParams &
  AccessPolicy & { defaultDmPolicy?: string; defaultGroupPolicy?: string };

/** `channel.inbound.ingress`: decides whether a sender may message the bot and run commands. */
export interface IngressAccess {
  resolve(params: AccessParams): Promise<AccessResult>;
  /** The same as `resolve`. */
  resolveStable(params: AccessParams): Promise<AccessResult>;
  /** Binds an account's settings to `resolve`. By default only `message` can start a pairing. */
  createResolver(
    settings: ResolverSettings,
  ): Record<"message" | "command" | "event", (params: Omit<AccessParams, "channelId">) => Promise<AccessResult>>;
}
