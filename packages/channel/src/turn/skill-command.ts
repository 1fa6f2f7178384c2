import type { Agent } from "@oc/agent";
import { splitFirstWord } from "../commands/arguments.ts";
import type { CommandResult } from "../commands/types.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import { hasControlCommand, type ParsedCommand } from "../policy/command-detection.ts";

/** Some platforms allow only `_` as a separator in a command, so `/trip_plan` matches the skill `trip-plan`. */
const toCommandName = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "_");

/** Handles `/skill <name> [input]` and `/<name> [input]`. Resolves to `undefined` if `parsed` is neither. */
export async function resolveSkillCommand(
  skills: Pick<Agent["skills"], "list">,
  { config, target, command }: InboundMessage,
  parsed: ParsedCommand,
  skillFilter: readonly string[] | undefined,
): Promise<CommandResult | undefined> {
  const isExplicit = parsed.name === "skill";
  if (!isExplicit && hasControlCommand(command.text, config, command)) return undefined;
  const [name, input] = isExplicit ? splitFirstWord(parsed.args) : [parsed.name, parsed.args];
  const available = await skills.list({ config, agentId: target.agentId, skillFilter });
  const matches = available.filter(
    (skill) => (isExplicit || skill.isUserInvocable) && toCommandName(skill.name) === toCommandName(name),
  );
  const skill = matches.find((match) => match.name === name) ?? matches[0];
  if (!skill && !isExplicit) return undefined;
  if (!command.isAuthorized) return { payloads: undefined };
  if (!skill) {
    const reason = name ? `There is no skill named "${name}".` : "Usage: /skill <name> [input].";
    return { payloads: [{ text: `${reason} Skills: ${available.map((item) => item.name).join(", ") || "none"}` }] };
  }
  const instruction = `Use the skill "${skill.name}" for this request. Read ${skill.path} first, and follow it.`;
  return { prompt: input ? `${instruction}\n\n${input}` : instruction, invokedSkill: skill.name };
}
