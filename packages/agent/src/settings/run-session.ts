import type { Config } from "@oc/config";

/** Identifies a session entry. */
export interface SessionTarget {
  readonly agentId: string;
  readonly sessionKey: string;
  readonly storePath?: string;
}

/** The session of a running turn, with the config and directories that were resolved for it. */
export interface RunSession extends SessionTarget {
  readonly sessionId: string;
  readonly config: Config;
  readonly workspaceDir: string;
  readonly agentDir: string;
}
