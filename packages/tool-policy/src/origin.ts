import type { ToolLists } from "./layer.ts";

/** The sender of a run's message, as the channel identifies them. */
export interface Sender {
  channel?: string;
  id?: string;
  e164?: string;
  username?: string;
  name?: string;
  /** The run acts for a sender who is not recorded. It may be anyone, so the rules of every sender apply. */
  isUnknown?: boolean;
}

/** A group or a direct chat on a channel. */
export interface Conversation {
  channel: string;
  /** If it is unknown, the settings of every account apply. */
  accountId?: string;
  isDirect: boolean;
  /** The keys that may identify it in the channel's settings, most specific first. Case is ignored. */
  ids: readonly string[];
  /** The guild or team that contains a group. */
  spaceId?: string;
  /** The lists that the channel's plugin supplies. `fallback` applies only if the channel's settings have no rule. */
  tools?: { required?: ToolLists; fallback?: ToolLists };
}

/** Who requested a run, and where. */
export interface RunOrigin {
  /** Without one, only the `"*"` entry of a `toolsBySender` map matches. */
  sender?: Sender;
  /** The settings of each one apply. */
  conversations: readonly Conversation[];
}
