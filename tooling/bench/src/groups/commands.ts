import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Group } from "../group.ts";
import { assertEqual } from "../measure.ts";

const SESSIONS = 1000;
const RUNS = 7;

/** The median milliseconds of Node with these arguments. */
function timeNode(args: string[], checkOutput: (output: string) => void): number {
  const times = Array.from({ length: RUNS }, () => {
    const startedAt = performance.now();
    checkOutput(execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" }));
    return performance.now() - startedAt;
  });
  return times.sort((a, b) => a - b)[(RUNS - 1) / 2] as number;
}

export default {
  rows: [
    {
      name: "oc-sessions-list",
      title: "`oc sessions list`, 1,000 sessions",
      unit: "ms",
      async run({ api }) {
        const add = (_: unknown, serial: number): Promise<void> =>
          api.runtime.agent.session.upsertSessionEntry({
            sessionKey: `agent:main:chat:direct:${serial}`,
            entry: { sessionId: `s-${serial}`, updatedAt: serial + 1 },
          });
        await Promise.all(Array.from({ length: SESSIONS }, add));
        const oc = fileURLToPath(new URL("main.js", import.meta.resolve("@oc/cli")));
        return timeNode([oc, "sessions", "list"], (output) => assertEqual(output.includes(`s-${SESSIONS - 1}`), true));
      },
      baseline: async () => timeNode(["--print", "1"], (output) => assertEqual(output, "1\n")),
    },
  ],
} satisfies Group;
