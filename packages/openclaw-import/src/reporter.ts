import { errorCode, getErrorMessage } from "@oc/core";
import { SkipError, UnreadableError } from "./errors.ts";
import type { ImportOptions, ImportReport, RecordCounts, RecordKind, SkippedRecords } from "./types.ts";

const RECORD_KINDS = [
  "config",
  "files",
  "sessions",
  "transcripts",
  "events",
  "pluginState",
  "blobs",
  "ingressEvents",
  "pairedSenders",
  "pairingRequests",
  "credentials",
  "cronJobs",
  "cronRuns",
  "flows",
  "tasks",
] as const satisfies RecordKind[];

/** The codes with which a store rejects one record. Any other error, such as a full disk, ends the import. */
const REJECTION_CODE = /INVALID|LIMIT_EXCEEDED|AGENT_MISMATCH/;

type Findings = Pick<ImportReport, "isIncomplete" | "counts" | "skipped" | "enabledJobs" | "warnings">;

/** Collects the outcome of each record, and reports progress. */
export class Reporter {
  readonly findings: Findings;
  /** The expected number of records. It is an estimate, because some records contain others. */
  total = 0;
  #completed = 0;
  readonly #onProgress: ImportOptions["onProgress"];
  readonly #skippedByReason = new Map<string, SkippedRecords>();

  constructor(onProgress: ImportOptions["onProgress"]) {
    this.#onProgress = onProgress;
    const counts = Object.fromEntries(RECORD_KINDS.map((kind) => [kind, { imported: 0, existing: 0, skipped: 0 }]));
    this.findings = {
      isIncomplete: false,
      counts: counts as Findings["counts"],
      skipped: [],
      enabledJobs: [],
      warnings: [],
    };
  }

  count(kind: RecordKind, outcome: keyof RecordCounts, amount = 1): void {
    this.findings.counts[kind][outcome] += amount;
    this.#completed += amount;
    this.#onProgress?.({ kind, completed: this.#completed, total: Math.max(this.total, this.#completed) });
  }

  skip(kind: RecordKind, name: string, reason: string): void {
    const group = this.#skippedByReason.getOrInsert(`${kind} ${reason}`, { kind, reason, names: [] });
    if (group.names.push(name) === 1) this.findings.skipped.push(group);
    this.count(kind, "skipped");
  }

  /** Records `error` as the reason for a skip if it concerns only this record, and otherwise rethrows it. */
  skipOrRethrow(kind: RecordKind, name: string, error: unknown): void {
    if (!(error instanceof SkipError || REJECTION_CODE.test(errorCode(error) ?? ""))) throw error;
    if (error instanceof UnreadableError) this.findings.isIncomplete = true;
    this.skip(kind, name, getErrorMessage(error));
  }

  warn(message: string): void {
    this.findings.warnings.push(message);
  }
}
