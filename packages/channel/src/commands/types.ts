import type { Agent } from "@oc/agent";
import type { SessionEntry } from "@oc/session-store";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";

/** The text for the agent, with the settings that apply to this turn only. */
export interface AgentPrompt {
  prompt: string;
  invokedSkill?: string;
  thinkLevel?: string;
  verboseLevel?: string;
}

/** The `payloads` of a handled command, `undefined` for an ignored one, or else the prompt for the agent. */
export type CommandResult = { payloads: ReplyPayload[] | undefined } | AgentPrompt;

/** One call of a built-in command by an authorized sender. */
export interface CommandCall {
  agent: Pick<Agent, "sessionModels" | "listActiveRuns" | "readMessages">;
  message: InboundMessage;
  entry: SessionEntry | undefined;
  /** The text after the command's name. */
  args: string;
  /** Merges `patch` into the session entry. A field that is `undefined` is deleted. */
  patchEntry(patch: Partial<SessionEntry>): Promise<unknown>;
}
