import { isRecord, omitNullish, trimToUndefined } from "@oc/core";
import type { HookName, HostHookMap } from "./hook-map.ts";
import { mergeToolDecision } from "./tool-decision.ts";

export type HookResult = Record<string, unknown>;

export const DEFAULT_TIMEOUT_MS = 30_000;

/** How the handlers of one hook run. Without `merge`, results are ignored and the handlers run concurrently. */
export interface HookPolicy {
  /** Default `DEFAULT_TIMEOUT_MS`. */
  timeoutMs?: number;
  /** `next` is what the handler of `call.pluginId` returned for `call.event`. */
  merge?(previous: HookResult, next: HookResult, call: { pluginId: string; event: HookResult }): HookResult;
  /** Whether the remaining handlers are skipped after this merged result. */
  isFinal?(result: HookResult): boolean;
  /** The event field that each handler receives as the previous handlers returned it. */
  chainedField?: string;
  /** Returns the result to use for a handler that failed. Without it, the handler is skipped. */
  createFailureResult?(pluginId: string): HookResult;
}

const mergeLastWins = (previous: HookResult, next: HookResult): HookResult => ({ ...previous, ...omitNullish(next) });
const mergeFirstWins = (previous: HookResult, next: HookResult): HookResult =>
  mergeLastWins(omitNullish(next), previous);

function mergePrompts(previous: HookResult, next: HookResult): HookResult {
  const joined = ["prependContext", "appendContext", "prependSystemContext", "appendSystemContext"].map((field) => [
    field,
    [previous[field], next[field]].filter(trimToUndefined).join("\n\n") || undefined,
  ]);
  return omitNullish({
    ...Object.fromEntries(joined),
    systemPrompt: [previous.systemPrompt, next.systemPrompt].find(trimToUndefined),
  });
}

/** The timeout is long, because the handler may generate the entire reply. */
const CLAIM_POLICY: HookPolicy = {
  timeoutMs: 120_000,
  merge: (_, next) => next,
  isFinal: ({ handled }) => handled === true,
};
export const PROMPT_POLICY: HookPolicy = { timeoutMs: 15_000, merge: mergePrompts };
const OUTBOUND_POLICY: HookPolicy = {
  timeoutMs: 15_000,
  merge: mergeLastWins,
  isFinal: ({ cancel }) => cancel === true,
};

/** `getParams` returns the complete arguments after a handler has returned `params`. */
function createToolCallPolicy(
  description: string,
  getParams: (current: HookResult, params: HookResult) => HookResult,
): HookPolicy {
  return {
    merge(previous, next, { pluginId, event }) {
      const current = event.params as HookResult;
      const params = isRecord(next.params) ? getParams(current, next.params) : undefined;
      return mergeToolDecision(previous, { ...next, params }, pluginId, current);
    },
    chainedField: "params",
    isFinal: ({ block }) => block === true,
    createFailureResult: (pluginId) => ({ block: true, blockReason: `${description} of plugin "${pluginId}" failed` }),
  };
}

export const HOST_HOOK_POLICIES: Readonly<Record<keyof HostHookMap, HookPolicy>> = {
  trusted_tool_policy: createToolCallPolicy("A tool policy", (_, params) => params),
  tool_result_middleware: {
    merge: mergeLastWins,
    chainedField: "result",
    isFinal: ({ hasFailed }) => hasFailed === true,
    createFailureResult(pluginId) {
      const text = `The tool ran, but its result is withheld: the middleware of plugin "${pluginId}" failed`;
      return { hasFailed: true, result: { content: [{ type: "text", text }], isError: true } };
    },
  },
  command_stop: {},
  message_transcribed: {},
  message_preprocessed: {},
  session_patch: {},
};

export const HOOK_POLICIES: Readonly<Record<HookName, HookPolicy>> = {
  before_model_resolve: { merge: mergeFirstWins },
  before_agent_run: {
    timeoutMs: 15_000,
    merge: (_, next) => next,
    isFinal: ({ outcome }) => outcome === "block",
    createFailureResult: (pluginId) => ({
      outcome: "block",
      message: `The before_agent_run hook of plugin "${pluginId}" failed`,
    }),
  },
  before_agent_reply: CLAIM_POLICY,
  agent_turn_prepare: PROMPT_POLICY,
  heartbeat_prompt_contribution: PROMPT_POLICY,
  before_prompt_build: PROMPT_POLICY,
  model_call_started: {},
  model_call_ended: {},
  llm_input: {},
  llm_output: {},
  agent_end: {},
  before_agent_finalize: {
    timeoutMs: 15_000,
    merge: ({ revisions = [] }, next) =>
      next.action === "finalize" ? {} : { revisions: [revisions, next.action === "revise" ? next : []].flat() },
    isFinal: ({ revisions }) => !revisions,
  },
  before_tool_call: createToolCallPolicy("The before_tool_call hook", (current, params) => ({ ...current, ...params })),
  after_tool_call: {},
  tool_result_persist: { merge: mergeLastWins, chainedField: "message" },
  before_message_write: { merge: mergeLastWins, chainedField: "message", isFinal: ({ block }) => block === true },
  before_compaction: {},
  after_compaction: {},
  before_reset: {},
  session_start: {},
  session_end: {},
  subagent_spawned: {},
  subagent_ended: {},
  subagent_progress: {},
  subagent_delivery_target: {
    merge: (_, { origin }) =>
      isRecord(origin) && [origin.channel, origin.to].every(trimToUndefined) ? { origin } : {},
    isFinal: ({ origin }) => origin !== undefined,
  },
  message_received: {},
  before_dispatch: CLAIM_POLICY,
  reply_dispatch: CLAIM_POLICY,
  reply_payload_sending: { ...OUTBOUND_POLICY, chainedField: "payload" },
  message_sending: { ...OUTBOUND_POLICY, chainedField: "content" },
  message_sent: {},
  channel_pairing_requested: {},
  cron_reconciled: {},
  cron_changed: {},
  before_install: {
    merge: ({ findings = [] }, next) => ({ ...next, findings: [findings, next.findings].flat().filter(isRecord) }),
    isFinal: ({ block }) => Boolean(block),
    createFailureResult: (pluginId) => ({
      block: true,
      blockReason: `The before_install hook of plugin "${pluginId}" failed`,
    }),
  },
  gateway_start: {},
  gateway_stop: { timeoutMs: 5000 },
};

/** OpenClaw hooks that a plugin may register, but that this host does not implement. */
export const NEVER_FIRED: ReadonlySet<string> = new Set([
  "resolve_exec_env",
  "subagent_spawning",
  "inbound_claim",
  "skill_proposal_evaluate",
  "skill_proposal_changed",
  "skill_changed",
]);
