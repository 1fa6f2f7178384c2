import { setFlagsFromString } from "node:v8";
import {
  type ImportProgress,
  type ImportReport,
  importOpenClaw,
  type RecordKind,
  type RequiredPlugin,
} from "@oc/openclaw-import";
import {
  createProgressReporter,
  formatNumber,
  formatTable,
  formatTime,
  type OutputOptions,
  printResult,
  toSingleLine,
} from "../output.ts";

const BAR_WIDTH = 30;
const REDRAW_INTERVAL_MS = 100;
const MAX_LISTED_NAMES = 10;
const CLEAR_LINE = "\r\x1b[K";

const formatKind = (kind: RecordKind | string): string =>
  kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

function formatProgress({ kind, completed, total }: ImportProgress): string {
  const fraction = completed / (total || 1);
  const bar = "#".repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
  return `[${bar}] ${Math.floor(fraction * 100)}% ${formatKind(kind)}`;
}

/** Draws a bar on standard error: in place on a terminal, and otherwise one line a second. Disposal erases it. */
function createProgressBar(): { update(progress: ImportProgress): void } & Disposable {
  const { isTTY } = process.stderr;
  const draw = isTTY ? (line: string) => process.stderr.write(CLEAR_LINE + line) : createProgressReporter();
  let drawnAt = -Infinity;
  return {
    update(progress) {
      if (performance.now() - drawnAt < REDRAW_INTERVAL_MS) return;
      drawnAt = performance.now();
      draw(formatProgress(progress));
    },
    [Symbol.dispose]: () => void (isTTY && draw("")),
  };
}

function formatSection(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [[title, ...lines.map((line) => `  ${toSingleLine(line)}`)].join("\n")] : [];
}

function formatNames(names: string[]): string {
  const listed = names.slice(0, MAX_LISTED_NAMES).join(", ");
  return names.length > MAX_LISTED_NAMES
    ? `${listed} and ${names.length - MAX_LISTED_NAMES} more (see --json)`
    : listed;
}

function formatInstallStep({ id, spec, directory }: RequiredPlugin): string {
  if (directory && !spec) return `${id}: copy ${directory}, and add the copy to plugins.load.paths`;
  if (id === "telegram" && !spec) return "telegram: add oc's examples/telegram to plugins.load.paths";
  return `${id}: oc plugins install ${spec ?? "<its npm package>"}`;
}

function formatReport(report: ImportReport): string {
  const { directory, stateDir, dryRun } = report;
  const rows = Object.entries(report.counts)
    .map(([kind, { imported, existing, skipped }]) => ({ kind, amounts: [imported, existing, skipped] }))
    .filter(({ amounts }) => amounts.some(Boolean))
    .map(({ kind, amounts }) => [formatKind(kind), ...amounts.map(formatNumber)]);
  const skipped = report.skipped.map(
    ({ kind, reason, names }) => `${formatKind(kind)}: ${formatNames(names)}. ${reason}.`,
  );
  const jobs = report.enabledJobs.map(
    ({ id, name, nextRunAtMs, isOverdue }) =>
      `${name} (${id}): ${isOverdue ? "overdue, so it runs when oc starts" : `next at ${formatTime(nextRunAtMs)}`}`,
  );
  return [
    dryRun
      ? `Dry run of ${directory} into ${stateDir}: nothing was written.`
      : `Imported ${directory} into ${stateDir}.`,
    formatTable(
      ["KIND", dryRun ? "TO IMPORT" : "IMPORTED", "EXISTING", "SKIPPED"],
      rows,
      "There is nothing to import.",
    ),
    ...formatSection("Skipped:", skipped),
    ...formatSection("Warnings:", report.warnings),
    ...formatSection("Enabled cron jobs, which run twice if OpenClaw is also running:", jobs),
    ...formatSection("Plugins to install:", report.plugins.map(formatInstallStep)),
    report.isIncomplete
      ? "Some files could not be read. Restore them, and import again."
      : "Run oc doctor to check the config and the plugins.",
  ].join("\n\n");
}

export async function importFromOpenClaw(
  directory: string | undefined,
  options: OutputOptions & { dryRun?: boolean },
): Promise<void> {
  // A batch of events survives into the old generation, which V8 would let grow to several times the live data.
  setFlagsFromString("--heap-growing-percent=30");
  let report: ImportReport;
  {
    using progressBar = createProgressBar();
    report = await importOpenClaw({ directory, dryRun: options.dryRun, onProgress: progressBar.update });
  }
  printResult(report, options, formatReport);
  if (report.isIncomplete) process.exitCode = 1;
}
