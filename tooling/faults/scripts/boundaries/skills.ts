import { join } from "node:path";
import { createList, createText, MIB, startHost, writeFile } from "../boundary-host.ts";

const FRONTMATTER = "---\ndescription: A skill\n---\n";
const MAX_SKILL_BYTES = 256_000;

/** Returns the last request of a turn in a workspace with `files`. */
async function runInWorkspace(directory, files, { toolCalls = [], skills = {} } = {}) {
  for (const [name, content] of Object.entries(files)) writeFile(directory, name, content);
  await using kit = await startHost(directory, { config: { agents: { defaults: { workspace: directory } }, skills } });
  return await kit.runTurn(toolCalls);
}

const countSkills = ({ system }) => system.split("<skill>").length - 1;

const defineSkillFileBoundary = (createContent) => ({
  limit: MAX_SKILL_BYTES,
  attempt: async (size, directory) =>
    countSkills(await runInWorkspace(directory, { "skills/a/SKILL.md": createContent(size) })) === 1,
});

export default {
  "workspace file": {
    limit: 20_000,
    attempt: async (size, directory) =>
      (await runInWorkspace(directory, { "AGENTS.md": createText(size) })).system.includes(createText(size)),
  },
  "workspace files in total": {
    limit: 60_000,
    async attempt(size, directory) {
      const entries = ["AGENTS.md", "SOUL.md", "IDENTITY.md"].map((name) => [name, createText(15_000)]);
      const lastText = "y".repeat(size - 45_000);
      const { system } = await runInWorkspace(directory, { ...Object.fromEntries(entries), "USER.md": lastText });
      return system.includes(lastText);
    },
  },
  "SKILL.md of text": defineSkillFileBoundary((size) => FRONTMATTER.padEnd(size, "x")),
  "SKILL.md of blank lines": defineSkillFileBoundary((size) => FRONTMATTER.padStart(size, "\n")),
  "SKILL.md of frontmatter keys": defineSkillFileBoundary((size) =>
    FRONTMATTER.replace("\n", `\n${createList(25_000, (index) => `k${index}: v\n`).join("")}`).padEnd(size),
  ),
  "SKILL.md of blank lines, without frontmatter": {
    limit: MAX_SKILL_BYTES,
    async attempt(size, directory) {
      await using kit = await startHost(directory, { skills: { blank: "\n".repeat(size) } });
      await kit.runTurn();
      return kit.logs.some(({ message }) => message.includes("must start with YAML frontmatter"));
    },
  },
  "listed skills": {
    limit: 150,
    async attempt(size, directory) {
      const files = Object.fromEntries(createList(size, (index) => [`skills/${index}/SKILL.md`, FRONTMATTER]));
      const skills = { limits: { maxSkillsPromptChars: MIB } };
      return countSkills(await runInWorkspace(directory, files, { skills })) === size;
    },
  },
  "skill list characters": {
    limit: 18_000,
    async attempt(size, directory) {
      const measureList = async (length) => {
        const files = { "skills/a/SKILL.md": `---\ndescription: ${createText(length)}\n---\n` };
        return (await runInWorkspace(directory, files)).system.match(/<available_skills>.*<\/available_skills>/s)?.[0]
          .length;
      };
      const markupLength = (await measureList(1)) - 1;
      return (await measureList(size - markupLength)) === size;
    },
  },
  "skill depth": {
    limit: 6,
    attempt: async (size, directory) =>
      countSkills(await runInWorkspace(directory, { [`skills/${"a/".repeat(size)}SKILL.md`]: FRONTMATTER })) === 1,
  },
  "skill directories": {
    limit: 5000,
    async attempt(size, directory) {
      // The source and the skill's directory count too.
      const files = Object.fromEntries(createList(size - 2, (index) => [`skills/${index}/note.txt`, ""]));
      return countSkills(await runInWorkspace(directory, { ...files, "skills/last/SKILL.md": FRONTMATTER })) === 1;
    },
  },
  "file for the read tool": {
    limit: 4 * MIB,
    async attempt(size, directory) {
      const files = { "skills/a/SKILL.md": FRONTMATTER, "skills/a/data.txt": "First line".padEnd(size, "\n") };
      const toolCalls = [{ name: "read", arguments: { path: join(directory, "skills/a/data.txt") } }];
      return (await runInWorkspace(directory, files, { toolCalls })).text.startsWith("First line");
    },
  },
};
