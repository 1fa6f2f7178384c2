import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { errorCode, getErrorMessage } from "@oc/core";
import { BenchError } from "./errors.ts";
import { canRunOn, isPeer, PEER_RELEASES, type Side } from "./group.ts";
import { startTempServer } from "./postgres.ts";
import { publishResults } from "./publish.ts";
import { formatTable, type Line, type Measured, summarizeRow } from "./report.ts";
import { createRunner, type Runner } from "./runner.ts";
import { type Selection, selectRows } from "./select.ts";
import { groupByTopic } from "./topics.ts";

const USAGE = `Usage: npm run bench -- [groups and rows] [options]

  --rounds <n>          Runs of each side (default 3)
  --no-peers            Skip OpenClaw
  --postgres            Only our side, on a temporary PostgreSQL server, without targets
  --postgres-url <url>  The same, in temporary databases on this server
  --publish             Run all, on PostgreSQL too, and write the tables and the charts to docs/
  --profile <directory>    Write CPU profiles of our side there`;

const OPTIONS = {
  rounds: { type: "string", default: "3" },
  "no-peers": { type: "boolean" },
  postgres: { type: "boolean" },
  "postgres-url": { type: "string" },
  publish: { type: "boolean" },
  profile: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

/** Only the faster release is compared, so one that was far slower in the first round is not run again. */
function isFarSlower({ rounds }: Measured, side: Side): boolean {
  const getFirstFigure = (release: Side): number => rounds.find((round) => round.side === release)?.figures[0] ?? NaN;
  return isPeer(side) && PEER_RELEASES.some((other) => getFirstFigure(side) > 1.5 * getFirstFigure(other));
}

/** The sides alternate within each round, so that drift in the machine's speed favours none of them. */
async function measureGroup(
  runner: Runner,
  { group, rows }: Selection,
  sides: Side[],
  rounds: number,
  postgresSide: Side | undefined,
): Promise<Measured[]> {
  const measured = rows.map((row): Measured => ({ row, rounds: [] }));
  for (let round = 1; round <= rounds; round++) {
    console.error(`${group}: round ${round} of ${rounds}`);
    for (const side of round % 2 ? sides : sides.toReversed()) {
      const applicable = measured.filter(
        (entry) =>
          canRunOn(entry.row, side) &&
          (!entry.row.requiresPostgres || side === postgresSide) &&
          !(round > 1 && isFarSlower(entry, side)),
      );
      if (applicable.length === 0) continue;
      const figures = await runner.run(side, { group, rows: applicable.map(({ row }) => row) });
      for (const entry of applicable) entry.rounds.push({ side, figures: figures[entry.row.name] ?? [] });
    }
  }
  return measured.filter((entry) => entry.rounds.length > 0);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) throw new BenchError("BENCH_USAGE", "--rounds must be 1 or more");
  if (values.publish && (positionals.length > 0 || values["no-peers"] || values.postgres || values["postgres-url"]))
    throw new BenchError("BENCH_USAGE", "--publish needs every row and side");
  const selections = await selectRows(positionals);

  const onlyPostgres = Boolean(values.postgres || values["postgres-url"]);
  await using server = values.postgres || values.publish ? await startTempServer() : undefined;
  const url = server?.url ?? values["postgres-url"];
  const postgres = url ? ({ url, side: onlyPostgres ? "ours" : "postgres" } as const) : undefined;
  const others: Side[] = ["baseline", "library", ...(values["no-peers"] ? [] : PEER_RELEASES)];
  const requestedSides: Side[] = onlyPostgres ? ["ours"] : ["ours", ...others, ...(postgres ? [postgres.side] : [])];
  const sides = requestedSides.filter((side) => selections.some(({ rows }) => rows.some((row) => canRunOn(row, side))));
  const groups = selections.map(({ group }) => group);
  const profileDirectory = values.profile && resolve(values.profile);
  using runner = await createRunner({ groups, sides, postgres, profileDirectory });

  const linesByTopic = new Map<string, Line[]>();
  for (const [topic, topicSelections] of groupByTopic(selections)) {
    const measured: Measured[] = [];
    for (const selection of topicSelections)
      measured.push(...(await measureGroup(runner, selection, sides, rounds, postgres?.side)));
    const lines = measured.map((entry) => summarizeRow(entry, { withTargets: !onlyPostgres }));
    if (lines.length > 0) console.log(`${topic}\n\n${formatTable(lines)}\n`);
    if (lines.some((line) => line.Result === "missed")) process.exitCode = 1;
    linesByTopic.set(topic, lines);
  }
  if (values.publish) publishResults(linesByTopic);
}

try {
  await main();
} catch (error) {
  if (!errorCode(error)) throw error;
  console.error(getErrorMessage(error));
  process.exitCode = 2;
}
