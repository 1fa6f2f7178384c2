import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Group, Probe } from "../group.ts";
import { createInstantModelConfig, REPLY } from "../instant-model.ts";
import { assertEqual } from "../measure.ts";

const WARM_UP_TURNS = 200;
const MEASURED_TURNS = 500;

/** Creates a workspace with `skillCount` skills. The returned function times a new session's turn in it. */
function createTurnTimer({ api }: Probe, skillCount: number): () => Promise<number> {
  const { agent, state } = api.runtime;
  const workspaceDir = join(state.resolveStateDir(), `workspace-${skillCount}`);
  mkdirSync(workspaceDir, { recursive: true });
  for (let index = 0; index < skillCount; index++) {
    const directory = join(workspaceDir, "skills", `skill-${index}`);
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, "SKILL.md"), `---\ndescription: Handles task ${index}\n---\nInstructions.\n`);
  }
  return async () => {
    const id = crypto.randomUUID();
    const run = { sessionId: id, sessionKey: `agent:main:${id}`, runId: id, workspaceDir, timeoutMs: 120_000 };
    const startedAt = performance.now();
    const { payloads } = await agent.runEmbeddedAgent({ ...run, prompt: "Say hello." });
    assertEqual(payloads[0]?.text, REPLY);
    return performance.now() - startedAt;
  };
}

export default {
  config: createInstantModelConfig,
  rows: [
    {
      name: "skills-turn",
      title: "Turn with 150 skills, relative to one with none",
      unit: "ratio",
      limit: 1.5,
      async run(probe) {
        const timeWithSkills = createTurnTimer(probe, 150);
        const timeWithoutSkills = createTurnTimer(probe, 0);
        let withSkillsMs = 0;
        let withoutSkillsMs = 0;
        // Alternating, so that warm-up and other load affect both alike.
        for (let turn = -WARM_UP_TURNS; turn < MEASURED_TURNS; turn++) {
          if (turn === 0) withSkillsMs = withoutSkillsMs = 0;
          withSkillsMs += await timeWithSkills();
          withoutSkillsMs += await timeWithoutSkills();
        }
        return withSkillsMs / withoutSkillsMs;
      },
    },
  ],
} satisfies Group;
