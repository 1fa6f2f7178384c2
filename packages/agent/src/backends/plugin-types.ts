import type { Config } from "@oc/config";
import type { AssistantMessage } from "@oc/core";
import type { RuntimeAuth } from "@oc/model-auth";
import type { RunParams } from "../run-types.ts";

/** The run's parameters, with the session, model and credential resolved. `prompt` includes context from hooks. */
export interface AttemptParams extends RunParams {
  agentId: string;
  sessionKey: string;
  config: Config;
  provider: string;
  model: string;
  modelId: string;
  systemPrompt: string;
  /** Absent if the host has no credential. A harness may authenticate by itself. */
  auth?: RuntimeAuth;
  resolvedApiKey?: string;
  abortSignal: AbortSignal;
}

/** The result of `AgentHarness.runAttempt`. */
export interface AttemptResult {
  /** `aborted` and `timeout` resolve the run with `meta.aborted`. `failed` rejects it with `AGENT_HARNESS_FAILED`. */
  terminal: { kind: "ok" | "aborted" | "timeout" | "failed"; error?: unknown };
  /** The last element is the reply. A blank reply is a failure; `NO_REPLY` is not. */
  assistantTexts: string[];
  /** Supplies `usage`, and the reply if `assistantTexts` is empty. */
  lastAssistant?: Partial<AssistantMessage>;
  /** The tool calls that the harness made. After one, a blank reply is not passed to a fallback model. */
  toolMetas?: readonly unknown[];
  /** The harness has already sent its reply to the chat, so a blank reply is valid. */
  didSendViaMessagingTool?: boolean;
  /** Reported as `meta.agentMeta.sessionId`. */
  sessionIdUsed?: string;
}

/** A plugin's replacement for the built-in model loop. The host still stores the user message and the reply. */
export interface AgentHarness {
  id: string;
  label?: string;
  /** Whether the harness can run the model. The highest `priority` (default 0) is selected. A throw means unsupported. */
  supports(query: { provider: string; modelId: string; requestedRuntime: string }): {
    supported: boolean;
    priority?: number;
    reason?: string;
  };
  /** Produces the turn's reply. If it fails, no fallback model is tried. */
  runAttempt(params: AttemptParams): Promise<AttemptResult>;
  /** `none` declares that it has no file, shell or web tools, so it may run turns in which those are restricted. */
  nativeToolMode?: "none" | "always-on" | "selectable";
  /** Plugins that may run this harness's locked sessions. */
  delegatedExecutionPluginIds?: readonly string[];
}

/** How to invoke the executable of a CLI backend. */
export interface CliConfig {
  command: string;
  /** `{prompt}` is replaced with the prompt. Without it, the prompt is the last argument. */
  args?: readonly string[];
  env?: Record<string, string>;
  /** Names of host environment variables to remove from the process's environment. */
  clearEnv?: readonly string[];
  /** Default `arg`. A prompt longer than `maxPromptArgChars` (default 30,000) always goes to standard input. */
  input?: "arg" | "stdin";
  maxPromptArgChars?: number;
  /** Default `text`. */
  output?: "text" | "json" | "jsonl";
  /** The output format when `resumeArgs` are used. Default: `output`. */
  resumeOutput?: CliConfig["output"];
  /** The option that precedes the model id, such as `--model`. */
  modelArg?: string;
  /** Maps a model id to the value that is passed after `modelArg`. */
  modelAliases?: Record<string, string>;
  /** The option that precedes the system prompt. */
  systemPromptArg?: string;
  /** Default `first`, which omits the system prompt when a session is resumed. */
  systemPromptWhen?: "first" | "always" | "never";
  /** `always` (the default) generates an id for a new session. `existing` passes only an id from earlier output. */
  sessionMode?: "always" | "existing" | "none";
  /** Arguments that pass the session id, in which `{sessionId}` is replaced. */
  sessionArgs?: readonly string[];
  /** Replaces both `args` and `sessionArgs` when a session is resumed. */
  resumeArgs?: readonly string[];
  /** The output fields that contain the session id. Default: `session_id` and its common variants. */
  sessionIdFields?: readonly string[];
  /** Default `true`: one process of this backend at a time. */
  serialize?: boolean;
}

/** An executable that produces a turn's reply, one process per turn. */
export interface CliBackend {
  id: string;
  /** The provider whose models the executable runs. */
  modelProvider?: string;
  /** Makes the backend eligible for runs with `cliBackendDispatch: "subscription-auth"`. */
  subscriptionAuthDispatch?: boolean;
  /** `none` declares that it has no file, shell or web tools, so it may run turns in which those are restricted. */
  nativeToolMode?: "none" | "always-on" | "selectable";
  config: CliConfig;
}

/** The parameters of `resolveCliBackendDispatchEligibility`. */
export interface DispatchQuery {
  provider?: string;
  model?: string;
  agentId?: string;
  authProfileId?: string;
  config?: Config;
  agentDir?: string;
  workspaceDir?: string;
}
