import { format as formatArguments } from "node:util";
import { getErrorMessage, lazy, type Redactor, redactText, stripControlCharacters } from "@oc/core";

/** Captured so that results still go to standard output after `divertConsole`. */
const { log } = console;

export interface OutputOptions {
  json?: boolean;
}

export type Cell = string | number | undefined;

/** Prints the error's message, or its stack if `OC_DEBUG` is set, and sets the exit code to 1. */
export function printError(error: unknown): void {
  console.error(
    process.env.OC_DEBUG ? error : `oc: ${stripControlCharacters(redactText(getErrorMessage(error), "diagnostic"))}`,
  );
  process.exitCode = 1;
}

/** Redirects plugins' console output to standard error, so that it does not mix with a command's result. */
export function divertConsole(): void {
  console.log = console.info = console.debug = console.error;
}

/** Redacts the console's output, because many plugins log with `console` instead of `api.logger`. */
export function redactConsole(redactor: Redactor): void {
  for (const method of ["debug", "log", "info", "warn", "error"] as const) {
    const print = console[method];
    console[method] = (...args) => print(redactor.redactText(formatArguments(...args)));
  }
}

/** Prints `result` as JSON with `--json`, else as the text that `format` returns. */
export function printResult<Result>(result: Result, { json }: OutputOptions, format: (result: Result) => string): void {
  // `JSON.stringify` does not escape DEL and the C1 control characters, and terminals interpret some of them.
  const escapeControl = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  log(
    json
      ? JSON.stringify(result, null, 2).replace(/[\x7f-\x9f]/g, escapeControl)
      : stripControlCharacters(format(result)),
  );
}

/** Collapses white space and removes control characters, so that untrusted text cannot forge a line. */
export const toSingleLine = (text: Cell): string =>
  stripControlCharacters(String(text ?? "").replace(/\s+/g, " ")).trim() || "-";

/** Formats `rows` as aligned columns, or returns `emptyText` if there are none. */
export function formatTable(titles: string[], rows: Cell[][], emptyText: string): string {
  if (rows.length === 0) return emptyText;
  const lines = [titles, ...rows].map((cells) => cells.map(toSingleLine));
  // Column widths are capped, so one long cell misaligns only its own row.
  const widths = titles.map((_, column) =>
    lines.reduce((maxWidth, line) => Math.max(maxWidth, line[column]?.length ?? 0), 0),
  );
  const padCell = (cell: string, column: number): string => cell.padEnd(Math.min(widths[column] ?? 0, 70));
  return lines.map((cells) => cells.map(padCell).join("  ").trimEnd()).join("\n");
}

/** Formats epoch milliseconds as an ISO 8601 time in UTC, to the second. */
export const formatTime = (ms: number | undefined): string | undefined =>
  ms ? new Date(ms).toJSON()?.replace(/\.\d+/, "") : undefined;

/** `toLocaleString` creates a formatter on each call, which is most of the time of a long table. */
const getNumberFormat = lazy(() => new Intl.NumberFormat("en-US"));

/** Formats `amount` with thousands separators. */
export const formatNumber = (amount: number): string => getNumberFormat().format(amount);

export const formatCount = (amount: number, noun: string): string =>
  `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** Returns a function that prints a status to standard error at most once a second, starting after the first second. */
export function createProgressReporter(): (status: string) => void {
  let printedAt = performance.now();
  return (status) => {
    if (performance.now() - printedAt < 1000) return;
    printedAt = performance.now();
    console.error(toSingleLine(status));
  };
}
