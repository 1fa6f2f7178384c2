import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

const createSkill = (description, fields = "") => `---\ndescription: ${description}\n${fields}\n---\nBODY\nsecond\n`;
const createGatedSkill = (openclaw) => createSkill("d", `metadata: ${JSON.stringify({ openclaw })}`);

async function setUp(options = {}) {
  const kit = await createTestHost(options);
  onTestFinished(kit.close);
  const { stateDir, agent } = kit.host.runtime;
  async function runTurn(params?) {
    kit.model.reply("ok");
    await agent.run({ sessionKey: "agent:main:main", prompt: "hi", ...params });
    return kit.model.requests.at(-1);
  }
  return {
    ...kit,
    stateDir,
    runTurn,
    listSkills: async (params?, tag = "name") =>
      Array.from((await runTurn(params)).system.matchAll(new RegExp(`<${tag}>(.*?)</`, "g")), ([, text]) => text),
    listWarnings: () => kit.logs.filter(({ level }) => level === "warn").map(({ message }) => message),
    writeFile(path, content) {
      mkdirSync(dirname(join(stateDir, path)), { recursive: true });
      writeFileSync(join(stateDir, path), content);
    },
    async callRead(args, text = "read") {
      kit.model.reply({ toolCalls: [{ name: "read", arguments: args }] }, "ok");
      await kit.channel.send(text);
      return kit.model.requests.at(-1).text;
    },
  };
}

test("lists skills escaped and without bodies, in a stable prompt", async () => {
  const { runTurn, stateDir } = await setUp({ skills: { a: createSkill("x < y & z") } });
  const { system } = await runTurn();
  expect(system).toContain(
    `<name>a</name><description>x &lt; y &amp; z</description><location>${stateDir}/skills/a/SKILL.md</location>`,
  );
  expect(system).not.toContain("BODY");
  expect((await runTurn()).system).toBe(system);
});

test("each edit applies from the next turn", async () => {
  const { listSkills, writeFile, stateDir } = await setUp();
  expect(await listSkills()).toEqual([]);
  for (const version of "12345") {
    writeFile("skills/group/a/SKILL.md", createSkill(`v${version}`));
    expect(await listSkills({}, "description")).toEqual([`v${version}`]);
  }
  writeFile("skills/group/b/SKILL.md", createSkill("b"));
  rmSync(join(stateDir, "skills/group/a"), { recursive: true });
  expect(await listSkills()).toEqual(["b"]);
});

test("sources apply in precedence, and a plugin's must be inside it", async () => {
  const extra = createTempDirectory({ "a/SKILL.md": createSkill("extra") });
  const { listSkills, writeFile, load } = await setUp({ config: { skills: { load: { extraDirs: [extra] } } } });
  const outside = createTempDirectory({ "c/SKILL.md": createSkill("outside") });
  const plugin = writePlugin("p", "export default () => {}", {
    "openclaw.plugin.json": { id: "p", configSchema: {}, skills: ["./skills", outside] },
    "skills/a/SKILL.md": createSkill("plugin"),
    "skills/b/SKILL.md": createSkill("plugin"),
  });
  expect((await load(plugin)).warnings).toEqual([expect.stringContaining(outside)]);
  expect(await listSkills({}, "description")).toEqual(["extra", "plugin"]);
  for (const source of ["skills", ".agents/skills", "workspace/.agents/skills", "workspace/skills"]) {
    writeFile(`${source}/a/SKILL.md`, createSkill(source));
    expect(await listSkills({}, "description")).toEqual([source, "plugin"]);
  }
});

test("requirements and settings select the skills", async () => {
  const skills = {
    always: createGatedSkill({ always: true, requires: { env: ["UNSET"] } }),
    met: createGatedSkill({
      os: [process.platform],
      requires: { env: ["SET", "KEY"], bins: ["sh"], anyBins: ["absent", "sh"], config: ["skills.entries"] },
    }),
    os: createGatedSkill({ always: true, os: ["aix"] }),
    ...Object.fromEntries(
      ["env", "bins", "anyBins", "config"].map((key) => [key, createGatedSkill({ requires: { [key]: ["absent"] } })]),
    ),
    disabled: createSkill("d"),
    unresolved: createSkill("d"),
    hidden: createSkill("d", "disable-model-invocation: true"),
  };
  const entries = { met: { env: { KEY: "k" } }, disabled: { enabled: false }, unresolved: { enabled: `\${UNSET}` } };
  const { listSkills } = await setUp({ skills, env: { SET: "1" }, config: { skills: { entries } } });
  expect(await listSkills()).toEqual(["always", "met"]);
  expect(process.env.KEY).toBeUndefined();
});

test("allow lists narrow the skills, and read is offered only with one", async () => {
  const skills = { a: createSkill("d"), b: createSkill("d"), c: createSkill("d") };
  const agents = { defaults: { skills: ["a", "b"] }, entries: { main: {}, other: { skills: ["c"] } } };
  const { listSkills, runTurn, host, model } = await setUp({ skills, config: { agents } });
  expect(await listSkills()).toEqual(["a", "b"]);
  expect(await listSkills({ sessionKey: "agent:other:main" })).toEqual(["c"]);
  expect((await runTurn({ skillFilter: [] })).tools.map(({ name }) => name)).not.toContain("read");

  model.reply("ok");
  await host.runtime.forPlugin({ id: "p" }).channel.reply.dispatchReplyWithBufferedBlockDispatcher({
    ctx: { Body: "hi", SessionKey: "agent:main:main" },
    cfg: host.runtime.config.current(),
    dispatcherOptions: { deliver: async () => {} },
    replyOptions: { skillFilter: ["b", "c"] },
  });
  expect(model.requests.at(-1).system.match(/<name>./g)).toEqual(["<name>b"]);
});

test("read is confined to the directories of the listed skills", async () => {
  const skills = { a: createSkill("d"), ab: createSkill("d", "disable-model-invocation: true") };
  const { callRead, stateDir } = await setUp({ skills });
  symlinkSync(join(stateDir, "openclaw.json"), join(stateDir, "skills/a/link"));
  expect(await callRead({ path: `${stateDir}/skills/a/SKILL.md` })).toBe(skills.a);
  expect(await callRead({ path: `${stateDir}/skills/a/SKILL.md`, offset: 5, limit: 1 })).toBe("BODY\n");
  for (const path of ["a/link", "a/../../openclaw.json", "ab/SKILL.md", "a/absent"])
    expect(await callRead({ path: `${stateDir}/skills/${path}` })).toContain("is not a file of an available skill");
  expect(await callRead({ path: `${stateDir}/skills/ab/SKILL.md` }, "/ab")).toBe(skills.ab);
});

test("read never opens MEMORY.md", async () => {
  const { callRead, writeFile } = await setUp({ config: { skills: { load: { extraDirs: ["workspace"] } } } });
  writeFile("workspace/SKILL.md", createSkill("d"));
  writeFile("workspace/MEMORY.md", "private");
  expect(await callRead({ path: "MEMORY.md" })).toContain("is not a file of an available skill");
});

test("the tool policy applies to read", async () => {
  const { callRead } = await setUp({ skills: { a: createSkill("d") }, config: { tools: { deny: ["read"] } } });
  expect(await callRead({ path: "../skills/a/SKILL.md" })).toContain('no tool named "read"');
});

test("/skill and /<name> start a turn for an authorized sender", async () => {
  const skills = { "trip-plan": createSkill("d"), internal: createSkill("d", "user-invocable: false") };
  const { channel, model } = await setUp({ skills });
  async function getPrompt(text) {
    model.reply("ok");
    await channel.send(text);
    return model.requests.at(-1).text;
  }
  expect(await getPrompt("/trip_plan to Lyon")).toMatch(/Use the skill "trip-plan".*\n\nto Lyon$/);
  expect(await getPrompt("/skill internal")).toContain('Use the skill "internal"');
  expect(await getPrompt("/internal")).toMatch(/\/internal$/);
  expect((await channel.send("/skill absent"))[0].text).toContain('no skill named "absent"');
  expect(await channel.send("/trip-plan", { authorized: false })).toEqual([]);
  expect(model.requests).toHaveLength(3);
});

test.each([
  ["a byte order mark and CRLF", "\ufeff\r\n--- \r\ndescription: Use when: asked\r\n---"],
  ["a folded scalar", "---\nDescription: >\n  Use when:\n  asked\n---\n"],
  ["no-break spaces", "---\nname:\u00a0a\ndescription:\u00a0Use when: asked\n---\n"],
  ["a wrapped line", "---\ndescription: Use when:\n  asked\n---\n"],
  [
    "inline JSON",
    '---\ndescription: "Use when: asked"\nmetadata:\n  {\n    "openclaw": { "always": true },\n  }\n---\n',
  ],
])("accepts a SKILL.md with %s", async (_, text) => {
  const { listSkills } = await setUp({ skills: { a: text } });
  expect(await listSkills({}, "description")).toEqual(["Use when: asked"]);
});

test.each([
  ["must start with YAML frontmatter", "# Title"],
  ['"description" is repeated', "---\ndescription: a\ndescription: b\n---\n"],
  ["no description", "---\nname: bad\n---\n"],
  ["at line", createSkill("d", "metadata: { open")],
  ["true or false", createSkill("d", "disable-model-invocation: maybe")],
  ["not UTF-8", Buffer.from(createSkill("d"), "utf16le")],
  ["the limit is 256000", createSkill("d") + "x".repeat(256_000)],
])("an invalid SKILL.md is logged once with %j", async (cause, text) => {
  const { listSkills, listWarnings } = await setUp({ skills: { bad: text, good: createSkill("d") } });
  await listSkills();
  expect(await listSkills()).toEqual(["good"]);
  expect(listWarnings()).toEqual([expect.stringMatching(new RegExp(`bad/SKILL.md.*${cause}`))]);
});

test("skips a link out of the source, a cycle and a seventh level", async () => {
  const skills = { "1/2/3/4/5/six": createSkill("d"), "1/2/3/4/5/6/seven": createSkill("d") };
  const { listSkills, stateDir, listWarnings } = await setUp({ skills });
  symlinkSync(createTempDirectory({ "SKILL.md": createSkill("d") }), join(stateDir, "skills/outside"));
  symlinkSync(join(stateDir, "skills"), join(stateDir, "skills/1/cycle"));
  expect(await listSkills()).toEqual(["six"]);
  expect(listWarnings()).toEqual([expect.stringContaining("skills/outside")]);
});

test("the list is limited, and the omitted skills are logged", async () => {
  const skills = Object.fromEntries(Array.from({ length: 160 }, (_, index) => [100 + index, createSkill("d")]));
  const { runTurn, listWarnings } = await setUp({ skills });
  const [list] = /<available_skills>.*<\/available_skills>/s.exec((await runTurn()).system);
  expect(list.length).toBeLessThanOrEqual(18_000);
  expect(list.length).toBeGreaterThan(17_500);
  expect(listWarnings()).toEqual([expect.stringContaining("258, 259")]);
});

test("an agent's unresolved allow list allows no skill", async () => {
  const agents = { entries: { main: { skills: "${UNSET}" } } };
  const { listSkills } = await setUp({ skills: { a: createSkill("d") }, config: { agents } });
  expect(await listSkills()).toEqual([]);
});
