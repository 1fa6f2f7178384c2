// `/model`, `/think` and `/verbose`, which store their argument in the session entry.
import type { SessionModel } from "@oc/agent";
import { getAgentSetting } from "@oc/config";
import { errorCode, getErrorMessage, getOwnProperty } from "@oc/core";
import type { SessionEntry } from "@oc/session-store";
import type { InboundMessage } from "../model/inbound-message.ts";
import { createReply, isResetWord, splitFirstWord } from "./arguments.ts";
import type { CommandCall, CommandResult } from "./types.ts";

const VERBOSE_LEVELS: Record<string, string> = { on: "on", true: "on", off: "off", false: "off", full: "full" };
const MAX_LISTED_MODELS = 50;
const NO_MODEL_OVERRIDE = { providerOverride: undefined, modelOverride: undefined };

export const formatModel = ({ provider, model }: { provider?: string; model?: string }): string =>
  `${provider}/${model}`;

/** Returns the model of the session's next turn. */
export function resolveSessionModel({
  agent,
  message,
  entry,
}: Omit<CommandCall, "args" | "patchEntry">): Promise<SessionModel> {
  return agent.sessionModels.resolve({ config: message.config, agentId: message.target.agentId, entry });
}

/** Returns `off`, `on` or `full`: the session's level, else the agent's `verboseDefault`. */
export function resolveVerboseLevel({ config, target }: InboundMessage, entry?: SessionEntry | null): string {
  const level = getOwnProperty(VERBOSE_LEVELS, entry?.verboseLevel ?? "");
  return level ?? getAgentSetting(config, target.agentId, "verboseDefault") ?? "off";
}

async function listModels(call: CommandCall): Promise<CommandResult> {
  const { config, target } = call.message;
  const names = await call.agent.sessionModels.list({ config, agentId: target.agentId });
  const omittedCount = names.length - MAX_LISTED_MODELS;
  return createReply(
    `Model: ${formatModel(await resolveSessionModel(call))}`,
    names.length > 0 &&
      `Available: ${names.slice(0, MAX_LISTED_MODELS).join(", ")}${omittedCount > 0 ? ` and ${omittedCount} more` : ""}`,
    "Select one with /model <provider/model or alias>, or return to the configured one with /model default.",
  );
}

/** `/model [name|default|list|status] [-s] [prompt]` */
export async function runModelCommand(call: CommandCall): Promise<CommandResult> {
  const { agent, message, entry, patchEntry } = call;
  const [name, rest] = splitFirstWord(call.args);
  if (/^(?:|list|status)$/i.test(name)) return listModels(call);
  if (entry?.modelSelectionLocked) return createReply("The model of this session is locked.");
  const prompt = rest.replace(/^(?:-s|--session)(?:\s+|$)/, "");
  if (name.startsWith("-") || /^--?[a-z]+(?:\s|$)/.test(prompt))
    return createReply("Usage: /model <name>. It changes only this session: edit the config to change a default.");

  const query = { config: message.config, agentId: message.target.agentId };
  let selected: SessionModel;
  try {
    selected = await (isResetWord(name) ? agent.sessionModels.resolve(query) : agent.sessionModels.select(query, name));
  } catch (error) {
    if (errorCode(error) !== "AGENT_MODEL_REJECTED") throw error;
    return createReply(`${getErrorMessage(error)}. Send /model to list the models.`);
  }
  const { provider: providerOverride, model: modelOverride, profileId } = selected;
  const previousProvider = await resolveSessionModel(call).then(
    ({ provider }) => provider,
    () => undefined,
  );
  // An auth profile belongs to one provider.
  const authProfileOverride =
    profileId ?? (previousProvider === providerOverride ? entry?.authProfileOverride : undefined);
  await patchEntry({
    authProfileOverride,
    ...(isResetWord(name) ? NO_MODEL_OVERRIDE : { providerOverride, modelOverride }),
  });
  return prompt ? { prompt } : createReply(`This session now uses ${formatModel(selected)}.`);
}

/** `/think [level|default] [prompt]`. With a prompt, the level applies to that turn only. */
export async function runThinkCommand(call: CommandCall): Promise<CommandResult> {
  const [word, prompt] = splitFirstWord(call.args);
  if (isResetWord(word)) {
    await call.patchEntry({ thinkingLevel: undefined });
    return prompt ? { prompt } : createReply("The thinking level is the default again.");
  }
  const { thinkingLevel, thinkingLevels } = await resolveSessionModel(call);
  const options = `Options: ${thinkingLevels.join(", ")}, default.`;
  if (!word) return createReply(`Thinking level: ${thinkingLevel}. ${options}`);
  const level = call.agent.sessionModels.normalizeThinkingLevel(word);
  if (!level || !thinkingLevels.includes(level))
    return createReply(`This session's model has no such thinking level. ${options}`);
  if (prompt) return { prompt, thinkLevel: level };
  await call.patchEntry({ thinkingLevel: level });
  return createReply(`Thinking level set to ${level}.`);
}

/** `/verbose [on|off|full|default] [prompt]`. With a prompt, the level applies to that turn only. */
export async function runVerboseCommand({ message, entry, args, patchEntry }: CommandCall): Promise<CommandResult> {
  const [word, prompt] = splitFirstWord(args);
  const level = isResetWord(word) ? resolveVerboseLevel(message) : getOwnProperty(VERBOSE_LEVELS, word.toLowerCase());
  if (!level)
    return createReply(`Verbose level: ${resolveVerboseLevel(message, entry)}. Options: on, off, full, default.`);
  if (prompt) return { prompt, verboseLevel: level };
  await patchEntry({ verboseLevel: isResetWord(word) ? undefined : level });
  return createReply(`Verbose level set to ${level}.`);
}
