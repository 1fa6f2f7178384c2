import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatTable, type Line } from "./report.ts";

const DOCS = join(import.meta.dirname, "../../../docs");
const WIDTH = 900;
const LABELS = 480;
const ROW = 22;
const DECADE = 160;

/** The scale is logarithmic, and a bar starts at 1x. */
const getPosition = (ratio: string): number =>
  Math.round(LABELS + DECADE * Math.log10(Number.parseFloat(ratio.replace(",", ""))));

function drawBar({ Workload = "", Ratio = "", Target = "", Result }: Line, index: number): string {
  const top = 36 + index * ROW;
  const end = getPosition(Ratio);
  const target = getPosition(Target);
  const fill = Result === "met" ? "#2a7ab9" : "#c8553d";
  const title = Workload.replaceAll("`", "");
  return [
    `<text x="${LABELS - 30}" y="${top + 12}" text-anchor="end">${title.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`,
    `<rect x="${Math.min(LABELS, end)}" y="${top}" width="${Math.abs(end - LABELS)}" height="16" fill="${fill}"/>`,
    `<path d="M${target} ${top - 1}v18" stroke="#000" stroke-width="2"/>`,
    `<text x="${Math.max(end, target) + 6}" y="${top + 12}">${Ratio}${Result === "met" ? "" : ", missed"}</text>`,
  ].join("");
}

function drawChart(topic: string, lines: Line[]): string {
  const otherSide = lines.every((line) => line.Peer) ? "OpenClaw" : "the table's peer or library";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${44 + lines.length * ROW}" font-family="sans-serif" font-size="12">`,
    `<title>${topic}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="${WIDTH / 2}" y="20" text-anchor="middle">Times better than ${otherSide}, on a logarithmic scale. The black mark is the target.</text>`,
    ...lines.map(drawBar),
    "</svg>\n",
  ].join("\n");
}

/** Writes the chart of the rows that have a target against another side, and returns the topic's Markdown. */
function publishTopic([topic, lines]: [string, Line[]]): string {
  const chartPath = `performance/${topic.toLowerCase().replaceAll(" ", "-")}.svg`;
  const comparedLines = lines.filter(({ Ratio, Target = "" }) => Ratio && /^\d/.test(Target));
  if (comparedLines.length === 0) return `## ${topic}\n\n${formatTable(lines)}\n\n`;
  writeFileSync(join(DOCS, chartPath), drawChart(topic, comparedLines));
  return `## ${topic}\n\n![The ratios of the table below](${chartPath})\n\n${formatTable(lines)}\n\n`;
}

/** Replaces the results in docs/performance.md, and their charts. */
export function publishResults(linesByTopic: Map<string, Line[]>): void {
  const page = join(DOCS, "performance.md");
  mkdirSync(join(DOCS, "performance"), { recursive: true });
  const results = [...linesByTopic].map(publishTopic).join("");
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(/(?<=<!-- results:start -->\n\n).*(?=<!-- results:end -->)/s, () => results),
  );
}
