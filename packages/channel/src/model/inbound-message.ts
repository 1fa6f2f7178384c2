import type { TurnOptions } from "@oc/agent";
import type { Config } from "@oc/config";
import type { FinalizedContext, InboundAttachment, ToolLists } from "./message-context.ts";
import type { TurnTarget } from "./turn-target.ts";

/** One inbound message, as the turn pipeline reads it. `api/to-inbound-message.ts` creates it from a `MsgContext`. */
export interface InboundMessage {
  /** The config snapshot that the channel dispatched the message with. */
  readonly config: Config;
  readonly target: TurnTarget;
  /** The channel's own form of the message. Only hooks receive it. */
  readonly context: FinalizedContext;
  /** The platform's message id. */
  readonly id?: string;
  /** `id`, qualified with the chat, agent, thread and sender. It is `""` if the message has no `id`. */
  readonly dedupeKey: string;
  readonly timestamp?: number;
  /** A room event runs a turn, but no command, and delivers no reply. */
  readonly isRoomEvent: boolean;
  readonly sender: {
    readonly id?: string;
    readonly name?: string;
    /** The platform address that the message came from. In a group it is the group's. */
    readonly address?: string;
    readonly username?: string;
    readonly e164?: string;
    readonly isOwner?: boolean;
  };
  /** Absent in a direct chat. `spaceId` is the guild or team. */
  readonly group?: { readonly id: string; readonly name?: string; readonly spaceId?: string };
  /** The text as the sender typed it. */
  readonly rawText: string;
  /** The agent's prompt. */
  readonly agentText: string;
  readonly command: {
    /** The text to parse for a command. */
    readonly text: string;
    readonly isAuthorized: boolean;
    readonly source?: "text" | "native";
    readonly botUsername?: string;
  };
  readonly attachments: readonly InboundAttachment[];
  readonly hasLocation: boolean;
  /** Returns the sender, room, quotes and history, as untrusted data for the model. Only an agent run needs it. */
  getPromptContext(): TurnOptions["context"];
  /** The operator's additional instructions for this chat. */
  readonly systemPrompt?: string;
  /** Restricts the tools of the turn. */
  readonly toolsAllow?: readonly string[];
  /** The channel's restrictions: `required` from the message, and `fallback` from `groups.resolveToolPolicy`. */
  readonly conversationTools?: { required?: ToolLists; fallback?: ToolLists };
}
