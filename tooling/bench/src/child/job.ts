import type { Side } from "../group.ts";

export const PROBE_ID = "bench-probe";

/** The argument of one benchmark process. */
export interface Job {
  side: Side;
  group: string;
  rows: string[];
  stateDir: string;
  /** Where this side's host finds the probe plugin. */
  probeDirectory: string;
  /** Receives the figures. Standard output is not used, since hosts log to it. */
  /** Set if the host also loads the Discord plugin. */
  discordDirectory?: string;
  resultFile: string;
}

/** By row name: its figure, or the figures of its small and large sizes. */
export type Figures = Record<string, number[]>;
