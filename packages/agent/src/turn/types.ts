import type { Config } from "@oc/config";
import type { RunOrigin } from "@oc/tool-policy";
import type { HostRunParams, TurnOptions } from "../run-types.ts";
import type { SessionTarget } from "../settings/run-session.ts";

/** A validated run, with its id, config and session resolved. */
export interface RunRequest {
  readonly params: HostRunParams & { runId: string };
  readonly options: TurnOptions;
  readonly config: Config;
  readonly target: SessionTarget;
  /** The origin of the turn whose tool or hook started this run. Its tool restrictions are inherited. */
  readonly callerOrigin?: RunOrigin;
}

/** A turn's permit to run in its lane. */
export interface TurnPermit {
  /** Releases the permit until `wait` settles, and then reacquires it unless `signal` aborts. */
  releaseDuring<Result>(wait: () => Promise<Result>, signal: AbortSignal): Promise<Result>;
}

/** The model and backend of an attempt, as `meta.agentMeta` reports them. */
export interface SelectedModel {
  provider: string;
  model: string;
  agentHarnessId: string;
}
