/** An attachment of an inbound message. */
export interface InboundAttachment {
  path?: string;
  url?: string;
  contentType?: string;
  fileName?: string;
  kind?: string;
  transcribed?: boolean;
  messageId?: string;
}

export interface HistoryEntry {
  sender: string;
  body: string;
  timestamp?: number;
}

export interface CommandTurn {
  kind: "normal" | "text-slash" | "native";
  source: string;
  authorized: boolean;
  commandName?: string;
  body?: string;
}

/** An inbound message in OpenClaw's shape. `inbound.buildContext` creates one. Unknown fields pass through. */
export interface MsgContext {
  /** The message text, possibly with an envelope. */
  Body?: string;
  /** The text as the sender typed it. */
  RawBody?: string;
  /** The text for command parsing, such as `RawBody` without a leading mention. */
  CommandBody?: string;
  BodyForAgent?: string;
  BodyForCommands?: string;
  /** The transcript of a voice message. */
  Transcript?: string;
  /** Default: `RawBody`, else `Transcript`, else `Body`. */
  rawText?: string;
  /** The agent's prompt. Default: `BodyForAgent`, else `CommandBody`, else `rawText`. */
  agentText?: string;
  /** The text that is parsed for commands. Default: `BodyForCommands`, else `CommandBody`, else `rawText`. */
  commandText?: string;

  From?: string;
  To?: string;
  /** Default: a key derived from the channel and the sender. */
  SessionKey?: string;
  ParentSessionKey?: string;
  /** Overrides `SessionKey` if `CommandSource` is `native`. */
  CommandTargetSessionKey?: string;
  AgentId?: string;
  AccountId?: string;
  NativeChannelId?: string;
  ChatId?: string;
  ThreadParentId?: string;
  MessageThreadId?: string | number;
  DmScope?: string;
  Provider?: string;
  Surface?: string;
  /** The reply's channel. Default: `Surface`, else `Provider`. */
  OriginatingChannel?: string;
  /** The reply's recipient. Default: `To`. */
  OriginatingTo?: string;
  /** The platform's message id. Duplicates are detected by it. */
  MessageSid?: string;
  MessageSidFull?: string;
  MessageSids?: string[];
  Timestamp?: number;
  /** A `room_event` runs a turn, but no command, and delivers no reply. */
  InboundEventKind?: "user_request" | "room_event";

  ChatType?: string;
  ConversationLabel?: string;
  BotUsername?: string;
  GroupSubject?: string;
  GroupChannel?: string;
  GroupSpace?: string;
  GroupMembers?: string;
  /** The only field that reaches the model as an instruction. Never set it to a user's text. */
  GroupSystemPrompt?: string;
  WasMentioned?: boolean;
  InboundHistory?: HistoryEntry[];

  SenderId?: string;
  SenderName?: string;
  SenderUsername?: string;
  SenderTag?: string;
  SenderE164?: string;
  SenderIsBot?: boolean;
  MemberRoleIds?: string[];
  /** The sender runs the host, as the terminal chat's user does, and is therefore an owner. */
  SenderIsOperator?: boolean;
  /** The owners' ids. Tools receive `senderIsOwner: true` if `SenderId` is among them. */
  OwnerAllowFrom?: (string | number)[];
  /** Whether the sender may run commands. Any value other than `true` means no. */
  CommandAuthorized?: boolean;
  /** A further layer of the tool policy, for this message's turn. */
  ConversationToolPolicy?: ToolLists;
  CommandSource?: "text" | "native";
  CommandTurn?: CommandTurn;

  ReplyToId?: string;
  ReplyToIdFull?: string;
  ReplyToBody?: string;
  ReplyToSender?: string;
  ReplyToIsQuote?: boolean;
  ForwardedFrom?: string;
  ForwardedFromType?: string;
  ForwardedFromId?: string;
  ForwardedDate?: number;
  ThreadStarterBody?: string;
  ThreadHistoryBody?: string;
  ThreadLabel?: string;

  media?: InboundAttachment[];
  /** Finalizing moves the six `Media*` fields into `media`. */
  MediaPath?: string;
  MediaPaths?: string[];
  MediaUrl?: string;
  MediaUrls?: string[];
  MediaType?: string;
  MediaTypes?: string[];
  LocationLat?: number;
  LocationLon?: number;
  LocationName?: string;
  LocationAddress?: string;
  /** Additional context, which reaches the model as untrusted data. */
  ChannelPromptContext?: string[];
  ChannelStructuredContext?: { label: string; type?: string; payload: unknown }[];
  [field: string]: unknown;
}

/** A `MsgContext` whose derived fields are set. */
export interface FinalizedContext extends MsgContext {
  Body: string;
  rawText: string;
  agentText: string;
  commandText: string;
  CommandAuthorized: boolean;
}

export type ToolLists = Partial<Record<"allow" | "alsoAllow" | "deny", string[]>>;
