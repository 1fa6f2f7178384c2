import type { Skill } from "./types.ts";

const MAX_LISTED_SKILLS = 150;
const MAX_LIST_CHARS = 18_000;
const INSTRUCTIONS =
  "## Skills\n\nA skill has instructions for one kind of task. If a task matches a description below, read the file at that skill's location and follow it. Paths in a skill are relative to its directory.";
const LIST_START = "<available_skills>\n";
const LIST_END = "</available_skills>";
const XML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** A source returns the same objects until a file changes. */
const formattedSkills = new WeakMap<Skill, string>();

const escapeXml = (text: string): string => text.replace(/[&<>"']/g, (character) => XML_ENTITIES[character] ?? "");

function formatSkill({ name, description, path }: Skill): string {
  return `<skill><name>${escapeXml(name)}</name><description>${escapeXml(description)}</description><location>${escapeXml(path)}</location></skill>\n`;
}

const getSkillXml = (skill: Skill): string => formattedSkills.getOrInsertComputed(skill, formatSkill);

interface SkillsPrompt {
  /** The section of the system prompt. Absent if no skill is listed. */
  text?: string;
  listed: Skill[];
  /** Names the skills that exceed the limits. */
  warning?: string;
}

/** Lists the skills that the model may invoke, sorted by name. If they exceed a limit, the first of `skills` are kept. */
export function buildSkillsPrompt(
  skills: readonly Skill[],
  { maxCount = MAX_LISTED_SKILLS, maxChars = MAX_LIST_CHARS },
): SkillsPrompt {
  const listed: Skill[] = [];
  const omittedNames: string[] = [];
  let remainingChars = maxChars - LIST_START.length - LIST_END.length;
  for (const skill of skills) {
    if (!skill.isModelInvocable) continue;
    const { length } = getSkillXml(skill);
    if (listed.length < maxCount && length <= remainingChars) {
      listed.push(skill);
      remainingChars -= length;
    } else omittedNames.push(skill.name);
  }
  const entries = listed.sort((a, b) => (a.name < b.name ? -1 : 1)).map(getSkillXml);
  return {
    listed,
    text: listed.length > 0 ? `${INSTRUCTIONS}\n\n${LIST_START}${entries.join("")}${LIST_END}` : undefined,
    warning:
      omittedNames.length > 0
        ? `Omitted skills from the system prompt, which lists at most ${maxCount} in ${maxChars} characters: ${omittedNames.join(", ")}`
        : undefined,
  };
}
