import { raceWithSignal, type ToolCallBlock } from "@oc/core";
import type { SessionEntry } from "@oc/session-store";
import type { ApprovalBroker, ApprovalRun } from "../approvals/approval-broker.ts";
import type { ApprovalResolution } from "../approvals/types.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { MergedToolDecision } from "../hooks/tool-decision.ts";
import type { AgentHookContext } from "../hooks/types.ts";

type ToolArguments = Record<string, unknown>;

const DENIAL_MESSAGES: Partial<Record<ApprovalResolution, string>> = {
  deny: "The user denied this tool call",
  timeout: "The tool did not run: its approval request timed out",
  cancelled: "The tool did not run: it requires approval, and the request was cancelled or reached no approver",
};

export interface AuthorizeCallDeps {
  hooks: Pick<HookBus, "has" | "run">;
  approvals: Pick<ApprovalBroker, "request" | "reportResolution">;
}

/** The run that a tool call belongs to. */
export interface AuthorizingRun extends ApprovalRun {
  readonly hookContext: AgentHookContext;
  /** Reads the session entry again, because an operator can change a policy's state during the turn. */
  readEntry(): Promise<SessionEntry | null | undefined>;
}

/**
 * Applies the trusted policies, `before_tool_call` and any approval to `call`. Returns the arguments to use, or throws
 * if the call is not permitted. Arguments that a plugin has changed pass through `validateArguments`.
 */
export async function authorizeCall(
  { hooks, approvals }: AuthorizeCallDeps,
  run: AuthorizingRun,
  { id: toolCallId, name: toolName }: ToolCallBlock,
  params: ToolArguments,
  validateArguments: (params: ToolArguments) => Promise<ToolArguments>,
): Promise<ToolArguments> {
  const { hookContext, signal } = run;
  const { runId, agentId, sessionKey } = hookContext;
  const event = { toolName, params, toolCallId, runId };
  const context = { ...hookContext, toolName };

  async function collectDecisions(): Promise<MergedToolDecision> {
    const fromPolicies = hooks.has("trusted_tool_policy")
      ? await hooks.run("trusted_tool_policy", event, { ...context, entry: await run.readEntry() })
      : undefined;
    if (fromPolicies?.block) return fromPolicies;
    return (await hooks.run("before_tool_call", event, context, fromPolicies)) ?? {};
  }

  const { block, blockReason, approval, params: changedParams } = await raceWithSignal(collectDecisions(), signal);
  let resolution: ApprovalResolution = "cancelled";
  let args = approval?.params ?? params;
  try {
    if (block) throw new Error(blockReason || "A plugin blocked this tool call");
    if (changedParams) args = await raceWithSignal(validateArguments(approval?.params ?? changedParams), signal);
    if (!approval) return args;
    const subject = { pluginId: approval.pluginId, toolName, toolCallId, agentId, sessionKey };
    resolution = await approvals.request(approval.requirement, subject, run);
  } finally {
    if (approval) await approvals.reportResolution(approval.requirement, approval.pluginId, resolution);
  }
  signal.throwIfAborted();
  if (resolution === "allow-once" || resolution === "allow-always") return args;
  throw new Error(DENIAL_MESSAGES[resolution]);
}
