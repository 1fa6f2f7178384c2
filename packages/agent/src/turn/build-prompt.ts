import { assertResolved, findAgent } from "@oc/config";
import { type Logger, raceWithSignal } from "@oc/core";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { PromptChanges } from "../hooks/types.ts";
import { joinParagraphs } from "../messages/content-blocks.ts";
import { resolveAgentIdentity } from "../settings/identity.ts";
import { readWorkspaceFiles } from "../settings/workspace-files.ts";
import { getUserText, type TurnContext } from "./turn-context.ts";

const BASE_SYSTEM_PROMPT =
  "You are a helpful assistant. Use the tools you are given when they help, and answer briefly.";

/** The skills and memory sections of the system prompt. */
type Sections = readonly (string | undefined)[];

/** The system prompt, and the context to put around the user message. */
export interface Prompt extends Pick<PromptChanges, "prependContext" | "appendContext"> {
  systemPrompt: string;
}

/** Joins the context of the three prompt hooks in execution order. Only the last can change the system prompt. */
async function runPromptHooks(hooks: Pick<HookBus, "run">, turn: TurnContext): Promise<PromptChanges> {
  const { hookContext } = turn;
  const { agentId, sessionKey } = turn.session;
  const event = { prompt: getUserText(turn), messages: [...turn.transcript.history] };
  const queuedInjections = await turn.takeInjections();
  const [prepended, appended] = ["prepend_context", "append_context"].map((expected) =>
    joinParagraphs(...queuedInjections.filter(({ placement }) => placement === expected).map(({ text }) => text)),
  );
  const prepared = await hooks.run("agent_turn_prepare", { ...event, queuedInjections }, hookContext);
  const heartbeat =
    turn.params.trigger === "heartbeat"
      ? await hooks.run("heartbeat_prompt_contribution", { agentId, sessionKey }, hookContext)
      : undefined;
  const built = await hooks.run("before_prompt_build", event, hookContext);
  return {
    ...built,
    prependContext: joinParagraphs(
      prepended,
      prepared?.prependContext,
      heartbeat?.prependContext,
      built?.prependContext,
    ),
    appendContext: joinParagraphs(appended, prepared?.appendContext, heartbeat?.appendContext, built?.appendContext),
  };
}

function injectsWorkspaceFiles({ config, agentId }: TurnContext["session"]): boolean {
  const sections = [findAgent(config, agentId), config.agents?.defaults];
  for (const section of sections) assertResolved(section, "contextInjection");
  return sections.find((section) => section?.contextInjection)?.contextInjection !== "never";
}

/** Whether any evidence says that the turn, or the turn that started it, serves a group or a channel. */
function isGroupTurn({ params, session, entry, origin }: TurnContext): boolean {
  return (
    Boolean(params.groupId) ||
    [params.chatType, entry.chatType].some((chatType) => chatType === "group" || chatType === "channel") ||
    /(?:^|:)(?:group|channel):/i.test(session.sessionKey) ||
    origin.conversations.some(({ isDirect }) => !isDirect)
  );
}

function buildDefaultSystemPrompt(turn: TurnContext, sections: Sections, logger: Logger): string {
  const { params, session } = turn;
  const isLightweight = params.bootstrapContextMode === "lightweight" || !injectsWorkspaceFiles(session);
  const files = isLightweight ? [] : readWorkspaceFiles(session, { isGroup: isGroupTurn(turn), logger });
  const name = resolveAgentIdentity(session.config, session.agentId)?.name;
  const identity = name && `Your name is ${name}.`;
  return joinParagraphs(BASE_SYSTEM_PROMPT, identity, ...sections, ...files, params.extraSystemPrompt);
}

/** Builds the prompt from the prompt hooks, the agent's identity, `sections` and the workspace files. Load the history first. */
export async function buildPrompt(
  { hooks, logger }: { hooks: Pick<HookBus, "run">; logger: Logger },
  turn: TurnContext,
  sections: Sections,
): Promise<Prompt> {
  const changes = await raceWithSignal(runPromptHooks(hooks, turn), turn.signal);
  const { prependSystemContext, appendSystemContext, prependContext, appendContext } = changes;
  const base = changes.systemPrompt ?? buildDefaultSystemPrompt(turn, sections, logger);
  return {
    systemPrompt: joinParagraphs(prependSystemContext, base, appendSystemContext),
    prependContext,
    appendContext,
  };
}
