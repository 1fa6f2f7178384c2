import { join } from "node:path";
import type { TranscriptApi } from "@oc/transcript-runtime";
import type { Group, Probe, Work } from "../group.ts";
import { createInstantModelConfig, REPLY } from "../instant-model.ts";
import { assertEqual, timeEach } from "../measure.ts";

/** 5,000 of these are more than twice the default context window. */
const SENTENCES = "A message of a few lines, as people write them in a chat. ".repeat(3);
const WARM_UP_TURNS = 5;
const MEASURED_TURNS = 40;

/** Creates the session, which the peer requires beforehand, and returns a function that runs a turn in it. */
async function openSession({ api }: Probe, sessionId: string): Promise<() => Promise<void>> {
  const { agent, config, state } = api.runtime;
  const session = { agentId: "main", sessionKey: `agent:main:${sessionId}` };
  const workspaceDir = join(state.resolveStateDir(), "workspace");
  await agent.session.upsertSessionEntry({ ...session, entry: { sessionId, updatedAt: Date.now() } });
  return async () => {
    const run = { ...session, sessionId, workspaceDir, config: config.current(), runId: crypto.randomUUID() };
    const { payloads } = await agent.runEmbeddedAgent({ ...run, prompt: "Say hello.", timeoutMs: 120_000 });
    assertEqual(payloads[0]?.text, REPLY);
  };
}

/** Returns the CPU time of a turn in a session that has `size` earlier messages. */
function measureTurnAfter(size: number): Work<Probe> {
  const id = { agentId: "main", sessionId: `after-${size}` };
  let filled = 0;
  return async (probe) => {
    const { appendSessionTranscriptMessageByIdentity: append } =
      await probe.sdk<TranscriptApi>("session-transcript-runtime");
    for (; filled < size; filled++) {
      const message = { role: filled % 2 ? "assistant" : "user", content: [{ type: "text", text: SENTENCES }] };
      await append({ ...id, message });
    }
    const runTurn = await openSession(probe, id.sessionId);
    // The first turn compacts a history that exceeds the context window.
    for (let turn = 0; turn < WARM_UP_TURNS; turn++) await runTurn();
    const startUsage = process.cpuUsage();
    for (let turn = 0; turn < MEASURED_TURNS; turn++) await runTurn();
    const { user, system } = process.cpuUsage(startUsage);
    return (user + system) / MEASURED_TURNS;
  };
}

export default {
  config: createInstantModelConfig,
  rows: [
    {
      name: "agent-first-turn",
      title: "First agent turn of a session (not like for like)",
      target: 80,
      usesDatabase: true,
      // Loaded without its gateway, the older release rescans its manifests on each call.
      peers: ["2026.9.6"],
      async run(probe) {
        const runFirstTurn = async (): Promise<void> => (await openSession(probe, crypto.randomUUID()))();
        // The first turns import the runner, which would use up the warm-up.
        for (let turn = 0; turn < WARM_UP_TURNS; turn++) await runFirstTurn();
        return timeEach(runFirstTurn);
      },
    },
    {
      name: "agent-turn-history",
      title: "CPU time of a turn with 10,000 earlier messages ÷ with 10",
      unit: "ratio",
      limit: 3,
      usesDatabase: true,
      run: async (probe) => (await measureTurnAfter(10_000)(probe)) / (await measureTurnAfter(10)(probe)),
    },
    {
      name: "agent-turn-growth",
      title: "CPU time of a turn, 5,000 → 50,000 earlier messages",
      small: measureTurnAfter(5000),
      large: measureTurnAfter(50_000),
    },
  ],
} satisfies Group;
