import type { Env } from "@oc/core";
import type { Database } from "@oc/db";

export interface ImportOptions {
  /** OpenClaw's state directory. Default `~/.openclaw`. */
  directory?: string;
  /** The target's state directory. Default: that of a host with `env`. */
  stateDir?: string;
  /** The target's database, which the caller closes. Default: the one that a host would open. */
  database?: Database;
  /** Default `process.env`. */
  env?: Env;
  /** Returns the report without storing a record or a file. Default `false`. */
  dryRun?: boolean;
  /** Called after each record, file and batch of transcript events. */
  onProgress?(progress: ImportProgress): void;
}

export interface ImportProgress {
  kind: RecordKind;
  /** The number of records, files and events that have been processed. */
  completed: number;
  total: number;
}

export type RecordKind =
  | "config"
  | "files"
  | "sessions"
  | "transcripts"
  | "events"
  | "pluginState"
  | "blobs"
  | "ingressEvents"
  | "pairedSenders"
  | "pairingRequests"
  | "credentials"
  | "cronJobs"
  | "cronRuns"
  | "flows"
  | "tasks";

export interface RecordCounts {
  /** Written by this run. In a dry run: those that would be. */
  imported: number;
  /** Already in the target, or written by an earlier import. */
  existing: number;
  skipped: number;
}

/** The records of one kind that were not imported for one reason. */
export interface SkippedRecords {
  kind: RecordKind;
  reason: string;
  names: string[];
}

export interface RequiredPlugin {
  id: string;
  /** The npm package from which OpenClaw installed it, if that is recorded. */
  spec?: string;
  /** Where OpenClaw has its code, if that is known. */
  directory?: string;
}

export interface ImportReport {
  directory: string;
  stateDir: string;
  dryRun: boolean;
  /** Whether a part of the source could not be read. `skipped` names it. Restore it, and import again. */
  isIncomplete: boolean;
  counts: Record<RecordKind, RecordCounts>;
  skipped: SkippedRecords[];
  /** The plugins that the source enables, or that own imported data. */
  plugins: RequiredPlugin[];
  /** The enabled cron jobs. They run on both hosts until OpenClaw is stopped. */
  enabledJobs: { id: string; name: string; nextRunAtMs?: number; isOverdue: boolean }[];
  /** What the operator must know or do. It contains no secret. */
  warnings: string[];
}
