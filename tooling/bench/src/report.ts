import { PEER_RELEASES, type Row, type Side } from "./group.ts";
import { getMedian } from "./measure.ts";

const GROWTH_LIMIT = 1.5;
const HEADINGS = [
  "Workload",
  "Unit",
  "Ours",
  "Peer",
  "Faster peer",
  "Baseline",
  "Library",
  "Ratio",
  "Target",
  "Result",
  "PostgreSQL",
] as const;

/** A row with what each side measured, round by round. */
export interface Measured {
  row: Row;
  rounds: { side: Side; figures: number[] }[];
}

export type Line = Partial<Record<(typeof HEADINGS)[number], string>>;

const formatFigure = (figure: number): string => figure.toLocaleString("en-US", { maximumSignificantDigits: 3 });
const formatResult = (met: boolean): string => (met ? "met" : "missed");

export function summarizeRow({ row, rounds }: Measured, { withTargets }: { withTargets: boolean }): Line {
  /** NaN for a side that did not run. */
  const getFigure = (side: Side, position = 0): number =>
    getMedian(rounds.flatMap((round) => (round.side === side ? (round.figures[position] ?? []) : [])));
  const getTargetCells = (target: string, met: boolean): Line =>
    withTargets || row.requiresPostgres ? { Target: target, Result: formatResult(met) } : {};
  const ours = (row.requiresPostgres && getFigure("postgres")) || getFigure("ours");
  const baseline = getFigure("baseline");
  const library = getFigure("library");
  const postgres = getFigure("postgres");
  const line: Line = {
    Workload: row.title,
    Unit: row.unit ?? "µs",
    Ours: formatFigure(ours),
    Baseline: baseline ? formatFigure(baseline) : "",
    PostgreSQL: postgres && !row.requiresPostgres ? formatFigure(postgres) : "",
    Library: library && "run" in row ? `${row.library?.name} ${formatFigure(library)}` : "",
  };

  if ("large" in row) {
    const large = getFigure("ours", 1);
    const growth = { Ours: `${formatFigure(ours)} → ${formatFigure(large)}`, Ratio: `${formatFigure(large / ours)}x` };
    const { maxRatio = GROWTH_LIMIT } = row;
    return { ...line, ...growth, ...getTargetCells(`≤ ${maxRatio}x`, large / ours <= maxRatio) };
  }
  if ("runLibrary" in row) {
    const libraryFigure = getFigure("postgres", 1) || getFigure("ours", 1);
    const ratio = libraryFigure / ours;
    const comparison = { Library: `${row.library} ${formatFigure(libraryFigure)}`, Ratio: `${formatFigure(ratio)}x` };
    return { ...line, ...comparison, ...getTargetCells(`${row.libraryTarget}x`, ratio >= row.libraryTarget) };
  }
  if ("minimum" in row && row.minimum) return { ...line, ...getTargetCells(`≥ ${row.minimum}`, ours >= row.minimum) };
  if (!("target" in row)) return row.limit ? { ...line, ...getTargetCells(`≤ ${row.limit}`, ours <= row.limit) } : line;

  const [release] = PEER_RELEASES.filter((side) => getFigure(side)).sort((a, b) => getFigure(a) - getFigure(b));
  if (!release) return line;
  const peer = getFigure(release);
  const comparison = { Peer: formatFigure(peer), "Faster peer": release, Ratio: `${formatFigure(peer / ours)}x` };
  return { ...line, ...comparison, ...getTargetCells(`${row.target}x`, peer / ours >= row.target) };
}

/** Formats a Markdown table that is also readable in a terminal. Empty columns are omitted. */
export function formatTable(lines: Line[]): string {
  const columns = HEADINGS.filter((heading) => lines.some((line) => line[heading])).map((heading) => {
    const cells = [heading, ...lines.map((line) => line[heading] ?? "")];
    const width = Math.max(...cells.map((cell) => cell.length));
    const isText = heading === "Workload";
    const padded = cells.map((cell) => (isText ? cell.padEnd(width) : cell.padStart(width)));
    return padded.toSpliced(1, 0, (isText ? "" : ":").padStart(width, "-"));
  });
  return Array.from(
    { length: lines.length + 2 },
    (_, index) => `| ${columns.map((cells) => cells[index]).join(" | ")} |`,
  ).join("\n");
}
