import type { Config } from "@oc/config";

export interface AuthorityParams {
  config: Config;
  /** Default: the session key's, else the default agent. */
  agentId?: string;
  sessionKey: string;
  /** The exact names of tools that the caller asserts are confined. */
  confinedToolNames?: readonly string[];
  /** Tools that the session must be able to use. */
  requiredToolNames?: readonly string[];
  /** With `modelId`, applies `tools.byProvider`. */
  modelProvider?: string;
  modelId?: string;
}

/** Test `sandboxed` first: a session outside any sandbox has no `confinementError`. */
export interface Authority {
  sandboxed: boolean;
  workspaceAccess: "none" | "ro" | "rw";
  confinementError?: string;
}

/** `api.runtime.sandbox`. It reports confinement, and does not authorize the caller. */
export interface PluginSandbox {
  /** Returns whether a session is sandboxed and confined, and its workspace access. It starts no container. */
  resolveWorkspaceAuthority(params: AuthorityParams): Authority;
  /**
   * Like `resolveWorkspaceAuthority`, and also starts the container of a confined session. Rejects with
   * `SANDBOX_INVALID`, `SANDBOX_IN_USE` or `SANDBOX_ENGINE_FAILED`.
   */
  prepareWorkspaceAuthority(params: AuthorityParams & { workspaceDir: string }): Promise<Authority>;
}

/** The fields of a session entry that affect confinement. */
export interface SessionExecFields {
  execNode?: unknown;
  execHost?: unknown;
  spawnDepth?: unknown;
}
