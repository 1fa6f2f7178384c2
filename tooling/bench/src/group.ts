import type { PluginRuntime } from "@oc/runtime";
import type Sqlite from "better-sqlite3";

export const PEER_RELEASES = ["2026.7.2-beta.5", "2026.9.6"] as const;
export type PeerRelease = (typeof PEER_RELEASES)[number];

/** The probe plugin's view of whichever host loaded it. */
export interface Probe {
  api: { runtime: PluginRuntime; config: Record<string, unknown> };
  /** Imports `openclaw/plugin-sdk/<subpath>`. */
  sdk<Module>(subpath: string): Promise<Module>;
}

/** Runs the workload, verifies its results, and returns the figure. Lower is better. */
export type Work<Subject> = (subject: Subject) => Promise<number>;

/** An alternative to oc. It receives the same kind of database as the baseline. */
export interface Library {
  name: string;
  run: Work<Sqlite.Database>;
}

interface NamedRow {
  /** Selects the row on the command line. */
  name: string;
  title: string;
  /** Default: microseconds per operation. */
  unit?: "µs" | "ms" | "MB" | "ratio" | "count";
  /** It runs on PostgreSQL only, and is omitted from a run without a server. */
  requiresPostgres?: boolean;
}

interface SingleRow extends NamedRow {
  run: Work<Probe>;
  /** The same job with no validation, on an empty database of the same durability. */
  baseline?: Work<Sqlite.Database>;
  library?: Library;
  /** Whether a full run also times it on PostgreSQL. Default: the group's setting. */
  usesDatabase?: boolean;
}

export interface ComparedRow extends SingleRow {
  /** The minimum of the faster peer's figure divided by ours. */
  target: number;
  /** The releases that can run it. Default: all. */
  peers?: readonly PeerRelease[];
}

/** Ours only. */
export interface UncomparedRow extends SingleRow {
  /** The maximum figure. */
  limit?: number;
  /** The minimum figure, for one of which more is better. */
  minimum?: number;
}

/** Ours only: the same work on some data, and on ten times as much. */
export interface GrowthRow extends NamedRow {
  small: Work<Probe>;
  large: Work<Probe>;
  /** The maximum of the large figure divided by the small one. Default 1.5, for a cost per operation. */
  maxRatio?: number;
}

/** Ours and a library, one after the other, on the same PostgreSQL database. */
export interface LibraryRow extends NamedRow {
  library: string;
  runOurs(): Promise<number>;
  runLibrary(): Promise<number>;
  /** The minimum of the library's figure divided by ours. */
  libraryTarget: number;
}

export type Row = ComparedRow | UncomparedRow | GrowthRow | LibraryRow;

/** The default export of a file in `groups/`. Its rows run in order, in one process with an empty state directory. */
export interface Group {
  rows: Row[];
  usesDatabase?: boolean;
  /** The host's config. It runs before the host starts, so it may start a loopback server and name its port. */
  config?(): Promise<Record<string, unknown>> | Record<string, unknown>;
  /** Runs inside the plugin's `register`, for what a host accepts only then. */
  register?(probe: Probe): void;
}

export type Side = "ours" | "postgres" | "baseline" | "library" | PeerRelease;

export function isPeer(side: Side): side is PeerRelease {
  return PEER_RELEASES.some((release) => release === side);
}

export function canRunOn(row: Row, side: Side): boolean {
  if (side === "ours") return true;
  if (side === "postgres") return row.requiresPostgres ?? ("run" in row && row.usesDatabase === true);
  if (side === "baseline") return "baseline" in row;
  if (side === "library") return "run" in row && row.library !== undefined;
  return "target" in row && (row.peers ?? PEER_RELEASES).includes(side);
}
