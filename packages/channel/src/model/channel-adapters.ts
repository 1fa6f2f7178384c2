import type { TableMode } from "@oc/channel-text";
import type { Config } from "@oc/config";
import type { ToolLists } from "./message-context.ts";
import type { ReplyPayload } from "./reply-payload.ts";

/** A channel's rules for its allowlist entries. */
export interface PairingRules {
  /** Returns the form in which an entry is stored and compared. */
  normalizeAllowEntry?(entry: string): string;
  /** Returns the entry that an approval stores instead of the sender's id. `null` stores nothing. */
  resolveApprovalStoreEntry?(request: { id: string; meta?: Record<string, string> }): string | null | undefined;
}

export interface OutboundMessage {
  cfg: Config;
  to: string;
  text: string;
  accountId?: string;
  replyToId?: string;
  threadId?: string | number;
}

export interface SentMessage {
  channel?: string;
  messageId?: string;
  chatId?: string;
}

/** Sends the replies that have no `deliver` callback: those of recovered turns, subagents and heartbeats. */
export interface OutboundAdapter {
  /** Accepted for OpenClaw plugins. It has no effect. */
  deliveryMode?: "direct" | "gateway" | "hybrid";
  /** The chunk length unless the config sets `textChunkLimit`. Default 4,000. */
  textChunkLimit?: number;
  /** Replaces the default chunking. */
  chunker?: ((text: string, limit: number) => string[]) | null;
  /** Rewrites a reply's text for the platform, before it is chunked. */
  sanitizeText?(params: { text: string; payload: ReplyPayload; cfg: Config; accountId?: string }): string;
  /** Sends one chunk. */
  sendText?(message: OutboundMessage): Promise<SentMessage>;
  /** Sends one attachment. Without it, the URL is sent as text. */
  sendMedia?(message: OutboundMessage & { mediaUrl: string }): Promise<SentMessage>;
  /** Sends a whole payload. It is used for structured content, and for everything if `sendText` is absent. */
  sendPayload?(message: OutboundMessage & { payload: ReplyPayload }): Promise<SentMessage>;
}

export interface ThreadBinding {
  boundAt: number;
  lastActivityAt: number;
  idleTimeoutMs?: number;
  maxAgeMs?: number;
}

export interface BindingTarget {
  targetSessionKey: string;
  accountId?: string;
}

export interface ApprovalActor {
  cfg: Config;
  accountId?: string;
  senderId?: string;
}

type GroupSender = ApprovalActor & { groupId: string } & Partial<
    Record<"groupChannel" | "groupSpace" | "senderName" | "senderUsername" | "senderE164", string>
  >;

export interface ApprovalCapability {
  /** Whether a sender who may run commands may also send `/approve`. Default: every such sender may. */
  authorizeActorAction?(actor: ApprovalActor & { action: "approve"; approvalKind: "plugin" }): { authorized: boolean };
}

/** The members of a `ChannelPlugin` that the message pipeline reads. */
export interface ChannelAdapters {
  /** Unique among channels. Case is ignored. */
  id: string;
  meta?: { id?: string; label?: string; aliases?: string[] };
  capabilities?: {
    chatTypes?: string[];
    media?: boolean;
    nativeCommands?: boolean;
    blockStreaming?: boolean;
    /** Whether peer ids that differ only in case are one peer. Default: only for IRC, Twitch, XMPP and email addresses. */
    caseInsensitiveIds?: boolean;
    tts?: { voice?: { synthesisTarget?: "audio-file" | "voice-note" } };
  };
  outbound?: OutboundAdapter;
  /** The fallback for a missing `outbound.sendText` or `outbound.sendMedia`. */
  message?: { send?: { text?: OutboundAdapter["sendText"]; media?: OutboundAdapter["sendMedia"] } };
  pairing?: PairingRules;
  approvalCapability?: ApprovalCapability;
  groups?: {
    /** Restricts the tools of a group for which the channel's section has no `tools` or `toolsBySender` rule. */
    resolveToolPolicy?(group: GroupSender): ToolLists | undefined;
  };
  messaging?: {
    /** The table mode unless the config sets `markdown.tables`. Default `code`. */
    defaultMarkdownTableMode?: TableMode;
    /** Rewrites each reply. `null` drops it. */
    transformReplyPayload?(params: { payload: ReplyPayload; cfg: Config; accountId?: string }): ReplyPayload | null;
  };
  /** Implements `channel.threadBindings` for this channel. */
  conversationBindings?: {
    setIdleTimeoutBySessionKey?(params: BindingTarget & { idleTimeoutMs: number }): ThreadBinding[];
    setMaxAgeBySessionKey?(params: BindingTarget & { maxAgeMs: number }): ThreadBinding[];
    setIdleTimeoutBySessionKeyAsync?(params: BindingTarget & { idleTimeoutMs: number }): Promise<ThreadBinding[]>;
    setMaxAgeBySessionKeyAsync?(params: BindingTarget & { maxAgeMs: number }): Promise<ThreadBinding[]>;
  };
}

/** Read access to the registered channels. */
export interface ChannelLookup<Channel extends ChannelAdapters = ChannelAdapters> {
  /** Looks a channel up by id or alias, ignoring case. */
  find(id: string | null | undefined): Channel | undefined;
  list(): Channel[];
}
